// SPDX-License-Identifier: GPL-2.0-only
/* Links a script with the built runtime by repeating kbuild's own commands, which takes no make. */
#pragma once

#include "build/waiting_tool.h"
#include "target/target.h"

/* Makes RUNTIME_OBJECT in the folder where kbuild has just built the runtime. */
MUST_CHECK struct error *relink_prepare(struct target *target, const char *runtime);

/* `compiler` is left as it is where none can wait. */
void relink_start_compiler(struct target *target, const char *runtime, unsigned verbosity,
                           struct waiting_tool *compiler);

struct relink_request {
    const char *runtime, *work; /* folders */
    const char *c_text;         /* as in WORK/script.c */
    const char *module, *name;  /* the file to make, and what the kernel will call it */
    const char *build_id;       /* in hex */
    struct waiting_tool *compiler;
    unsigned verbosity;
};

/*
 * Compiles WORK/script.c and links it. No module is made when the script imports something that the
 * runtime does not, since only modpost can give an import its version.
 */
MUST_CHECK struct error *relink_script(struct target *target, const struct relink_request *request);
