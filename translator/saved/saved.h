// SPDX-License-Identifier: GPL-2.0-only
/* Reads a saved result back. The only user of json-c. */
#pragma once

#include "base/error.h"
#include "report/profile.h"

/* `name` is for messages. The profile must be freed whether or not these succeed. */
MUST_CHECK struct error *saved_parse(const char *name, const char *text, size_t size,
                                     struct profile *profile);
/* "-" is standard input. */
MUST_CHECK struct error *saved_read(const char *path, struct profile *profile);
