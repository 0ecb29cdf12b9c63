// SPDX-License-Identifier: GPL-2.0-only
/* Writes JSON on one line, with the commas in their places. A NULL name is for an element of an array. */
#pragma once

#include "base/strbuf.h"
#include "results/profile.h"

#include <stdbool.h>
#include <stdint.h>

/* `bracket` is '{' or '[', and then its partner. */
void json_open(struct strbuf *out, const char *name, char bracket);
void json_close(struct strbuf *out, char bracket);

/* Any bytes come out as valid UTF-8, and NULL as null. */
void json_string(struct strbuf *out, const char *name, const char *text);
void json_count(struct strbuf *out, const char *name, uint64_t count);
void json_integer(struct strbuf *out, const char *name, int64_t integer);
/* In the fewest digits that read back as the same double. What is not finite is null. */
void json_real(struct strbuf *out, const char *name, double real);
void json_bool(struct strbuf *out, const char *name, bool truth);
void json_null(struct strbuf *out, const char *name);

void json_fields(struct strbuf *out, const void *object, const struct field *fields);
void json_strings(struct strbuf *out, const char *name, const string_vec *strings);
/* Those with a bit in `missing` are null. */
void json_counts(struct strbuf *out, const char *name, const uint64_t *counts, size_t length,
                 uint64_t missing);

/* An array with an object for each item, whose members `put` writes. */
#define JSON_OBJECTS(out, name, vec, put) \
    do {                                  \
        json_open(out, name, '[');        \
        VEC_EACH(item, vec) {             \
            json_open(out, NULL, '{');    \
            put(out, item);               \
            json_close(out, '}');         \
        }                                 \
        json_close(out, ']');             \
    } while (0)
