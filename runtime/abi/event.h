// SPDX-License-Identifier: GPL-2.0-only
/* What the translator, pmtap-run and the module all know about events. */
#pragma once

/* More than any PMU has counters, and few enough for a 32-bit mask. */
#define PT_MAX_NAMED_EVENTS 24
/* And the clock that times logged calls. */
#define PT_MAX_EVENTS (PT_MAX_NAMED_EVENTS + 1)

enum pt_event_kind {
    PT_EVENT_CORE,    /* a perf event with one counter on each CPU */
    PT_EVENT_PACKAGE, /* a perf event with one counter on each CPU of its PMU's cpumask */
    PT_EVENT_CPU_NS,
    PT_EVENT_WALL_NS,
    PT_EVENT_OFFCPU_NS,
};

enum {
    PT_EXCLUDE_USER = 1,
    PT_EXCLUDE_KERNEL = 2,
    PT_EXCLUDE_HYPERVISOR = 4,
};

/* A generic event's config has the type of one PMU from this bit up, as in perf_event_attr. */
#define PT_GENERIC_PMU_SHIFT 32

#define PT_MAX_SAMPLERS 8
#define PT_MAX_SAMPLE_HZ 100000
#define PT_MOST_PRECISE 3

/* What a sample holds only if it was asked for. */
enum pt_sample_field {
    PT_SAMPLE_LATENCY = 1,
    PT_SAMPLE_ADDRESS = 2,
    PT_SAMPLE_SOURCE = 4,
    PT_SAMPLE_BRANCHES = 8,
    PT_SAMPLE_STACK = 16,
};
