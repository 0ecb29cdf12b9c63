// SPDX-License-Identifier: GPL-2.0-only
/* Checks each record from the module, and prints it or adds it to the tallies. */
#pragma once

#include "loader/output.h"
#include "loader/system_commands.h"
#include "loader/tallies.h"

struct record_reader {
    struct output *output;
    struct tallies tallies;
    struct tallies recent; /* with --interval: what has come since the last one */
    uint64_t intervals;
    struct frame_names frame_names;
    struct profile blank; /* what every profile of this run starts from: machine, events, flags and notes */
    struct system_commands commands;
    bool verbose;
    bool script_failed, has_results;
    size_t sites_skipped;
};

void records_start(struct record_reader *reader, const struct manifest *manifest, uint32_t columns,
                   const struct manifest_event *column_events, struct core_kinds kinds);
void records_free(struct record_reader *reader);
MUST_CHECK struct error *records_read(struct record_reader *reader, const char *records, size_t size);
void records_send_profile(struct record_reader *reader, bool is_final);
/* A warning for now, which also goes into the result. */
void records_note(struct record_reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);
/* A diagnostic at one of the manifest's locations. */
void records_diagnose(struct record_reader *reader, uint32_t location, const char *severity,
                      const char *message);
