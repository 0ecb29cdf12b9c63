// SPDX-License-Identifier: GPL-2.0-only
#include "target/state.h"

#include <stdlib.h>

static int compare_starts(const void *left, const void *right)
{
    const struct address_range *a = left, *b = right;
    return ORDER(a->start, b->start);
}

static void merge_ranges(struct target_state *state)
{
    struct address_range *ranges = state->blacklist.items;
    if (!state->blacklist.count)
        return;
    qsort(ranges, state->blacklist.count, sizeof(*ranges), compare_starts);
    size_t last = 0;
    for (size_t i = 1; i < state->blacklist.count; i++) {
        if (ranges[i].start > ranges[last].end)
            ranges[++last] = ranges[i];
        else if (ranges[i].end > ranges[last].end)
            ranges[last].end = ranges[i].end;
    }
    state->blacklist.count = last + 1;
}

/* Each line is "0xSTART-0xEND\tNAME". The addresses are 0 where the kernel hides them. */
static void read_blacklist(struct target *target)
{
    char *text = target_try_text(
        target, arena_printf(&target->arena, "%s/sys/kernel/debug/kprobes/blacklist", target->root));
    for (char *line; (line = take_line(&text));) {
        uint64_t start = strtoull(line, &line, 16);
        uint64_t end = *line == '-' ? strtoull(line + 1, NULL, 16) : 0;
        if (start < end)
            VEC_PUSH_IN(&target->arena, &target->state->blacklist, {start, end});
    }
    merge_ranges(target->state);
}

static int compare_with_range(const void *key, const void *element)
{
    const uint64_t *address = key;
    const struct address_range *range = element;
    return (*address >= range->end) - (*address < range->start);
}

bool target_has_blacklist(struct target *target)
{
    struct target_state *state = target->state;
    if (!state->blacklist_read)
        read_blacklist(target);
    state->blacklist_read = true;
    return state->blacklist.count;
}

bool target_forbids_kprobe(struct target *target, const struct kernel_symbol *symbol)
{
    const struct target_state *state = target->state;
    return target_has_blacklist(target) &&
           bsearch(&symbol->address, state->blacklist.items, state->blacklist.count,
                   sizeof(*state->blacklist.items), compare_with_range);
}
