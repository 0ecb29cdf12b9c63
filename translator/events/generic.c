// SPDX-License-Identifier: GPL-2.0-only
#include "events/sources.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

struct generic {
    const char *name, *synonym;
    enum pt_event_kind kind;
    uint32_t type;
    uint64_t config;
    const char *description;
    const char *on_arm; /* the name in sysfs of the event that Arm's driver maps it to */
};

#define HARDWARE(event) PT_EVENT_CORE, PERF_TYPE_HARDWARE, PERF_COUNT_HW_##event
#define SOFTWARE(event) PT_EVENT_CORE, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##event

static const struct generic generics[] = {
    {"cycles", "cpu-cycles", HARDWARE(CPU_CYCLES), "cycles of the core", "cpu_cycles"},
    {"instructions", NULL, HARDWARE(INSTRUCTIONS), "instructions retired", "inst_retired"},
    {"cache-references", NULL, HARDWARE(CACHE_REFERENCES), "accesses, mostly of the last cache", "l1d_cache"},
    {"cache-misses", NULL, HARDWARE(CACHE_MISSES), "misses among those", "l1d_cache_refill"},
    {"branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS), "branches retired", "br_retired"},
    {"branch-misses", NULL, HARDWARE(BRANCH_MISSES), "branches mispredicted", "br_mis_pred"},
    {"bus-cycles", NULL, HARDWARE(BUS_CYCLES), "cycles of the bus", "bus_cycles"},
    {"stalled-cycles-frontend", "idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND),
     "cycles with nothing to issue", "stall_frontend"},
    {"stalled-cycles-backend", "idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND),
     "cycles with no room to issue", "stall_backend"},
    {"ref-cycles", NULL, HARDWARE(REF_CPU_CYCLES), "cycles at a fixed frequency", NULL},

    {"cpu-ns", NULL, PT_EVENT_CPU_NS, 0, 0, "nanoseconds on a CPU", NULL},
    {"wall-ns", NULL, PT_EVENT_WALL_NS, 0, 0, "nanoseconds from entry to return", NULL},
    {"offcpu-ns", NULL, PT_EVENT_OFFCPU_NS, 0, 0, "nanoseconds asleep or waiting for a CPU", NULL},

    {"cpu-clock", NULL, SOFTWARE(CPU_CLOCK), "perf's own nanoseconds", NULL},
    {"task-clock", NULL, SOFTWARE(TASK_CLOCK), "the same, by perf's task clock", NULL},
    {"page-faults", "faults", SOFTWARE(PAGE_FAULTS), "page faults", NULL},
    {"minor-faults", NULL, SOFTWARE(PAGE_FAULTS_MIN), "page faults that needed no I/O", NULL},
    {"major-faults", NULL, SOFTWARE(PAGE_FAULTS_MAJ), "page faults that needed I/O", NULL},
    {"context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES), "context switches", NULL},
    {"cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS), "moves to another CPU", NULL},
    {"alignment-faults", NULL, SOFTWARE(ALIGNMENT_FAULTS), "unaligned accesses that trapped", NULL},
    {"emulation-faults", NULL, SOFTWARE(EMULATION_FAULTS), "instructions that the kernel emulated", NULL},
};

/* In the order of perf's numbers. */
static const char *const caches[] = {"L1-dcache", "L1-icache", "LLC", "dTLB", "iTLB", "branch", "node"};
static const char *const operations[][2] = {
    {"loads", "load-misses"},
    {"stores", "store-misses"},
    {"prefetches", "prefetch-misses"},
};

enum {
    CACHE_EVENTS = COUNT_OF(caches) * COUNT_OF(operations) * 2
};

struct cache_event {
    char name[32];
    uint64_t config;
};

static struct cache_event cache_event(uint64_t index)
{
    uint64_t result = index % 2, operation = index / 2 % COUNT_OF(operations),
             cache = index / 2 / COUNT_OF(operations);
    struct cache_event event = {.config = cache | operation << 8 | result << 16};
    snprintf(event.name, sizeof(event.name), "%s-%s", caches[cache], operations[operation][result]);
    return event;
}

static const struct generic *row_named(const char *name)
{
    for (const struct generic *row = generics; row < generics + COUNT_OF(generics); row++)
        if (strcmp(name, row->name) == 0 || (row->synonym && strcmp(name, row->synonym) == 0))
            return row;
    return NULL;
}

bool generic_find_hardware(const char *name, struct event_encoding *encoding)
{
    const struct generic *row = row_named(name);
    if (row && row->kind == PT_EVENT_CORE && row->type == PERF_TYPE_HARDWARE) {
        encoding->type = row->type;
        encoding->config = row->config;
        return true;
    }
    for (uint64_t i = 0; i < CACHE_EVENTS; i++) {
        struct cache_event event = cache_event(i);
        if (strcasecmp(name, event.name) == 0) {
            encoding->type = PERF_TYPE_HW_CACHE;
            encoding->config = event.config;
            return true;
        }
    }
    return false;
}

bool generic_find(struct arena *arena, const char *name, struct event_spec *spec)
{
    const struct generic *row = row_named(name);
    struct event_encoding encoding;
    if (row && row->kind != PT_EVENT_CORE)
        *spec = (struct event_spec){.kind = row->kind};
    else if (row)
        *spec = events_by_numbers(arena, row->type, row->config);
    else if (generic_find_hardware(name, &encoding))
        *spec = events_by_numbers(arena, encoding.type, encoding.config);
    else
        return false;
    return true;
}

const char *generic_name_on_arm(const char *name)
{
    const struct generic *row = row_named(name);
    return row ? row->on_arm : NULL;
}

enum answer {
    YES,
    NO,
    CANNOT_ASK
};

static enum answer ask_kernel(const struct target *target, uint32_t type, uint64_t config)
{
    if (target->emulated)
        return CANNOT_ASK;
    struct perf_event_attr attr = {.size = sizeof(attr),
                                   .type = type,
                                   .config = config,
                                   .disabled = 1,
                                   .exclude_kernel = 1,
                                   .exclude_hv = 1};
    AUTO_CLOSE int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
    return fd >= 0 ? YES : errno == EACCES || errno == EPERM || errno == ENOSYS ? CANNOT_ASK : NO;
}

static bool can_count(struct arena *arena, struct target *target, const struct generic *row)
{
    if (row->kind != PT_EVENT_CORE || row->type == PERF_TYPE_SOFTWARE)
        return true;
    enum answer answer = ask_kernel(target, row->type, row->config);
    const char *const spellings[] = {row->name, row->synonym, row->on_arm};
    for (size_t i = 0; answer == CANNOT_ASK && i < COUNT_OF(spellings); i++)
        if (spellings[i] && sysfs_core_has_event(arena, target, spellings[i]))
            return true;
    return answer == YES;
}

void generic_list(struct arena *arena, struct target *target, bool all, event_listing_vec *events)
{
    for (const struct generic *row = generics; row < generics + COUNT_OF(generics); row++) {
        const char *source = row->kind != PT_EVENT_CORE        ? "clock"
                             : row->type == PERF_TYPE_SOFTWARE ? "software"
                                                               : "hardware";
        if (all || can_count(arena, target, row))
            VEC_PUSH_IN(arena, events, (struct event_listing){row->name, source, row->description});
    }
    for (uint64_t i = 0; i < CACHE_EVENTS; i++) {
        struct cache_event event = cache_event(i);
        if (all || ask_kernel(target, PERF_TYPE_HW_CACHE, event.config) == YES)
            VEC_PUSH_IN(arena, events, (struct event_listing){arena_strdup(arena, event.name), "cache", ""});
    }
}
