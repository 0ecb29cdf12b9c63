// SPDX-License-Identifier: GPL-2.0-only
/* The runtime, built once for each kernel, compiler and version of its sources. */
#pragma once

#include "base/tree.h"
#include "target/target.h"

/* As long as a module's name can be, so that any other fits in its place. */
#define RUNTIME_NAME "pmtap_0000000000000000000000000000000000000000000000000"
/* Defines pt_script for modpost. A script takes its place, and is compiled as it was. */
#define RUNTIME_STUB "module/stub_script"
/* All of the runtime but the stub, in one object. Missing where the compiler's objects cannot be mixed. */
#define RUNTIME_OBJECT "runtime.o"

struct runtime {
    struct target *target;
    struct tree sources;
    struct digest key;  /* without the compiler, which a finished module no longer needs */
    const char *folder; /* a copy of the sources, and kbuild's output; NULL until runtime_build() */
    bool has_extras;    /* in that folder */
};

MUST_CHECK struct error *runtime_identify(struct arena *arena, struct target *target, const char *sources,
                                          struct runtime *runtime);
/* The folder of one that is built already, with or without the extras; otherwise NULL. */
const char *runtime_find(struct arena *arena, const struct runtime *runtime);
/* Where no CPU is free to compile them meanwhile, the extras wait until a script needs them. */
MUST_CHECK struct error *runtime_build(struct arena *arena, struct runtime *runtime, bool needs_extras);
/*
 * The slow way, which always works: kbuild makes the whole module, with the script in the stub's place. Only
 * this way can take `embedded_c`, which may be NULL.
 */
MUST_CHECK struct error *runtime_kbuild_script(const struct runtime *runtime, const char *c_text,
                                               const char *embedded_c, struct strbuf *image);
