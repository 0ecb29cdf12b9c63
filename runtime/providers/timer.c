// SPDX-License-Identifier: GPL-2.0-only
/* timer.s, timer.ms and the rest: one CPU, at an interval. */
#include "providers/provider.h"

#include "compat/hrtimer.h"
#include "kernel/handlers.h"
#include "kernel/hit.h"
#include "kernel/memory.h"
#include "portable/hash.h"

#include <linux/jiffies.h>

/* A quicker timer could take a whole CPU. */
#define MIN_INTERVAL_NS (100 * NSEC_PER_USEC)

struct timer {
    struct hrtimer hrtimer;
    struct pt_live_site *live;
    u64 seed;
    bool started;
    atomic_t due;
};

static atomic_t any_timer_due;

static ktime_t next_interval(struct timer *timer)
{
    const struct pt_site *site = timer->live->site;
    u64 interval = site->timer.interval;

    if (site->timer.randomize) {
        timer->seed = pt_hash_number(timer->seed, ktime_get_mono_fast_ns());
        interval += mul_u64_u64_shr(timer->seed, 2 * site->timer.randomize + 1, 64) - site->timer.randomize;
    }
    if (site->timer.in_jiffies)
        interval = min_t(u64, interval, KTIME_MAX / TICK_NSEC) * TICK_NSEC;
    return clamp_t(s64, interval, MIN_INTERVAL_NS, KTIME_MAX / 2);
}

static enum hrtimer_restart on_expiry(struct hrtimer *hrtimer)
{
    struct timer *timer = container_of(hrtimer, struct timer, hrtimer);

    if (timer->live->waits) {
        /* The last tick is still waiting its turn, so this one is lost. */
        if (atomic_xchg(&timer->due, 1))
            pt_hit_count_reentry(timer->live);
        atomic_set(&any_timer_due, 1);
        pt_session_announce();
    } else {
        pt_fire(timer->live, NULL);
    }
    hrtimer_forward_now(hrtimer, next_interval(timer));
    return HRTIMER_RESTART;
}

static int attach_timers(void)
{
    EACH_SITE_OF(live, PT_FAMILY_TIMER) {
        struct timer *timer = pt_reserve(1, sizeof(*timer));

        if (!timer)
            return -ENOMEM;
        hrtimer_setup(&timer->hrtimer, on_expiry, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
        timer->live = live;
        live->provider = timer;
    }
    return 0;
}

static void detach_timers(void)
{
    EACH_SITE_OF(live, PT_FAMILY_TIMER) {
        struct timer *timer = live->provider;

        if (timer)
            hrtimer_cancel(&timer->hrtimer);
    }
}

static void refresh_timers(void)
{
    EACH_SITE_OF(live, PT_FAMILY_TIMER) {
        struct timer *timer = live->provider;
        bool wanted = pt_site_enabled(live->site);

        if (wanted && !timer->started)
            hrtimer_start(&timer->hrtimer, next_interval(timer), HRTIMER_MODE_REL_HARD);
        else if (!wanted && timer->started)
            hrtimer_cancel(&timer->hrtimer);
        timer->started = wanted;
    }
}

static bool timers_are_due(void)
{
    return atomic_read(&any_timer_due);
}

static void serve_timers(void)
{
    if (!atomic_xchg(&any_timer_due, 0))
        return;
    EACH_SITE_OF(live, PT_FAMILY_TIMER) {
        struct timer *timer = live->provider;

        if (atomic_xchg(&timer->due, 0))
            pt_run_in_process(live, NULL);
    }
}

const struct pt_provider pt_timer_provider = {.attach = attach_timers,
                                              .detach = detach_timers,
                                              .refresh = refresh_timers,
                                              .is_due = timers_are_due,
                                              .serve = serve_timers};
