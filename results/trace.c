// SPDX-License-Identifier: GPL-2.0-only
/* The Trace Event format, which Perfetto and Chrome open: a slice for each logged call, with its counters. */
#include "base/table.h"
#include "results/format.h"
#include "results/json_writer.h"

#include <inttypes.h>
#include <stdlib.h>

/* Above any pid: interrupts get a process of their own, with a thread for each CPU. */
enum {
    INTERRUPT_PID = 1 << 23
};

static uint64_t pid_of(const struct logged_call *call)
{
    return call->tid ? call->pid : INTERRUPT_PID;
}

static uint64_t tid_of(const struct logged_call *call)
{
    return call->tid ? call->tid : INTERRUPT_PID + 1 + call->cpu;
}

static void put_microseconds(struct strbuf *out, const char *name, uint64_t ns)
{
    strbuf_printf(out, ", \"%s\": %" PRIu64 ".%03" PRIu64, name, ns / 1000, ns % 1000);
}

static void open_event(struct strbuf *out, const char *phase, const char *name,
                       const struct logged_call *call)
{
    json_open(out, NULL, '{');
    json_string(out, "ph", phase);
    json_string(out, "name", name);
    json_count(out, "pid", pid_of(call));
    json_count(out, "tid", tid_of(call));
}

static void put_track_name(struct strbuf *out, const char *kind, const char *name,
                           const struct logged_call *call)
{
    open_event(out, "M", kind, call);
    json_open(out, "args", '{');
    json_string(out, "name", name);
    strbuf_puts(out, "}}");
}

static void name_interrupt_tracks(const struct profile *profile, struct strbuf *out)
{
    AUTO_ARENA struct arena arena = {0};
    struct table named = {0};
    VEC_EACH(call, &profile->log) {
        char *name = call->tid ? NULL : arena_printf(&arena, "CPU %" PRIu64, call->cpu);
        if (!name || table_get(&named, name))
            continue;
        if (!named.count)
            put_track_name(out, "process_name", "interrupts and idle", call);
        put_track_name(out, "thread_name", name, call);
        table_set(&arena, &named, name, name);
    }
}

static void put_slice(const struct profile *profile, const struct logged_call *call, const char *label,
                      uint64_t origin, struct strbuf *out)
{
    open_event(out, "X", label, call);
    json_string(out, "cat", profile->rows.items[call->row].module);
    put_microseconds(out, "ts", call->start_ns - origin);
    put_microseconds(out, "dur", call->duration_ns);
    json_open(out, "args", '{');
    for (size_t i = 0; i < profile->events.count; i++)
        if (!(call->missing >> i & 1))
            json_count(out, profile->events.items[i], call->values[i]);
    json_count(out, "cpu", call->cpu);
    strbuf_puts(out, "}}");
}

/* Viewers nest slices best when a caller comes before its callees. */
static int compare_start(const void *first, const void *second)
{
    const struct logged_call *a = first, *b = second;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    return ORDER(b->duration_ns, a->duration_ns);
}

/* A result that has its slowest calls, and no log, shows those. */
static struct profile with_calls(struct arena *arena, const struct profile *profile)
{
    struct profile shown = *profile;
    for (size_t i = 0; !profile->log.count && i < profile->slowest.count; i++) {
        VEC_PUSH_IN(arena, &shown.log, profile->slowest.items[i].call);
        VEC_EACH(callee, &profile->slowest.items[i].callees)
            VEC_PUSH_IN(arena, &shown.log, *callee);
    }
    return shown;
}

void write_trace(const struct profile *result, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_ARENA struct arena arena = {0};
    const struct profile shown = with_calls(&arena, result), *profile = &shown;
    const char **labels = ARENA_ARRAY(&arena, const char *, profile->rows.count);
    for (size_t i = 0; i < profile->rows.count; i++)
        labels[i] = row_label(&arena, &profile->rows.items[i]);
    struct logged_call *calls = arena_copy(&arena, profile->log.items, profile->log.count * sizeof(*calls));
    qsort(calls, profile->log.count, sizeof(*calls), compare_start);

    json_open(out, NULL, '{');
    json_string(out, "displayTimeUnit", "ns");
    json_open(out, "traceEvents", '[');
    name_interrupt_tracks(profile, out);
    for (size_t i = 0; i < profile->log.count; i++)
        put_slice(profile, &calls[i], labels[calls[i].row], calls[0].start_ns, out);
    json_close(out, ']');
    json_open(out, "otherData", '{');
    json_string(out, "kernel", profile->machine.kernel);
    json_string(out, "cpu", profile->machine.cpu);
    json_bool(out, "emulated", profile->machine.emulated);
    strbuf_puts(out, "}}\n");
}
