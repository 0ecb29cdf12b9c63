/* SPDX-License-Identifier: GPL-2.0-only */
/* What `pmtap stat` gives its module in place of a script: a struct pt_handed_sites, and then a manifest. */
#pragma once

#include "loader/module_file.h"

/* Gives the module the file's manifest. `path` is NULL, and `table` stays so, for a module with a script. */
MUST_CHECK struct error *handed_sites_read(struct arena *arena, const char *path, struct module_file *module,
                                           const void **table);
MUST_CHECK struct error *handed_sites_send(int device, const void *table);
