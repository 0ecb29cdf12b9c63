// SPDX-License-Identifier: GPL-2.0-only
#include "results/saved/saved.h"

#include "base/file.h"
#include "results/saved/outline.h"
#include "results/saved/readers.h"
#include "results/text.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *format;
    int version;
} kinds[] = {
    [RESULT_PROFILE] = {PROFILE_FORMAT, PROFILE_VERSION},
    [RESULT_SAMPLES] = {SAMPLES_FORMAT, SAMPLES_VERSION},
    [RESULT_STALL] = {STALL_FORMAT, STALL_VERSION},
};

static struct error *find_kind(const char *name, json_object *root, enum result_kind *kind)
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
    *kind = (enum result_kind)index;
    return NULL;
}

static struct error *invalid_json(const char *name, enum json_tokener_error problem, size_t at)
{
    return error_new("%s is not valid JSON: %s at byte %zu", name, json_tokener_error_desc(problem), at);
}

static struct error *read_result(const char *name, struct document document, struct saved *saved)
{
    json_object *root = document.root;
    TRY(find_kind(name, root, &saved->kind));
    if (saved->kind == RESULT_PROFILE) {
        document.arena = &saved->profile.arena;
        saved_read_profile(&document, root, &saved->profile);
    } else if (saved->kind == RESULT_SAMPLES) {
        document.arena = &saved->samples.arena;
        saved_read_samples(&document, root, &saved->samples);
    } else {
        document.arena = &saved->stall.arena;
        saved_read_stall(&document, root, &saved->stall);
    }
    if (document.syntax_error)
        return invalid_json(name, document.syntax_error, document.syntax_error_at);
    return document.mistake
               ? error_new("%s is damaged: %s", name, text_printable(document.arena, document.mistake))
               : NULL;
}

static size_t skip_space(const char *text, size_t size, size_t at)
{
    while (at < size && isspace((unsigned char)text[at]))
        at++;
    return at;
}

/* Parses the text from `*at`, less the insides of its long lists, and moves `*at` to where that ended. */
static enum json_tokener_error parse_rest(const struct outline *outline, const char *text, size_t size,
                                          size_t *at, json_object **root)
{
    json_tokener *tokener = json_tokener_new();
    enum json_tokener_error problem = json_tokener_continue;
    for (size_t i = 0; problem == json_tokener_continue && i <= outline->lists.count && *at < size; i++) {
        const struct long_list *list = i < outline->lists.count ? &outline->lists.items[i] : NULL;
        problem = document_parse(tokener, text, at, list ? list->start : size, root);
        if (list && problem == json_tokener_continue)
            *at = list->end;
    }
    json_tokener_free(tokener);
    return problem;
}

static struct error *parse_json(const char *name, const struct outline *outline, const char *text,
                                size_t size, json_object **root)
{
    size_t start = skip_space(text, size, size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    if (start == size)
        return error_new("%s is empty", name);
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
        return error_new("%s is in UTF-16, and a saved result must be in UTF-8", name);
    if (text[start] != '{')
        return error_new("%s is not a pmtap result: it does not start as a JSON object", name);

    size_t end = start;
    const enum json_tokener_error problem = parse_rest(outline, text, size, &end, root);
    if (problem == json_tokener_continue)
        return error_new("%s is truncated: it ends in the middle of the JSON, after %zu bytes", name, size);
    if (problem != json_tokener_success)
        return invalid_json(name, problem, end);
    if (skip_space(text, size, end) < size)
        return error_hint(
            error_new("%s has more after its first JSON document, at byte %zu", name, end),
            "each measure_print() prints a document of its own: --save keeps the final one alone");
    return NULL;
}

static struct error *parse_outlined(const char *name, const struct outline *outline, const char *text,
                                    size_t size, struct saved *saved)
{
    struct document document = {.text = text, .outline = outline};
    struct error *error =
        parse_json(name, outline, text, size, &document.root) ?: read_result(name, document, saved);
    json_object_put(document.root);
    return error;
}

struct error *saved_parse(const char *name, const char *text, size_t size, struct saved *saved)
{
    AUTO_OUTLINE struct outline outline = {0};
    *saved = (struct saved){0};
    outline_scan(&outline, text, size);
    return parse_outlined(name, &outline, text, size, saved);
}

/* It is checked as it comes, since it may never end. */
static struct error *read_text(int fd, const char *name, bool is_limited, struct strbuf *text,
                               struct outline *outline)
{
    char chunk[1 << 16];
    for (ssize_t got; (got = read(fd, chunk, sizeof(chunk))) != 0;) {
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return error_errno(errno, "cannot read %s", name);
        strbuf_append(text, chunk, (size_t)got);
        outline_scan(outline, text->data, text->length);
        struct error *error = is_limited ? outline_check(outline, name) : NULL;
        if (error)
            return error_hint(error, "--large reads it all the same");
    }
    return NULL;
}

struct error *saved_read(const char *path, bool is_limited, struct saved *saved)
{
    AUTO_STRBUF struct strbuf text = {0};
    AUTO_OUTLINE struct outline outline = {0};
    const bool piped = strcmp(path, "-") == 0;
    const char *name = piped ? "standard input" : path;
    *saved = (struct saved){0};
    AUTO_CLOSE int fd = piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_errno(errno, "cannot open %s", name);
    TRY(read_text(fd, name, is_limited, &text, &outline));
    return parse_outlined(name, &outline, strbuf_text(&text), text.length, saved);
}

void saved_free(struct saved *saved)
{
    profile_free(&saved->profile);
    arena_free(&saved->samples.arena);
    arena_free(&saved->stall.arena);
}
