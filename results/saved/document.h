// SPDX-License-Identifier: GPL-2.0-only
/* Typed access to a JSON document. The first mistake is kept, and after it everything reads as empty. */
#pragma once

#include "results/listing.h"
#include "results/saved/outline.h"

#include <json-c/json.h>

struct document {
    struct arena *arena;
    const char *mistake;
    json_object *root; /* its long lists are empty */
    const char *text;
    const struct outline *outline;
    enum json_tokener_error syntax_error; /* in a long list; it is also a mistake */
    size_t syntax_error_at;
};

/* A walk over the elements of a list, which parses each as it comes if the list is a long one. */
struct list_walk {
    const char *name;
    json_object *array, *element;
    size_t count;          /* of the elements so far */
    json_tokener *tokener; /* only for a long list */
    size_t at, end;
};

/* Feeds the tokener from `*at` towards `end`, and moves `*at` to where it stopped. */
enum json_tokener_error document_parse(json_tokener *tokener, const char *text, size_t *at, size_t end,
                                       json_object **value);

struct list_walk document_walk(struct document *document, json_object *object, const char *name,
                               bool optional);
/* Call it until it is false. It adds the element's place to a mistake that was found in it. */
bool document_walk_next(struct document *document, struct list_walk *walk);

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
struct row_key document_key(struct document *document, json_object *row);
/* The members "file" and "line". */
void document_source(struct document *document, json_object *object, const char **file, uint64_t *line);
void document_instruction(struct document *document, json_object *object, listing *instructions);

#define EACH_ELEMENT(element, array)                                              \
    for (size_t at = 0; !document->mistake && at < document_length(array) &&      \
                        ((element) = json_object_array_get_idx(array, at), true); \
         at++)

/* Hands each element of a member to `read`, and says where a mistake was. */
#define DOCUMENT_LIST(document, object, name, optional, read, into)                \
    for (struct list_walk walk_ = document_walk(document, object, name, optional); \
         document_walk_next(document, &walk_);)                                    \
    read(document, walk_.element, into)
