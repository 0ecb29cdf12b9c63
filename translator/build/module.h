// SPDX-License-Identifier: GPL-2.0-only
/* From generated C to a module that can be loaded. */
#pragma once

#include "build/runtime.h"
#include "build/waiting_tool.h"

/* What can be done for a module before its C is written. A zeroed one has nothing done. */
struct module_start {
    struct runtime runtime;
    struct waiting_tool compiler;
};

struct module_request {
    const char *c_text;     /* includes only "abi/script.h", and defines pt_script */
    const char *embedded_c; /* a second file, which sees the kernel's headers; may be NULL */
    const char *runtime;    /* the folder of the runtime's sources */
    const char *name;     /* writes NAME.ko to the working folder; NULL leaves pmtap_DIGEST.ko in the cache */
    const char *run_name; /* without `name`, takes the place of pmtap_DIGEST; may be NULL */
    const char *sign_key, *sign_cert;
    struct module_start *start; /* is used up */
    bool keep;                  /* the temporary folder */
    unsigned verbosity;
};

/* `runtime` is the folder of its sources. What fails here is left for module_build() to report. */
void module_start(struct arena *arena, struct target *target, const char *runtime, unsigned verbosity,
                  struct module_start *start);
/* For a start that no module_build() follows. */
void module_abandon(struct module_start *start);

/* Builds the runtime first, with progress, unless it is cached. The path is in `arena`. */
MUST_CHECK struct error *module_build(struct arena *arena, struct target *target,
                                      const struct module_request *request, const char **path);

/* Appends a signature to the file. */
MUST_CHECK struct error *module_sign(struct target *target, const char *key, const char *certificate,
                                     const char *module);
