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

/* The value of an option such as "CONFIG_SMP", without quotes; NULL when it is not set. */
const char *target_config(struct target *target, const char *option);

/* Every symbol of the kernel and its loaded modules, in the order of /proc/kallsyms. */
MUST_CHECK struct error *target_symbols(struct target *target, const kernel_symbol_vec **symbols);
/* Whether the kernel's blacklist bars a kprobe here. False where the list cannot be read. */
bool target_forbids_kprobe(struct target *target, const struct kernel_symbol *symbol);

/* Module names use '_', never '-'. */
enum module_presence target_module_presence(struct target *target, const char *module);
const string_vec *target_loaded_modules(struct target *target);
/* The module's .ko file on this machine, or NULL. */
const char *target_module_file(struct target *target, const char *module);
/* The symbols in that file, for a module that is not loaded. Addresses are offsets in their section. */
MUST_CHECK struct error *target_module_symbols(struct target *target, const char *module,
                                               const kernel_symbol_vec **symbols);
