// SPDX-License-Identifier: GPL-2.0-only
/* The machine that a command targets: this one, another kernel's build tree, or a guest. */
#pragma once

#include "build/module.h"
#include "cli/layout.h"
#include "guests/vm.h"
#include "options/options.h"
#include "target/signing_key.h"
#include "target/target.h"

struct machine {
    struct arena arena;
    const struct options *options;
    struct layout layout;
    struct target *target;
    struct vm *vm;          /* NULL without --vm */
    struct signing_key key; /* of NULLs, unless modules are signed */
    struct module_start start;
    bool is_checked;
};

#define AUTO_MACHINE CLEANUP(machine_cleanup)

/* A guest is fetched, and booted once to capture its view, unless both are cached. `options` must outlive it.
 */
MUST_CHECK struct error *machine_open(const struct options *options, struct machine **machine);
void machine_close(struct machine *machine);
void machine_cleanup(struct machine **machine);

/*
 * Says why no module can be built (-p4) or loaded (-p5) here; passes an earlier last pass.
 * Call it before anything is compiled.
 */
MUST_CHECK struct error *machine_check(struct machine *machine);

/* Does what it can towards machine_build_module() while the C is being written. */
void machine_expect_module(struct machine *machine);
/* module_build() with -m, -k, -v and the signing options. The path lives as long as the machine. */
MUST_CHECK struct error *machine_build_module(struct machine *machine, const char *c_text,
                                              const char *embedded_c, const char **path);

struct module_run {
    const char *module;     /* the .ko file */
    struct options options; /* pmtap-run gets those that it takes, and `trailing` as its command */
    output_callback *on_frames;
    void *context;
    struct strbuf *replies; /* NULL, or where on_frames leaves bytes for pmtap-run's --queries-fd */
};

/*
 * Runs pmtap-run with --frames-fd, and stores its exit status. SIGINT, SIGTERM and SIGHUP reach it as
 * SIGTERM. It is an error when a signal kills pmtap-run, or when the guest fails.
 */
MUST_CHECK struct error *machine_run_module(struct machine *machine, const struct module_run *run,
                                            int *status);
