// SPDX-License-Identifier: GPL-2.0-only
#include "results/saved/outline.h"

#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    /* No piece of a result that pmtap saves comes near these, however long the run was. */
    PIECE_SIZE_LIMIT = 64 << 20,
    PIECE_MEMORY_LIMIT = 640 << 20,
    /* In json-c's tree. */
    OBJECT_COST = 800,
    ARRAY_COST = 400,
    VALUE_COST = 80,
    MODEL_VALUE_COST = 48, /* the most that a value takes once it is read */
};

/* The members of a document that grow with the run. They must be read with DOCUMENT_LIST. */
static const char *const long_lists[] = {
    "functions", "paths", "log", "slowest", "stacks", "loads", "branches",
};

void outline_free(struct outline *outline)
{
    VEC_FREE(&outline->lists);
}

static void begin_list(struct outline *outline, const char *text, size_t at)
{
    const size_t length = outline->string_end - outline->string_start;
    for (size_t i = 0; i < COUNT_OF(long_lists); i++) {
        if (strlen(long_lists[i]) == length &&
            memcmp(text + outline->string_start, long_lists[i], length) == 0) {
            VEC_PUSH(&outline->lists, (struct long_list){long_lists[i], at + 1, SIZE_MAX});
            outline->in_list = true;
        }
    }
}

static void follow_syntax(struct outline *outline, const char *text, size_t at)
{
    const char byte = text[at];
    if (outline->in_string) {
        outline->in_string = outline->is_escaped || byte != '"';
        outline->is_escaped = !outline->is_escaped && byte == '\\';
        outline->string_end = at;
    } else if (byte == '"') {
        outline->in_string = true;
        outline->string_start = outline->string_end = at + 1;
    } else if (byte == '[' || byte == '{') {
        if (++outline->depth == 2 && byte == '[')
            begin_list(outline, text, at);
    } else if ((byte == ']' || byte == '}') && outline->depth && --outline->depth == 1 && outline->in_list) {
        outline->lists.items[outline->lists.count - 1].end = at;
        outline->in_list = false;
    } else if (byte == ',' && outline->depth == 2 && outline->in_list) {
        outline->element = (struct piece){0};
    }
}

/* Marks inside strings count too, which only errs on the safe side. */
static void weigh(struct outline *outline, char byte)
{
    struct piece *piece = outline->in_list ? &outline->element : &outline->rest;
    piece->size++;
    piece->memory += byte == '{'                  ? OBJECT_COST
                     : byte == '['                ? ARRAY_COST
                     : byte == ',' || byte == ':' ? VALUE_COST
                                                  : 2;
    outline->values += byte == ',';
    if (piece->size > outline->largest.size)
        outline->largest.size = piece->size;
    if (piece->memory > outline->largest.memory)
        outline->largest.memory = piece->memory;
}

void outline_scan(struct outline *outline, const char *text, size_t size)
{
    for (; outline->scanned < size; outline->scanned++) {
        weigh(outline, text[outline->scanned]);
        follow_syntax(outline, text, outline->scanned);
    }
}

size_t outline_element_end(const char *text, size_t start, size_t end)
{
    struct outline inside = {.depth = 2};
    size_t at = start;
    for (; at < end && (text[at] != ',' || inside.in_string || inside.depth > 2); at++)
        follow_syntax(&inside, text, at);
    return at;
}

/* Making a result took as much as reading it does, so only the machine limits the lists' length. */
static uint64_t memory_to_spare(void)
{
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < memory)
        memory = limit.rlim_cur;
    return memory / 4 * 3;
}

struct error *outline_check(const struct outline *outline, const char *name)
{
    if (outline->largest.size > PIECE_SIZE_LIMIT)
        return error_new("%s has a part that is larger than the limit of %d bytes", name, PIECE_SIZE_LIMIT);
    if (outline->largest.memory > PIECE_MEMORY_LIMIT)
        return error_new("%s has too many values: reading it would pass the limit of %d MiB of memory", name,
                         PIECE_MEMORY_LIMIT >> 20);
    /* The text's buffer doubles as it grows. */
    const uint64_t spare = memory_to_spare();
    if (2 * outline->scanned + MODEL_VALUE_COST * outline->values > spare)
        return error_new("%s is too long for this machine: reading it would pass the limit of %" PRIu64
                         " MiB of memory",
                         name, spare >> 20);
    return NULL;
}
