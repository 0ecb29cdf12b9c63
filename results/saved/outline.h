// SPDX-License-Identifier: GPL-2.0-only
/*
 * Where a result's long lists lie in its text, and what reading it would take.
 *
 * json-c takes far more memory for a value than its text does. So it is given the document without those
 * lists, and then their elements one at a time. Each of these is a "piece".
 */
#pragma once

#include "base/error.h"
#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

struct long_list {
    const char *name;
    size_t start, end; /* of the text between its brackets */
};

struct piece {
    uint64_t size, memory;
};

struct outline {
    VEC(struct long_list) lists;
    struct piece rest, element, largest; /* the last has the most of each that any piece had */
    uint64_t values;

    size_t scanned, depth;
    size_t string_start, string_end; /* of the latest one */
    bool in_string, is_escaped, in_list;
};

#define AUTO_OUTLINE CLEANUP(outline_free)
void outline_free(struct outline *outline);

/* Goes on from where it stopped, so the text may grow. It takes any bytes: finding mistakes is json-c's job.
 */
void outline_scan(struct outline *outline, const char *text, size_t size);
/* Where the comma after a long list's element is, or else `end`. */
size_t outline_element_end(const char *text, size_t start, size_t end);
/* Fails if the text so far is more than may be read without --large. `name` is for messages. */
MUST_CHECK struct error *outline_check(const struct outline *outline, const char *name);
