// SPDX-License-Identifier: GPL-2.0-only
/* Output that goes to a series of files, PATH.0, PATH.1 and so on, of which only the last may be kept. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct rotation {
    unsigned megabytes, kept; /* 0 for no limit. With none on the size, the first file is PATH itself */
    uint64_t number, written; /* of the file that is open */
    bool is_in_line;          /* its last line has yet to end */
};

/* Opens the file of the present number, and removes the one that is no longer kept. */
MUST_CHECK struct error *rotation_open(struct rotation *rotation, const char *path, int *fd);
/* Closes `*fd`, and opens the next file. After a failure to open that, `*fd` is -1. */
MUST_CHECK struct error *rotation_advance(struct rotation *rotation, const char *path, int *fd);
/* Advances wherever the next line would not fit. A line of under 64 KB is not split. */
MUST_CHECK struct error *rotation_write(struct rotation *rotation, const char *path, int *fd,
                                        const char *bytes, size_t size);
