// SPDX-License-Identifier: GPL-2.0-only
/* A .ko file in memory, read without libelf because pmtap-run needs only libc. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"

#include <stdbool.h>

/* With a pid after it, this lets runs of one script coexist, and tells whose a leftover was. */
#define MODULE_RUN_PREFIX "pmtap_run_"
/* A parameter that is not 0 while the module has to stay loaded after its run. */
#define MODULE_TASKS_INSIDE "tasks_inside"

enum {
    MODULE_NAME_LIMIT = 55
};

/* The contents of a section, or NULL if the image lacks it or is no 64-bit ELF file. */
char *module_image_section(const struct strbuf *image, const char *name, size_t *size);
bool module_image_is_signed(const struct strbuf *image);
/* The name that the kernel will give the module, or NULL. */
const char *module_image_name(const struct strbuf *image);
/* The runtime is built under a name of MODULE_NAME_LIMIT characters, so that any other fits in its place. */
MUST_CHECK struct error *module_image_rename(struct strbuf *image, const char *name);
