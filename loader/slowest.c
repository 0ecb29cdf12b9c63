// SPDX-License-Identifier: GPL-2.0-only
#include "loader/slowest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CALLEES = 100
};

static uint64_t cost_of(const struct timed_call *call)
{
    return call->call.missing & 1 ? 0 : call->values[0];
}

/* A caller costs at least what its callee does, so it is never dropped before it. */
static int compare_costliest_first(const void *first, const void *second)
{
    const struct timed_call *a = first, *b = second;
    int order = ORDER(cost_of(b), cost_of(a)) ?: ORDER(a->call.depth, b->call.depth);
    return order ?: ORDER(a->call.start_ns, b->call.start_ns);
}

static void drop_cheap_callees(struct call_trace *trace)
{
    if (trace->callees.count <= MOST_CALLEES)
        return;
    qsort(trace->callees.items, trace->callees.count, sizeof(struct timed_call), compare_costliest_first);
    trace->omitted += trace->callees.count - MOST_CALLEES;
    trace->callees.count = MOST_CALLEES;
}

static struct call_trace *open_trace(struct slowest *slowest, const struct logged_call *call, bool creates)
{
    char key[48];
    snprintf(key, sizeof(key), "%" PRIu64 " %" PRIu64, call->tid, call->tid ? 0 : call->cpu);
    struct call_trace *trace = table_get(&slowest->open, key);
    if (!trace && creates)
        table_set(&slowest->arena, &slowest->open, arena_strdup(&slowest->arena, key),
                  trace = ARENA_NEW(&slowest->arena, struct call_trace));
    return trace;
}

/* Takes the callees that began within the call. Any others are of an interrupt that it came on top of. */
static struct call_trace close_trace(struct call_trace *open, const struct timed_call *call, bool is_wanted)
{
    struct call_trace trace = {.outermost = *call};
    if (!open)
        return trace;
    size_t others = 0;
    VEC_EACH(callee, &open->callees) {
        if (callee->call.start_ns < call->call.start_ns && !call->call.tid)
            open->callees.items[others++] = *callee;
        else if (is_wanted && callee->call.start_ns >= call->call.start_ns)
            VEC_PUSH(&trace.callees, *callee);
    }
    open->callees.count = others;
    if (!others) {
        trace.omitted = open->omitted;
        VEC_FREE(&open->callees);
        *open = (struct call_trace){0};
    }
    drop_cheap_callees(&trace);
    return trace;
}

static bool is_cheaper(const struct slowest *slowest, size_t a, size_t b)
{
    return cost_of(&slowest->kept.items[a].outermost) < cost_of(&slowest->kept.items[b].outermost);
}

static void exchange(struct slowest *slowest, size_t a, size_t b)
{
    const struct call_trace held = slowest->kept.items[a];
    slowest->kept.items[a] = slowest->kept.items[b];
    slowest->kept.items[b] = held;
}

static void keep(struct slowest *slowest, size_t limit, struct call_trace trace)
{
    if (slowest->kept.count < limit) {
        VEC_PUSH(&slowest->kept, trace);
        for (size_t at = slowest->kept.count - 1; at && is_cheaper(slowest, at, (at - 1) / 2);
             at = (at - 1) / 2)
            exchange(slowest, at, (at - 1) / 2);
        return;
    }
    VEC_FREE(&slowest->kept.items[0].callees);
    strbuf_free(&slowest->kept.items[0].details);
    slowest->kept.items[0] = trace;
    for (size_t at = 0, child; (child = 2 * at + 1) < limit; at = child) {
        child += child + 1 < limit && is_cheaper(slowest, child + 1, child);
        if (!is_cheaper(slowest, child, at))
            return;
        exchange(slowest, at, child);
    }
}

void slowest_add(struct slowest *slowest, size_t limit, const struct timed_call *call, const char task[16],
                 struct payload details)
{
    struct call_trace *open = open_trace(slowest, &call->call, call->call.depth > 0);
    if (call->call.depth) {
        VEC_PUSH(&open->callees, *call);
        if (open->callees.count == 2 * (size_t)MOST_CALLEES)
            drop_cheap_callees(open);
        return;
    }
    const bool is_wanted = details.left && (slowest->kept.count < limit ||
                                            cost_of(call) > cost_of(&slowest->kept.items[0].outermost));
    struct call_trace trace = close_trace(open, call, is_wanted);
    memcpy(trace.task, task, sizeof(trace.task));
    if (!is_wanted)
        return;
    strbuf_append(&trace.details, details.next, details.left);
    keep(slowest, limit, trace);
}

static int compare_start(const void *first, const void *second)
{
    const struct logged_call *a = first, *b = second;
    return ORDER(a->start_ns, b->start_ns) ?: ORDER(a->depth, b->depth);
}

static int compare_slowest_first(const void *first, const void *second)
{
    const struct slow_call *a = first, *b = second;
    const int order = ORDER(a->call.missing & 1, b->call.missing & 1);
    return order ?: ORDER(b->call.values[0], a->call.values[0]) ?: compare_start(&a->call, &b->call);
}

static bool place_call(const struct timed_call *timed, const size_t *places, size_t place_count,
                       struct profile *profile, struct logged_call *call)
{
    if (timed->call.row >= place_count || !places[timed->call.row])
        return false;
    *call = timed->call;
    call->row = places[call->row] - 1;
    call->values = arena_copy(&profile->arena, timed->values, profile->events.count * sizeof(*timed->values));
    return true;
}

void slowest_summarise(const struct slowest *slowest, const struct manifest *manifest,
                       const struct frame_names *names, const size_t *places, size_t place_count,
                       struct profile *profile)
{
    VEC_EACH(trace, &slowest->kept) {
        struct slow_call slow = {
            .task = arena_strndup(&profile->arena, trace->task, strnlen(trace->task, sizeof(trace->task))),
            .omitted = trace->omitted};
        call_details_decode(&profile->arena, manifest, names,
                            (struct payload){trace->details.data, trace->details.length}, &slow);
        struct logged_call call;
        VEC_EACH(callee, &trace->callees)
            if (place_call(callee, places, place_count, profile, &call))
                VEC_PUSH_IN(&profile->arena, &slow.callees, call);
        if (slow.callees.count)
            qsort(slow.callees.items, slow.callees.count, sizeof(call), compare_start);
        if (place_call(&trace->outermost, places, place_count, profile, &slow.call))
            VEC_PUSH_IN(&profile->arena, &profile->slowest, slow);
    }
    if (profile->slowest.count)
        qsort(profile->slowest.items, profile->slowest.count, sizeof(struct slow_call),
              compare_slowest_first);
}

void slowest_free(struct slowest *slowest)
{
    TABLE_EACH(entry, &slowest->open)
        VEC_FREE(&((struct call_trace *)entry->value)->callees);
    VEC_EACH(trace, &slowest->kept) {
        VEC_FREE(&trace->callees);
        strbuf_free(&trace->details);
    }
    VEC_FREE(&slowest->kept);
    arena_free(&slowest->arena);
    *slowest = (struct slowest){0};
}
