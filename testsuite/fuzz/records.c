// SPDX-License-Identifier: GPL-2.0-only
/* What pmtap-run reads from a module. After a first byte of 'r' the input is a ring; otherwise one batch. */
#include "loader/records.h"
#include "fuzz/fuzz.h"
#include "loader/rings.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum {
    RING_SIZE = 4096,
    COLUMNS = 2,
};

static struct manifest manifest;
static int nowhere;

/* In place of loader/system_commands.c, which would hand the input to a shell. */
void system_commands_add(struct system_commands *commands, struct output *output, const char *command)
{
    (void)commands, (void)output, (void)command;
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    static const char *const formats[] = {"%d %s\n", "%*.*s|%-*x", "%p %c %#o %b", "%m %.*M %%", "text"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        VEC_PUSH(&manifest.formats, formats[i]);
        VEC_PUSH(&manifest.locations, (struct manifest_location){"a.stp:1:1", "probe\n^\n"});
        VEC_PUSH(&manifest.sites,
                 (struct manifest_site){"point", i % 2 ? "f" : "g", "kernel", .location = (uint32_t)i});
    }
    VEC_PUSH(&manifest.sites.items[1].values, {"file", 0, 8, false, true});
    VEC_PUSH(&manifest.sites.items[1].values, {"return", PT_CALL_RESULT, 4, true, false});
    nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    return 0;
}

/* The input starts just before the ring's end, so that it wraps. */
static struct error *read_ring(struct record_reader *reader, const uint8_t *data, size_t size)
{
    const size_t page = sizeof(struct pt_ring_positions);
    AUTO_FREE char *memory = xcalloc(page + RING_SIZE + page, 1);
    struct rings rings;
    rings_place(&rings, memory, page, RING_SIZE, 1);
    const size_t start = RING_SIZE - 20;
    *rings.rings->positions = (struct pt_ring_positions){.read = start, .written = start + size};
    for (size_t i = 0; i < size; i++)
        rings.rings->bytes[(start + i) % RING_SIZE] = (char)data[i];
    rings_complete(&rings);
    struct error *error = NULL;
    for (size_t taken = 1; taken && !error;)
        error = rings_take(&rings, &taken) ?: records_read(reader, rings.records, taken);
    rings_unmap(&rings);
    return error;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    struct output output = {
        .settings = &(struct run_settings){.calls_to_keep = 3, .options.slowest = 2, .options.interval = "1"},
        .frames_fd = nowhere};
    struct record_reader reader = {.output = &output, .blank.machine = {"6.12", "arm64", "cpu", true}};
    VEC_PUSH_IN(&reader.blank.arena, &reader.blank.events, "cycles");
    VEC_PUSH_IN(&reader.blank.arena, &reader.blank.events, "instructions");
    records_start(&reader, &manifest, COLUMNS, NULL, (struct core_kinds){0});
    error_free(data[0] == 'r' ? read_ring(&reader, data + 1, size - 1)
                              : records_read(&reader, (const char *)data + 1, size - 1));
    records_send_profile(&reader, true);
    strbuf_free(&output.text);
    strbuf_free(&output.records);
    records_free(&reader);
    return 0;
}
