// SPDX-License-Identifier: GPL-2.0-only
/* Takes values from the front of some bytes, which need not be aligned, and may be too few. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct payload {
    const char *next;
    size_t left;
};

/* Each returns false if the bytes are too few. */
bool payload_take(struct payload *payload, void *out, size_t size);
/* Takes all that is left, which must be that much. */
bool payload_take_last(struct payload *payload, void *out, size_t size);
/* Leaves the bytes where they are. */
bool payload_take_part(struct payload *payload, size_t size, struct payload *part);
