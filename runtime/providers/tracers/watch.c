// SPDX-License-Identifier: GPL-2.0-only
/*
 * Notices when another tracer may have placed a probe. Nothing is measured from then until its probes have
 * been found, which takes process context.
 */
#include "providers/provider.h"

#include "compat/kprobes.h"
#include "kernel/counters.h"
#include "kernel/tasks.h"
#include "providers/function/kprobe_table.h"
#include "providers/tracers/tracers.h"

#include <linux/workqueue.h>

enum {
    DEPARTURE_POLL = HZ / 2,
};

enum arrival {
    ARRIVAL_REGISTERED,
    ARRIVAL_ENABLED,
    ARRIVAL_TRACEPOINT,
    ARRIVAL_FTRACE,
    ARRIVAL_COUNT,
};

static const char *const arrival_functions[ARRIVAL_COUNT] = {"register_kprobe", "enable_kprobe",
                                                             "tracepoint_add_func", "ftrace_modify_all_code"};

static struct kretprobe arrival_probes[ARRIVAL_COUNT];
static struct kretprobe *placed_probes[ARRIVAL_COUNT];
static int placed_count;
static unsigned long arrivals; /* a bit for each since the last search */
static bool is_started;
static int ftrace_error;

static void note_arrival(enum arrival arrival)
{
    set_bit(arrival, &arrivals);
    pt_session_announce();
}

static int on_arrival(struct kretprobe_instance *instance, struct pt_regs *registers)
{
    const struct kretprobe *probe = get_kretprobe(instance);

    if (!probe || pt_current_is_own() || current == READ_ONCE(pt_attaching_task) ||
        (probe == &arrival_probes[ARRIVAL_FTRACE] && pt_current_is_searching()))
        return 0;
    /* Before, so that a search which is ending sees it; and after, so that one comes to undo the write. */
    note_arrival(probe - arrival_probes);
    smp_mb();
    WRITE_ONCE(pt_distrusted_counters, PT_ALL_COUNTERS);
    smp_mb();
    note_arrival(probe - arrival_probes);
    return 0;
}

/*
 * Nothing tells when a kprobe goes, and ours beside it would go on spoiling calls. Nor need ftrace change any
 * code when a hook goes, since ours is on the same functions.
 */
static void poll_departures(struct work_struct *work)
{
    note_arrival(ARRIVAL_ENABLED);
}

static DECLARE_DELAYED_WORK(departure_poll, poll_departures);

static bool tracers_are_due(void)
{
    return READ_ONCE(arrivals);
}

static int follow_tracers(void)
{
    int error;

    WRITE_ONCE(pt_searching_task, current);
    if (xchg(&arrivals, 0) & BIT(ARRIVAL_FTRACE) || pt_other_ftrace_has_left()) {
        /* Our hook is off meanwhile. */
        WRITE_ONCE(pt_distrusted_counters, PT_ALL_COUNTERS);
        ftrace_error = pt_other_ftrace_follow();
    }
    error = pt_other_kprobes_follow() ?: pt_other_callbacks_follow() ?: ftrace_error;
    WRITE_ONCE(pt_searching_task, NULL);
    if (error)
        pt_tracers_were_lost = true;
    WRITE_ONCE(pt_distrusted_counters, error ? PT_ALL_COUNTERS : 0);
    /* Pairs with the barrier in on_arrival: this sees its bit, or its write comes after that one. */
    smp_mb();
    if (tracers_are_due())
        WRITE_ONCE(pt_distrusted_counters, PT_ALL_COUNTERS);
    if (error || pt_other_kprobes_exist() || pt_other_ftrace_is_followed())
        schedule_delayed_work(&departure_poll, DEPARTURE_POLL);
    return error;
}

static void serve_tracers(void)
{
    if (tracers_are_due())
        follow_tracers();
}

static int place_arrival_probes(void)
{
    for (enum arrival arrival = 0; arrival < ARRIVAL_COUNT; arrival++) {
        struct kretprobe *probe = &arrival_probes[arrival];
        int error;

        *probe = (struct kretprobe){.kp.symbol_name = arrival_functions[arrival], .handler = on_arrival};
        error = PT_FALLIBLE(register_kretprobe(probe));
        if (error == -ENOMEM)
            return error;
        /* A kernel may lack ftrace. */
        if (!error)
            placed_probes[placed_count++] = probe;
    }
    return 0;
}

static int watch_tracers(void)
{
    int error;

    if (!pt_config.call_counters || (pt_config.flags & PT_WITH_TRACERS))
        return 0;
    is_started = true;
    error = pt_other_kprobes_start() ?: pt_other_callbacks_start() ?: place_arrival_probes();
    if (error)
        return error;
    set_bit(pt_config.flags & PT_FTRACE_IS_UNUSED ? ARRIVAL_REGISTERED : ARRIVAL_FTRACE, &arrivals);
    return follow_tracers() == -ENOMEM ? -ENOMEM : 0;
}

static void unwatch_tracers(void)
{
    if (!is_started)
        return;
    unregister_kretprobes(placed_probes, placed_count);
    cancel_delayed_work_sync(&departure_poll);
    pt_other_ftrace_stop();
    pt_other_callbacks_stop();
    pt_other_kprobes_stop();
}

const struct pt_provider pt_tracer_watch = {
    .attach = watch_tracers, .detach = unwatch_tracers, .is_due = tracers_are_due, .serve = serve_tracers};
