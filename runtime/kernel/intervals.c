// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/intervals.h"

#include "kernel/handlers.h"
#include "kernel/output.h"
#include "kernel/results.h"

#include <linux/jiffies.h>
#include <linux/math64.h>

u64 pt_intervals_ended __read_mostly;

static u64 first_interval_ns;
static struct pt_interval_report last_interval;

void pt_intervals_start(void)
{
    first_interval_ns = ktime_get_ns();
}

static void send_interval_end(u64 elapsed)
{
    last_interval = (struct pt_interval_report){last_interval.end_ns, elapsed};
    pt_output_send(&pt_process_worker, PT_RECORD_INTERVAL, 0, &last_interval, sizeof(last_interval), NULL, 0);
    pt_output_publish(&pt_process_worker);
}

/* Intervals end at multiples of their length, so one that is late does not delay the rest. */
static s64 ns_until_due(void)
{
    const u64 due = (div64_u64(last_interval.end_ns, pt_config.interval_ns) + 1) * pt_config.interval_ns;

    return (s64)(first_interval_ns + due - ktime_get_ns());
}

static void end_interval(void)
{
    const u64 elapsed = ktime_get_ns() - first_interval_ns;

    WRITE_ONCE(pt_intervals_ended, pt_intervals_ended + 1);
    pt_results_send();
    send_interval_end(elapsed);
}

long pt_intervals_serve(void)
{
    if (!pt_config.interval_ns)
        return MAX_SCHEDULE_TIMEOUT;
    if (ns_until_due() <= 0)
        pt_with_process_worker(end_interval);
    /* A long timer may fire an eighth late, so this wakes early and sets a shorter one. */
    return nsecs_to_jiffies(max_t(s64, ns_until_due(), 0) / 4 * 3) + 1;
}

void pt_intervals_finish(u64 stop_ns)
{
    if (pt_config.interval_ns)
        send_interval_end(stop_ns - first_interval_ns);
}
