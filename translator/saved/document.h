// SPDX-License-Identifier: GPL-2.0-only
/* Typed access to a JSON document. The first mistake is kept, and after it everything reads as empty. */
#pragma once

#include "report/profile.h"

#include <json-c/json.h>

struct document {
    struct arena *arena;
    const char *mistake;
};

void document_reject(struct document *document, const char *format, ...) PRINTF_LIKE(2, 3);

/* A member of that type, or NULL. Unless it is optional, its absence is a mistake too. */
json_object *document_member(struct document *document, json_object *object, const char *name, json_type type,
                             bool optional);
/* 0 for NULL. */
size_t document_length(json_object *array);

/* `what` names the value in a message. */
uint64_t document_count(struct document *document, json_object *value, const char *what);
const char *document_string(struct document *document, json_object *value, const char *what);

bool document_flag(struct document *document, json_object *object, const char *name, bool optional);
const char *document_text(struct document *document, json_object *object, const char *name);
void document_fields(struct document *document, json_object *object, const struct field *fields, void *out);
/* An array of exactly `length` counts. Where `missing` is given, a null sets its bit. */
uint64_t *document_counts(struct document *document, json_object *array, const char *what, size_t length,
                          uint64_t *missing);
