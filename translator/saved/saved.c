// SPDX-License-Identifier: GPL-2.0-only
#include "saved/saved.h"

#include "base/file.h"
#include "report/text.h"
#include "saved/readers.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
    SIZE_LIMIT = 64 << 20,
    /* json-c takes far more memory for a value than its text does: an empty object is 3 bytes and takes 800.
     */
    MEMORY_LIMIT = 640 << 20,
    OBJECT_COST = 800,
    ARRAY_COST = 400,
    VALUE_COST = 80,
};

static const struct {
    const char *format;
    int version;
} kinds[] = {
    [SAVED_PROFILE] = {PROFILE_FORMAT, PROFILE_VERSION},
    [SAVED_SAMPLES] = {SAMPLES_FORMAT, SAMPLES_VERSION},
    [SAVED_STALL] = {STALL_FORMAT, STALL_VERSION},
};

static struct error *find_kind(const char *name, json_object *root, enum saved_kind *kind)
{
    AUTO_ARENA struct arena arena = {0};
    json_object *format = json_object_object_get(root, "format"),
                *version = json_object_object_get(root, "version");
    if (!json_object_is_type(format, json_type_string))
        return error_new("%s is not a pmtap result: it is JSON, but has no \"format\"", name);
    size_t index = 0;
    while (index < COUNT_OF(kinds) && strcmp(json_object_get_string(format), kinds[index].format) != 0)
        index++;
    if (index == COUNT_OF(kinds))
        return error_new("%s is not a pmtap result: its format is \"%s\"", name,
                         text_fit(&arena, text_printable(&arena, json_object_get_string(format)), 60));
    if (!json_object_is_type(version, json_type_int) || json_object_get_int64(version) < 1)
        return error_new("%s is damaged: \"version\" should be a whole number from 1", name);
    if (json_object_get_int64(version) > kinds[index].version)
        return error_hint(error_new("%s has format version %" PRId64
                                    ", which is newer than this pmtap reads (%d)",
                                    name, json_object_get_int64(version), kinds[index].version),
                          "upgrade pmtap");
    *kind = (enum saved_kind)index;
    return NULL;
}

static struct error *read_result(const char *name, json_object *root, struct saved *saved)
{
    struct document document = {0};
    TRY(find_kind(name, root, &saved->kind));
    if (saved->kind == SAVED_PROFILE) {
        document.arena = &saved->profile.arena;
        saved_read_profile(&document, root, &saved->profile);
    } else if (saved->kind == SAVED_SAMPLES) {
        document.arena = &saved->samples.arena;
        saved_read_samples(&document, root, &saved->samples);
    } else {
        document.arena = &saved->stall.arena;
        saved_read_stall(&document, root, &saved->stall);
    }
    return document.mistake
               ? error_new("%s is damaged: %s", name, text_printable(document.arena, document.mistake))
               : NULL;
}

/* Marks inside strings count too, which only errs on the safe side. */
static struct error *check_weight(const char *name, const struct strbuf *text)
{
    uint64_t cost = 0;
    for (const char *at = text->data; at < text->data + text->length; at++)
        cost += *at == '{'                 ? OBJECT_COST
                : *at == '['               ? ARRAY_COST
                : *at == ',' || *at == ':' ? VALUE_COST
                                           : 2;
    if (cost > MEMORY_LIMIT)
        return error_new("%s has too many values: reading it would pass the limit of %d MiB of memory", name,
                         MEMORY_LIMIT >> 20);
    return NULL;
}

static size_t skip_space(const char *text, size_t size, size_t at)
{
    while (at < size && isspace((unsigned char)text[at]))
        at++;
    return at;
}

static struct error *parse_json(const char *name, const char *text, size_t size, json_object **root)
{
    size_t start = skip_space(text, size, size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    if (start == size)
        return error_new("%s is empty", name);
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
        return error_new("%s is in UTF-16, and a saved result must be in UTF-8", name);
    if (text[start] != '{')
        return error_new("%s is not a pmtap result: it does not start as a JSON object", name);

    json_tokener *tokener = json_tokener_new();
    *root = json_tokener_parse_ex(tokener, text + start, (int)(size - start));
    enum json_tokener_error problem = json_tokener_get_error(tokener);
    size_t end = start + json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    if (problem == json_tokener_continue)
        return error_new("%s is truncated: it ends in the middle of the JSON, after %zu bytes", name, size);
    if (problem != json_tokener_success)
        return error_new("%s is not valid JSON: %s at byte %zu", name, json_tokener_error_desc(problem), end);
    if (skip_space(text, size, end) < size)
        return error_hint(
            error_new("%s has more after its first JSON document, at byte %zu", name, end),
            "each measure_print() prints a document of its own: --save keeps the final one alone");
    return NULL;
}

struct error *saved_parse(const char *name, const char *text, size_t size, struct saved *saved)
{
    json_object *root = NULL;
    *saved = (struct saved){0};
    struct error *error = parse_json(name, text, size, &root) ?: read_result(name, root, saved);
    json_object_put(root);
    return error;
}

struct error *saved_read(const char *path, bool is_limited, struct saved *saved)
{
    AUTO_STRBUF struct strbuf text = {0};
    bool piped = strcmp(path, "-") == 0;
    const char *name = piped ? "standard input" : path;
    const size_t limit = is_limited ? SIZE_LIMIT : INT_MAX;
    *saved = (struct saved){0};
    struct error *error =
        piped ? file_read_fd(STDIN_FILENO, name, limit, &text) : file_read(path, limit, &text);
    if (!error && is_limited)
        error = check_weight(name, &text);
    if (error && is_limited && (!error->code || error->code == EFBIG))
        return error_hint(error, "--large reads it all the same");
    return error ?: saved_parse(name, strbuf_text(&text), text.length, saved);
}

void saved_free(struct saved *saved)
{
    profile_free(&saved->profile);
    arena_free(&saved->samples.arena);
    arena_free(&saved->stall.arena);
}
