// SPDX-License-Identifier: GPL-2.0-only
/* A module file, and its time in the kernel. */
#pragma once

#include "manifest/manifest.h"

struct module_file {
    const char *path;
    struct strbuf image;
    struct manifest manifest;
    bool has_own_name;     /* one that no other run will want */
    unsigned sleepers;     /* the tasks that kept it from being unloaded */
    const char *loaded_as; /* NULL while it is not loaded */
};

/* Refuses a file that is no pmtap module, or was built for another kernel. */
MUST_CHECK struct error *module_file_read(struct arena *arena, const char *path, struct module_file *module);
/* Also removes the modules that killed runs have left. Stores the open device. */
MUST_CHECK struct error *module_file_load(struct arena *arena, struct module_file *module, int *device);
/* Once the device is closed. Frees the file, loaded or not. */
MUST_CHECK struct error *module_file_unload(struct module_file *module);
