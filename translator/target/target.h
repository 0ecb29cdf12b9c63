// SPDX-License-Identifier: GPL-2.0-only
/*
 * The view of one kernel, read from its /proc and /sys: this machine's own, or the copy that a guest's
 * boot captured. Each part is loaded when it is first asked for, and lives as long as the target.
 */
#pragma once

#include "base/error.h"
#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

struct target {
    struct arena arena;
    const char *root;       /* put before "/proc/..." and "/sys/..."; "" for this machine */
    const char *release;    /* as uname -r */
    const char *arch;       /* "x86_64" or "arm64" */
    const char *build_id;   /* in hex; NULL if unknown */
    const char *build_tree; /* kbuild's folder; NULL without headers */
    const char *debug_root; /* laid out as /usr/lib/debug; NULL without one */
    bool emulated;
    struct target_state *state;
};

struct kernel_symbol {
    const char *name;
    const char *module; /* NULL in vmlinux */
    uint64_t address;   /* 0 where the kernel hides addresses from this user */
    char type;          /* nm's letter */
};

typedef VEC(struct kernel_symbol) kernel_symbol_vec;

enum module_presence {
    MODULE_UNKNOWN,
    MODULE_INSTALLED, /* on disk, not loaded */
    MODULE_LOADED,
};

/* The kernel that runs on this machine. */
MUST_CHECK struct error *target_open_running(struct target **target);
/*
 * A kernel that is installed here under this release, or built in this folder. Unless it is the one that
 * runs, its symbols come from System.map or vmlinux, and its /proc and /sys are empty.
 */
MUST_CHECK struct error *target_open_named(const char *release_or_tree, struct target **target);
/* The same for a kernel whose packages were unpacked into `prefix`. */
MUST_CHECK struct error *target_open_unpacked(const char *prefix, const char *release,
                                              struct target **target);
/* A kernel in its build tree, even if it is the one that runs. */
MUST_CHECK struct error *target_open_tree(const char *tree, struct target **target);
/* Gives a kernel that does not run here the /proc and /sys that were captured from it. */
void target_set_view(struct target *target, const char *root);
/* Makes a .ko file count as installed, in place of any other of that name. */
void target_add_module(struct target *target, const char *module, const char *file);
void target_close(struct target *target);

/* Fails if the kernel is older than the oldest that pmtap supports. */
MUST_CHECK struct error *target_check_release(const struct target *target);

/* The value of an option such as "CONFIG_SMP", without quotes; NULL when it is not set. */
const char *target_config(struct target *target, const char *option);
/* The major version that an option such as "CONFIG_GCC_VERSION" gives; 0 when it is not set. */
long target_tool_version(struct target *target, const char *option);
/* Whether a call through a pointer of another prototype is fatal. */
bool target_has_kcfi(struct target *target);

/* Every symbol of the kernel and its loaded modules but padding, in the order of /proc/kallsyms. */
MUST_CHECK struct error *target_symbols(struct target *target, const kernel_symbol_vec **symbols);
bool symbol_is_code(const struct kernel_symbol *symbol);
/* Whether the kernel's blacklist bars a kprobe here. False where the list cannot be read. */
bool target_forbids_kprobe(struct target *target, const struct kernel_symbol *symbol);
bool target_has_blacklist(struct target *target);

/* Module names use '_', never '-'. */
enum module_presence target_module_presence(struct target *target, const char *module);
const string_vec *target_loaded_modules(struct target *target);
/* The module's .ko file on this machine, or NULL. It may be compressed: see base/unpack.h. */
const char *target_module_file(struct target *target, const char *module);
/* The symbols in that file, for a module that is not loaded. Addresses are offsets in their section. */
MUST_CHECK struct error *target_module_symbols(struct target *target, const char *module,
                                               const kernel_symbol_vec **symbols);
