// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a module carries so that pmtap-run can run it and print its results alone: the section
 * MANIFEST_SECTION, which the kernel never loads. Records from the module refer to it by index.
 */
#pragma once

#include "abi/event.h"
#include "base/error.h"
#include "base/strbuf.h"
#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

#define MANIFEST_SECTION ".pmtap.manifest"

struct manifest_location {
    const char *position; /* FILE:LINE:COLUMN */
    const char *excerpt;  /* the line and its caret, as a diagnostic shows them, with a final newline */
};

/* An argument or the result, for --slowest. */
struct manifest_value {
    const char *name;
    uint32_t slot; /* see abi/slow_call.h */
    uint32_t size, is_signed, is_pointer;
};

enum manifest_graph_role {
    GRAPH_NO_ROLE,
    GRAPH_ROOT,
    GRAPH_ONLY, /* the script does not name it */
};

/* One for each of pt_script.sites. */
struct manifest_site {
    const char *point;           /* a probe point that names it, for messages */
    const char *function;        /* as its row is named; "" outside a function */
    const char *module;          /* "kernel" in vmlinux */
    uint32_t location;           /* of its first probe point */
    uint32_t shares_row;         /* see struct pt_site */
    uint32_t unmeasured_inlines; /* inlined copies of the function, where DWARF tells */
    VEC(struct manifest_value) values;
    uint32_t graph_role;
};

enum manifest_event_use {
    EVENT_IN_PROFILE = 1, /* measure() */
    EVENT_PER_CALL = 2,   /* @delta, @self */
    EVENT_RUNNING = 4,    /* @counter, @perf, @total */
    EVENT_BY_DEFAULT = 8, /* nobody named it, so a clock may stand in for it */
};

/* These two are events.h's struct event_encoding and struct event_spec. */
struct manifest_encoding {
    const char *pmu; /* "" when `type` holds */
    uint32_t type;
    uint64_t config, config1, config2;
};

struct manifest_event {
    const char *name;
    uint32_t kind; /* enum pt_event_kind */
    uint32_t uses;
    uint32_t exclude, precise;
    double scale;
    const char *unit; /* "" for none */
    VEC(struct manifest_encoding) encodings;
};

struct manifest_sampler {
    struct manifest_event event;
    uint32_t site;
    uint32_t fields; /* enum pt_sample_field */
    uint32_t is_frequency;
    uint64_t rate;
};

/* A number or a string that pmtap-run can give a first value. */
struct manifest_global {
    const char *name;
    uint32_t index, is_string;
};

struct manifest {
    const char *release;  /* of the kernel that it was built for */
    const char *build_id; /* "" if unknown */
    uint32_t keeps_name;  /* -m named it, so it is loaded under that name */
    uint32_t takes_sites; /* it has no script: its sites come with a manifest of their own */
    uint32_t only_target; /* it selects the tasks of -c or -x */
    uint32_t needs_pmtap; /* it sends the records of abi/analysis.h, which pmtap-run cannot show */
    uint32_t unprobed;    /* functions that a graph has no site for */
    VEC(struct manifest_location) locations;
    VEC(struct manifest_site) sites;
    string_vec formats;
    /* The columns of the profile, in order; none if the script never calls measure(). */
    VEC(struct manifest_event) profile_events;
    /* The events that the script names. One may be in both lists: pmtap-run gives them one counter. */
    VEC(struct manifest_event) script_events;
    VEC(struct manifest_sampler) samplers;
    VEC(struct manifest_global) globals;
};

/* The bytes of the section. They hold NULs. */
void manifest_encode(const struct manifest *manifest, struct strbuf *out);
MUST_CHECK struct error *manifest_decode(struct arena *arena, const char *bytes, size_t size,
                                         struct manifest *manifest);
