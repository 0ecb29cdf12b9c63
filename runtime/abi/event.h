// SPDX-License-Identifier: GPL-2.0-only
/* What the translator, pmtap-run and the module all know about events. */
#pragma once

/* More than any PMU has counters, and few enough for a 32-bit mask. */
#define PT_MAX_EVENTS 24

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
