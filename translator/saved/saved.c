// SPDX-License-Identifier: GPL-2.0-only
#include "saved/saved.h"

#include "base/file.h"
#include "report/text.h"
#include "saved/document.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* json-c takes some twenty times a file's size in memory. */
#define SIZE_LIMIT ((size_t)64 << 20)

#define EACH_ELEMENT(element, array)                                              \
    for (size_t at = 0; !document->mistake && at < document_length(array) &&      \
                        ((element) = json_object_array_get_idx(array, at), true); \
         at++)

static void read_strings(struct document *document, json_object *root, const char *name, bool optional,
                         string_vec *strings)
{
    json_object *array = document_member(document, root, name, json_type_array, optional), *element;
    EACH_ELEMENT(element, array)
        VEC_PUSH_IN(document->arena, strings, document_string(document, element, name));
}

static void read_figures(struct document *document, json_object *object, const struct profile_row *row,
                         struct figures *figures)
{
    figures->measured = row->calls > row->unmeasured ? row->calls - row->unmeasured : 0;
    document_fields(document, object, figure_fields, figures);
    json_object *histogram = document_member(document, object, "histogram", json_type_array, true), *element;
    EACH_ELEMENT(element, histogram) {
        const uint64_t *bucket = document_counts(document, element, "histogram", 3, NULL);
        VEC_PUSH_IN(document->arena, &figures->histogram, (struct bucket){bucket[0], bucket[1], bucket[2]});
    }
}

static struct row_key read_key(struct document *document, json_object *row)
{
    json_object *key = json_object_object_get(row, "key");
    if (!key)
        return (struct row_key){KEY_NONE};
    if (json_object_is_type(key, json_type_int))
        return (struct row_key){.type = KEY_NUMBER, .number = json_object_get_int64(key)};
    return (struct row_key){.type = KEY_STRING, .string = document_string(document, key, "key")};
}

static void read_row(struct document *document, json_object *object, struct profile *profile)
{
    struct profile_row row = {.figures = ARENA_ARRAY(document->arena, struct figures, profile->events.count)};
    row.name = document_text(document, object, "name");
    row.module = document_text(document, object, "module");
    row.key = read_key(document, object);
    document_fields(document, object, row_fields, &row);
    json_object *counters = document_member(document, object, "counters", json_type_object, false);
    for (size_t i = 0; i < profile->events.count; i++)
        read_figures(document,
                     document_member(document, counters, profile->events.items[i], json_type_object, false),
                     &row, &row.figures[i]);
    if (!profile->events.count)
        document_reject(document, "there are functions but no events");
    VEC_PUSH_IN(document->arena, &profile->rows, row);
}

static void check_row_index(struct document *document, const struct profile *profile, uint64_t row)
{
    if (row >= profile->rows.count)
        document_reject(document, "there is no row %" PRIu64, row);
}

static void read_path(struct document *document, json_object *object, struct profile *profile)
{
    struct call_path path = {
        .caller = json_object_get_int64(document_member(document, object, "caller", json_type_int, false))};
    path.row = document_count(document, json_object_object_get(object, "row"), "row");
    path.calls = document_count(document, json_object_object_get(object, "calls"), "calls");
    path.total = document_counts(document, json_object_object_get(object, "total"), "total",
                                 profile->events.count, NULL);
    path.self = document_counts(document, json_object_object_get(object, "self"), "self",
                                profile->events.count, NULL);
    check_row_index(document, profile, path.row);
    if (path.caller < CALLER_UNKNOWN || path.caller >= (int64_t)profile->paths.count)
        document_reject(document, "a path's caller does not come before it");
    VEC_PUSH_IN(document->arena, &profile->paths, path);
}

static void read_logged_call(struct document *document, json_object *object, struct profile *profile)
{
    struct logged_call call = {0};
    document_fields(document, object, logged_call_fields, &call);
    call.values = document_counts(document, json_object_object_get(object, "values"), "values",
                                  profile->events.count, &call.missing);
    check_row_index(document, profile, call.row);
    VEC_PUSH_IN(document->arena, &profile->log, call);
}

static void read_calibration(struct document *document, json_object *object, struct profile *profile)
{
    struct calibration calibration = {document_text(document, object, "subject"),
                                      ARENA_ARRAY(document->arena, struct correction, profile->events.count)};
    json_object *counters = document_member(document, object, "counters", json_type_object, false);
    for (size_t i = 0; i < profile->events.count; i++) {
        json_object *figures =
            document_member(document, counters, profile->events.items[i], json_type_object, false);
        struct correction *correction = &calibration.corrections[i];
        correction->inner =
            json_object_get_int64(document_member(document, figures, "inner", json_type_int, false));
        correction->outer =
            json_object_get_int64(document_member(document, figures, "outer", json_type_int, false));
        correction->spread = document_count(document, json_object_object_get(figures, "spread"), "spread");
    }
    VEC_PUSH_IN(document->arena, &profile->calibrations, calibration);
}

static void read_sampling(struct document *document, json_object *object, struct profile *profile)
{
    struct sampling sampling = {.event = document_text(document, object, "event")};
    document_fields(document, object, sampling_fields, &sampling);
    VEC_PUSH_IN(document->arena, &profile->samplings, sampling);
}

static void read_preamble(struct document *document, json_object *root, struct profile *profile)
{
    json_object *machine = document_member(document, root, "machine", json_type_object, false);
    profile->machine.kernel = document_text(document, machine, "kernel");
    profile->machine.arch = document_text(document, machine, "arch");
    profile->machine.cpu = document_text(document, machine, "cpu");
    profile->machine.emulated = document_flag(document, machine, "emulated", false);
    document_fields(document, document_member(document, root, "losses", json_type_object, false), loss_fields,
                    &profile->losses);
    profile->raw = document_flag(document, root, "raw", true);
    profile->with_interrupts = document_flag(document, root, "with_interrupts", true);
    read_strings(document, root, "notes", true, &profile->notes);
    read_strings(document, root, "events", false, &profile->events);
    if (profile->events.count > PT_MAX_EVENTS)
        document_reject(document, "it has more than %d events", PT_MAX_EVENTS);
}

/* A result need not have a call tree. Then nothing is known of callers, and each row stands alone. */
static void add_flat_paths(struct profile *profile)
{
    for (size_t index = 0; index < profile->rows.count; index++) {
        const struct profile_row *row = &profile->rows.items[index];
        uint64_t *figures = ARENA_ARRAY(&profile->arena, uint64_t, 2 * profile->events.count);
        struct call_path path = {CALLER_NONE, index, row->calls, figures, figures + profile->events.count};
        for (size_t i = 0; i < profile->events.count; i++) {
            path.total[i] = row->figures[i].total;
            path.self[i] = row->figures[i].self;
        }
        VEC_PUSH_IN(&profile->arena, &profile->paths, path);
    }
}

static struct error *read_profile(const char *name, json_object *root, struct profile *profile)
{
    static const struct {
        const char *name;
        bool optional;
        void (*read)(struct document *document, json_object *object, struct profile *profile);
    } lists[] = {
        {"functions", false, read_row},    {"paths", true, read_path},
        {"log", true, read_logged_call},   {"calibration", true, read_calibration},
        {"sampling", true, read_sampling},
    };
    struct document *document = &(struct document){.arena = &profile->arena};
    read_preamble(document, root, profile);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        json_object *array =
                        document_member(document, root, lists[i].name, json_type_array, lists[i].optional),
                    *element;
        EACH_ELEMENT(element, array) {
            lists[i].read(document, element, profile);
            if (document->mistake)
                document->mistake =
                    arena_printf(document->arena, "in %s[%zu], %s", lists[i].name, at, document->mistake);
        }
    }
    if (!json_object_object_get(root, "paths"))
        add_flat_paths(profile);
    return document->mistake
               ? error_new("%s is damaged: %s", name, text_printable(document->arena, document->mistake))
               : NULL;
}

static struct error *check_format(const char *name, json_object *root, struct arena *arena)
{
    json_object *format = json_object_object_get(root, "format"),
                *version = json_object_object_get(root, "version");
    if (!json_object_is_type(format, json_type_string))
        return error_new("%s is not a pmtap result: it is JSON, but has no \"format\"", name);
    if (strcmp(json_object_get_string(format), PROFILE_FORMAT) != 0)
        return error_new("%s is not a pmtap profile: its format is \"%s\"", name,
                         text_fit(arena, text_printable(arena, json_object_get_string(format)), 60));
    if (!json_object_is_type(version, json_type_int) || json_object_get_int64(version) < 1)
        return error_new("%s is damaged: \"version\" should be a whole number from 1", name);
    if (json_object_get_int64(version) > PROFILE_VERSION)
        return error_hint(error_new("%s has format version %" PRId64
                                    ", which is newer than this pmtap reads (%d)",
                                    name, json_object_get_int64(version), PROFILE_VERSION),
                          "upgrade pmtap");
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

struct error *saved_parse(const char *name, const char *text, size_t size, struct profile *profile)
{
    json_object *root = NULL;
    *profile = (struct profile){0};
    struct error *error = parse_json(name, text, size, &root) ?: check_format(name, root, &profile->arena) ?: read_profile(name, root, profile);
    json_object_put(root);
    return error;
}

struct error *saved_read(const char *path, struct profile *profile)
{
    AUTO_STRBUF struct strbuf text = {0};
    bool piped = strcmp(path, "-") == 0;
    const char *name = piped ? "standard input" : path;
    *profile = (struct profile){0};
    TRY(piped ? file_read_fd(STDIN_FILENO, name, SIZE_LIMIT, &text) : file_read(path, SIZE_LIMIT, &text));
    return saved_parse(name, strbuf_text(&text), text.length, profile);
}
