// SPDX-License-Identifier: GPL-2.0-only
#include "results/saved/document.h"

#include "base/strbuf.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <string.h>

void document_reject(struct document *document, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    AUTO_FREE char *mistake = xvasprintf(format, args);
    va_end(args);
    if (!document->mistake)
        document->mistake = arena_strdup(document->arena, mistake);
}

static bool find(struct document *document, json_object *object, const char *name, bool optional,
                 json_object **value)
{
    bool found = !document->mistake && json_object_object_get_ex(object, name, value);
    if (!found && !optional)
        document_reject(document, "\"%s\" is missing", name);
    return found;
}

json_object *document_member(struct document *document, json_object *object, const char *name, json_type type,
                             bool optional)
{
    json_object *value;
    if (!find(document, object, name, optional, &value))
        return NULL;
    if (json_object_is_type(value, type))
        return value;
    document_reject(document, "\"%s\" should be of type %s", name, json_type_to_name(type));
    return NULL;
}

size_t document_length(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

enum json_tokener_error document_parse(json_tokener *tokener, const char *text, size_t *at, size_t end,
                                       json_object **value)
{
    enum json_tokener_error problem = json_tokener_continue;
    while (problem == json_tokener_continue && *at < end) {
        *value = json_tokener_parse_ex(tokener, text + *at, end - *at < INT_MAX ? (int)(end - *at) : INT_MAX);
        problem = json_tokener_get_error(tokener);
        *at += json_tokener_get_parse_end(tokener);
    }
    return problem;
}

struct list_walk document_walk(struct document *document, json_object *object, const char *name,
                               bool optional)
{
    struct list_walk walk = {name,
                             .array = document_member(document, object, name, json_type_array, optional)};
    /* Of two members with one name, json-c keeps the last. */
    for (size_t i = document->outline->lists.count;
         walk.array && object == document->root && !walk.tokener && i--;) {
        const struct long_list *list = &document->outline->lists.items[i];
        if (strcmp(list->name, name) == 0)
            walk =
                (struct list_walk){name, .tokener = json_tokener_new(), .at = list->start, .end = list->end};
    }
    return walk;
}

static bool parse_element(struct document *document, struct list_walk *walk)
{
    while (walk->at < walk->end && isspace((unsigned char)document->text[walk->at]))
        walk->at++;
    if (walk->at >= walk->end)
        return false;
    enum json_tokener_error problem = json_tokener_error_parse_array;
    if (!walk->count || document->text[walk->at] == ',') {
        walk->at += walk->count > 0;
        /* Only what was weighed as one element, and the mark after it, by which a number is known to end. */
        const size_t end = outline_element_end(document->text, walk->at, walk->end) + 1;
        problem = document_parse(walk->tokener, document->text, &walk->at, end, &walk->element);
    }
    if (problem == json_tokener_success)
        return true;
    document->syntax_error = problem == json_tokener_continue ? json_tokener_error_parse_unexpected : problem;
    document->syntax_error_at = walk->at;
    document_reject(document, "it is not valid JSON");
    return false;
}

bool document_walk_next(struct document *document, struct list_walk *walk)
{
    if (walk->tokener)
        json_object_put(walk->element);
    walk->element = NULL;
    if (document->mistake && walk->count)
        document->mistake =
            arena_printf(document->arena, "in %s[%zu], %s", walk->name, walk->count - 1, document->mistake);
    const bool has_next = !document->mistake && (walk->tokener ? parse_element(document, walk)
                                                               : walk->count < document_length(walk->array));
    if (has_next && !walk->tokener)
        walk->element = json_object_array_get_idx(walk->array, walk->count);
    if (!has_next && walk->tokener)
        json_tokener_free(walk->tokener);
    walk->count++;
    return has_next;
}

uint64_t document_count(struct document *document, json_object *value, const char *what)
{
    if (json_object_is_type(value, json_type_int) && json_object_get_int64(value) >= 0)
        return json_object_get_uint64(value);
    document_reject(document, "\"%s\" should be a whole number that is not negative", what);
    return 0;
}

static double document_real(struct document *document, json_object *value, const char *what)
{
    bool is_number =
        json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double);
    double real = is_number ? json_object_get_double(value) : -1;
    if (real >= 0 && isfinite(real))
        return real;
    document_reject(document, "\"%s\" should be a number that is not negative", what);
    return 0;
}

const char *document_string(struct document *document, json_object *value, const char *what)
{
    if (!json_object_is_type(value, json_type_string)) {
        document_reject(document, "\"%s\" should be a string", what);
        return "";
    }
    /* A NUL would end the text early, and so could merge two rows. */
    AUTO_STRBUF struct strbuf text = {0};
    const char *bytes = json_object_get_string(value);
    for (int i = 0; i < json_object_get_string_len(value); i++)
        strbuf_append(&text, bytes[i] ? &bytes[i] : "\\x00", bytes[i] ? 1 : 4);
    return arena_strdup(document->arena, strbuf_text(&text));
}

bool document_flag(struct document *document, json_object *object, const char *name, bool optional)
{
    return json_object_get_boolean(document_member(document, object, name, json_type_boolean, optional));
}

const char *document_text(struct document *document, json_object *object, const char *name)
{
    return document_string(document, document_member(document, object, name, json_type_string, false), name);
}

void document_fields(struct document *document, json_object *object, const struct field *fields, void *out)
{
    for (const struct field *field = fields; field->name; field++) {
        json_object *value;
        void *place = (char *)out + field->offset;
        if (!find(document, object, field->name, field->optional, &value))
            continue;
        if (field->is_real)
            *(double *)place = document_real(document, value, field->name);
        else
            *(uint64_t *)place = document_count(document, value, field->name);
    }
}

uint64_t *document_counts(struct document *document, json_object *array, const char *what, size_t length,
                          uint64_t *missing)
{
    uint64_t *counts = ARENA_ARRAY(document->arena, uint64_t, length);
    if (document_length(array) != length)
        document_reject(document, "\"%s\" should be a list of %zu numbers", what, length);
    for (size_t i = 0; i < length && !document->mistake; i++) {
        json_object *value = json_object_array_get_idx(array, i);
        if (!value && missing)
            *missing |= 1U << i;
        else
            counts[i] = document_count(document, value, what);
    }
    return counts;
}

void document_strings(struct document *document, json_object *root, const char *name, bool optional,
                      string_vec *strings)
{
    json_object *array = document_member(document, root, name, json_type_array, optional), *element;
    EACH_ELEMENT(element, array)
        VEC_PUSH_IN(document->arena, strings, document_string(document, element, name));
}

const char *document_optional_text(struct document *document, json_object *object, const char *name)
{
    json_object *value = json_object_object_get(object, name);
    return value ? document_string(document, value, name) : NULL;
}

void document_facts(struct document *document, json_object *root, struct machine_facts *machine,
                    struct losses *losses, string_vec *notes)
{
    json_object *facts = document_member(document, root, "machine", json_type_object, false);
    machine->kernel = document_text(document, facts, "kernel");
    machine->arch = document_text(document, facts, "arch");
    machine->cpu = document_text(document, facts, "cpu");
    machine->emulated = document_flag(document, facts, "emulated", false);
    machine->host = document_optional_text(document, facts, "host");
    machine->command = document_optional_text(document, root, "command");
    document_fields(document, document_member(document, root, "losses", json_type_object, false), loss_fields,
                    losses);
    document_strings(document, root, "notes", true, notes);
}

void document_source(struct document *document, json_object *object, const char **file, uint64_t *line)
{
    *file = document_optional_text(document, object, "file");
    *line = *file ? document_count(document, json_object_object_get(object, "line"), "line") : 0;
}

void document_instruction(struct document *document, json_object *object, listing *instructions)
{
    struct listed_instruction instruction = {.text = document_text(document, object, "text")};
    document_fields(document, object, instruction_fields, &instruction);
    document_source(document, object, &instruction.file, &instruction.line);
    VEC_PUSH_IN(document->arena, instructions, instruction);
}

struct row_key document_key(struct document *document, json_object *row)
{
    json_object *key = json_object_object_get(row, "key");
    if (!key)
        return (struct row_key){KEY_NONE};
    if (json_object_is_type(key, json_type_int))
        return (struct row_key){.type = KEY_NUMBER, .number = json_object_get_int64(key)};
    return (struct row_key){.type = KEY_STRING, .string = document_string(document, key, "key")};
}
