// SPDX-License-Identifier: GPL-2.0-only
/* Typed access to a JSON document. The first mistake is kept, and after it everything reads as empty. */
#pragma once

#include "report/listing.h"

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
void document_strings(struct document *document, json_object *root, const char *name, bool optional,
                      string_vec *strings);
/* NULL where the member is null or absent. */
const char *document_optional_text(struct document *document, json_object *object, const char *name);
void document_facts(struct document *document, json_object *root, struct machine_facts *machine,
                    struct losses *losses, string_vec *notes);
/* The members "file" and "line". */
void document_source(struct document *document, json_object *object, const char **file, uint64_t *line);
void document_instruction(struct document *document, json_object *object, listing *instructions);

#define EACH_ELEMENT(element, array)                                              \
    for (size_t at = 0; !document->mistake && at < document_length(array) &&      \
                        ((element) = json_object_array_get_idx(array, at), true); \
         at++)

/* Hands each element of a member to `read`, and says where a mistake was. */
#define DOCUMENT_LIST(document, object, name, optional, read, into)                                          \
    do {                                                                                                     \
        json_object *array_ = document_member(document, object, name, json_type_array, optional), *element_; \
        EACH_ELEMENT(element_, array_) {                                                                     \
            read(document, element_, into);                                                                  \
            if ((document)->mistake)                                                                         \
                (document)->mistake =                                                                        \
                    arena_printf((document)->arena, "in %s[%zu], %s", name, at, (document)->mistake);        \
        }                                                                                                    \
    } while (0)
