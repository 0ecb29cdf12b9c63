// SPDX-License-Identifier: GPL-2.0-only
#include "tally.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct call {
    const char *function;
    uint64_t cost;
    bool in_interrupt;
} * calls;
static size_t count, capacity;

void tally_add(const char *function, uint64_t cost, bool in_interrupt)
{
    if (count == capacity) {
        capacity = 2 * capacity + 1024;
        struct call *more = reallocarray(calls, capacity, sizeof(*calls));
        if (!more)
            err(1, "cannot keep %zu calls", capacity);
        calls = more;
    }
    calls[count++] = (struct call){function, cost, in_interrupt};
}

static int compare_calls(const void *left, const void *right)
{
    const struct call *a = left, *b = right;
    int order = strcmp(a->function, b->function);
    return order ? order : (a->cost > b->cost) - (a->cost < b->cost);
}

/* Returns the first call of the next function. */
static size_t print_function(size_t first)
{
    size_t end = first, in_interrupts = 0;
    for (; end < count && strcmp(calls[end].function, calls[first].function) == 0; end++)
        in_interrupts += calls[end].in_interrupt;
    printf("%s %zu", calls[first].function, in_interrupts);
    for (size_t next = first; first < end; first = next) {
        while (next < end && calls[next].cost == calls[first].cost)
            next++;
        printf(" %" PRIu64 " %zu", calls[first].cost, next - first);
    }
    putchar('\n');
    return end;
}

void tally_print(void)
{
    qsort(calls, count, sizeof(*calls), compare_calls);
    for (size_t first = 0; first < count;)
        first = print_function(first);
}
