// SPDX-License-Identifier: GPL-2.0-only
/*
 * The profile's raw sums, added up over CPUs and over the reports that the module sends.
 *
 * Where cores are of several kinds, each of the module's rows and paths has one tally for each kind, after
 * one for what has no kind: calls that were missed, or have not returned.
 */
#pragma once

#include "abi/wire.h"
#include "loader/core_kinds.h"
#include "loader/slowest.h"
#include "manifest/manifest.h"

/* Far above what a module can hold: it only bounds what a damaged record could make us allocate. */
#define TALLIES_ID_LIMIT (1U << 22)

struct column_tally {
    struct pt_tally tally;
    uint64_t *octaves[PT_OCTAVES];
};

struct row_tally {
    uint32_t site;
    struct row_key key;
    struct pt_row_report counts;
    struct column_tally *columns; /* NULL until it has a call */
    bool has_callees;             /* a call may return on another kind of core than its callees did */
};

struct path_tally {
    struct pt_path_report path;
    uint64_t *figures; /* as in PT_RECORD_PATH_COST; NULL until it has a call */
};

struct site_tally {
    struct pt_site_report report;
    uint64_t missed_before_reset;
};

/* Which single calls are kept. */
struct tally_plan {
    size_t first, slowest;
    const struct frame_names *frame_names;
};

struct tallies {
    struct arena names;   /* lives as long as the run */
    struct arena figures; /* until the next reset */
    const struct manifest *manifest;
    uint32_t columns;
    const struct manifest_event *column_events; /* NULL will do if none has a scale */
    struct tally_plan plan;
    struct site_tally *sites;
    struct core_kinds kinds;
    uint32_t kind;                /* of the CPU that is reporting */
    VEC(struct row_tally *) rows; /* by the module's numbers and then by kind, with NULL in the gaps */
    VEC(struct path_tally *) paths;
    VEC(struct logged_call) log;
    struct slowest slowest;
    struct pt_calibration_report *calibrations[PT_CALIBRATION_COUNT];
    struct pt_status status;
};

void tallies_init(struct tallies *tallies, const struct manifest *manifest, uint32_t columns,
                  struct core_kinds kinds, struct tally_plan plan);
void tallies_free(struct tallies *tallies);
/* Calls that are still open carry over. */
void tallies_reset(struct tallies *tallies);

/* For a record of the profile's figures. False if it is another, or makes no sense. */
bool tallies_read(struct tallies *tallies, const struct pt_record *record, struct payload payload);
