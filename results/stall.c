// SPDX-License-Identifier: GPL-2.0-only
#include "results/stall.h"

#include <inttypes.h>
#include <string.h>

const struct field stall_fields[] = {FIELD_OPTIONAL(stall, rounds), FIELD_OPTIONAL(stall, calls), {0}};

const struct field stall_time_fields[] = {FIELD_OPTIONAL(stall_times, running_ns),
                                          FIELD_OPTIONAL(stall_times, sleeping_ns),
                                          FIELD_OPTIONAL(stall_times, interrupted_ns),
                                          {0}};

const struct field stall_step_fields[] = {FIELD_COUNT(stall_step, first_offset),
                                          FIELD_COUNT(stall_step, last_offset),
                                          FIELD_OPTIONAL(stall_step, calls),
                                          FIELD_OPTIONAL(stall_step, visits),
                                          {0}};

const char *const stall_verdicts[STALL_VERDICT_COUNT] = {[STALL_FOUND] = "stall",
                                                         [STALL_WORKING] = "work",
                                                         [STALL_SLEEPING] = "sleep",
                                                         [STALL_INTERRUPTED] = "interrupts",
                                                         [STALL_NO_CALLS] = "no-calls"};

const struct stall_step *stall_culprit(const struct stall *stall)
{
    return stall->verdict == STALL_FOUND && stall->path.count ? &stall->path.items[stall->path.count - 1]
                                                              : NULL;
}

const char *stall_step_text(struct arena *arena, const struct stall_step *step)
{
    const char *label = function_label(arena, step->module, step->function, 0);
    if (step->is_whole)
        return label;
    if (step->first_offset == step->last_offset)
        return arena_printf(arena, "%s+0x%" PRIx64, label, step->first_offset);
    return arena_printf(arena, "%s+0x%" PRIx64 "..0x%" PRIx64, label, step->first_offset, step->last_offset);
}

bool stall_has_ipc(const struct stall *stall)
{
    return strstr(stall->events.items[0], "cycles") && strcmp(stall->events.items[1], "instructions") == 0;
}
