// SPDX-License-Identifier: GPL-2.0-only
/* Runs the kernel's build system on a folder outside the kernel's tree. */
#pragma once

#include "base/digest.h"
#include "base/strbuf.h"
#include "target/target.h"

struct kbuild_request {
    const char *folder;           /* absolute; holds a Kbuild file, and takes the output */
    const char *const *variables; /* each "NAME=VALUE", for make, and then NULL; may be NULL */
    const char *title;            /* "building ...", for a notice; NULL for silence */
    bool with_dwarf;
    struct strbuf *log; /* gets all that it prints; may be NULL */
};

MUST_CHECK struct error *kbuild_run(struct target *target, const struct kbuild_request *request);

/* These add what kbuild's output depends on: the exact build of the kernel, and the compiler. */
MUST_CHECK struct error *kbuild_digest_kernel(struct target *target, struct digest *digest);
void kbuild_digest_tools(struct arena *arena, struct target *target, struct digest *digest);
/* A tree_filter that leaves out hidden files and kbuild's products. */
bool kbuild_is_source(const char *name);
