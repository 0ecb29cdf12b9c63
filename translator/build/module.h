// SPDX-License-Identifier: GPL-2.0-only
/* From generated C to a module that can be loaded. */
#pragma once

#include "target/target.h"

struct module_request {
    const char *c_text;   /* includes only "abi/script.h", and defines pt_script */
    const char *runtime;  /* the folder of the runtime's sources */
    const char *name;     /* writes NAME.ko to the working folder; NULL leaves pmtap_DIGEST.ko in the cache */
    const char *run_name; /* without `name`, takes the place of pmtap_DIGEST; may be NULL */
    const char *sign_key, *sign_cert;
    bool keep; /* the temporary folder */
    unsigned verbosity;
};

/* Builds the runtime first, with progress, unless it is cached. The path is in `arena`. */
MUST_CHECK struct error *module_build(struct arena *arena, struct target *target,
                                      const struct module_request *request, const char **path);
