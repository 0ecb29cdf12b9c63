// SPDX-License-Identifier: GPL-2.0-only
#include "doctor/free_counters.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MOST_COUNTERS = 64,
    LOOP_TURNS = 10000,
};

static int open_counter(void)
{
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof(attributes),
        .config = PERF_COUNT_HW_INSTRUCTIONS,
        .pinned = 1,
        .exclude_kernel = 1,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

struct free_counters free_counters_try(void)
{
    struct free_counters found = {0};
    int counters[MOST_COUNTERS];
    unsigned opened = 0;
    while (opened < MOST_COUNTERS && (counters[opened] = open_counter()) >= 0)
        opened++;
    found.refusal = opened ? 0 : errno;
    for (volatile int turn = 0; turn < LOOP_TURNS; turn++)
        continue;
    /* A pinned counter that found no place reads as the end of a file. */
    for (unsigned i = 0; i < opened; i++) {
        uint64_t value = 0;
        found.count += read(counters[i], &value, sizeof(value)) == sizeof(value);
        found.they_move |= value >= LOOP_TURNS;
    }
    while (opened)
        close(counters[--opened]);
    return found;
}
