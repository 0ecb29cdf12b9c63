// SPDX-License-Identifier: GPL-2.0-only
/* Reads a saved result back. The only user of json-c. */
#pragma once

#include "base/error.h"
#include "results/format.h"

/* The results of the other kinds are empty. */
struct saved {
    enum result_kind kind;
    struct profile profile;
    struct samples samples;
    struct stall stall;
};

#define AUTO_SAVED CLEANUP(saved_free)

/* `name` is for messages. The result must be freed whether or not these succeed. */
MUST_CHECK struct error *saved_parse(const char *name, const char *text, size_t size, struct saved *saved);
/* "-" is standard input. */
MUST_CHECK struct error *saved_read(const char *path, bool is_limited, struct saved *saved);
void saved_free(struct saved *saved);
