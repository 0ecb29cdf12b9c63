// SPDX-License-Identifier: GPL-2.0-only
/* Runs the subjects in the task that writes the name of a round to the parameter `run`. */
#include "subjects.h"

#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/version.h>
#include <linux/workqueue.h>

enum {
    FLOOD_WORK_US = 50,
    FLOOD_PAUSE_US = 100,
    LEAST_SAMPLED_TURNS = 2000,
};

static void run_short_calls(void)
{
    for (u32 i = 0; i < SHORT_CALLS; i++)
        selftest_short(SHORT_TURNS);
    for (u32 i = 0; i < PARENT_CALLS; i++) {
        selftest_parent();
        selftest_parent_twin();
        cond_resched();
    }
}

static enum hrtimer_restart on_flood(struct hrtimer *timer)
{
    udelay(FLOOD_WORK_US);
    hrtimer_set_expires(timer, ktime_add_us(ktime_get(), FLOOD_PAUSE_US));
    return HRTIMER_RESTART;
}

static void run_interrupted_calls(void)
{
    static struct hrtimer flood;

    /* A kernel that has hrtimer_setup() may be older, but has lost the other only since then. */
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 15, 0)
    hrtimer_setup(&flood, on_flood, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
#else
    hrtimer_init(&flood, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
    flood.function = on_flood;
#endif
    for (u32 i = 0; i < LONG_CALLS; i++) {
        selftest_interrupted_twin(LONG_TURNS);
        hrtimer_start(&flood, FLOOD_PAUSE_US * NSEC_PER_USEC, HRTIMER_MODE_REL_PINNED_HARD);
        selftest_interrupted(LONG_TURNS);
        hrtimer_cancel(&flood);
        cond_resched();
    }
}

static void rival(struct work_struct *unused)
{
    selftest_warm(LONG_TURNS);
}

static DECLARE_DELAYED_WORK(rival_work, rival);

/* Another task works on the same CPU meanwhile. */
static void run_sleeping_calls(void)
{
    for (u32 i = 0; i < LONG_CALLS; i++) {
        schedule_delayed_work_on(raw_smp_processor_id(), &rival_work, msecs_to_jiffies(SLEEP_MS / 2));
        selftest_sleeper(LONG_TURNS);
        flush_delayed_work(&rival_work);
    }
}

static void run_calls(void)
{
    run_short_calls();
    run_interrupted_calls();
    run_sleeping_calls();
}

/* The turns vary, so that they keep step with no sampler. */
static SUBJECT void selftest_spread(void)
{
    const ktime_t end = ktime_add_ms(ktime_get(), SAMPLED_MS);

    for (u32 seed = 1; ktime_before(ktime_get(), end); seed = seed * 1664525 + 1013904223) {
        const unsigned long turns = LEAST_SAMPLED_TURNS + (seed >> 20);

        selftest_hot(turns * HOT_PERCENT / (100 - HOT_PERCENT));
        selftest_warm(turns);
        cond_resched();
    }
}

static void run_loads(void)
{
    const ktime_t end = ktime_add_ms(ktime_get(), SAMPLED_MS);

    while (ktime_before(ktime_get(), end)) {
        selftest_loader();
        cond_resched();
    }
}

static const struct {
    const char *name;
    void (*run)(void);
} rounds[] = {
    {"calls", run_calls},
    {"sleeps", run_sleeping_calls},
    {"samples", selftest_spread},
    {"loads", run_loads},
};

static int run_round(const char *name, const struct kernel_param *unused)
{
    for (size_t i = 0; i < ARRAY_SIZE(rounds); i++) {
        if (sysfs_streq(name, rounds[i].name)) {
            /* Beside the flood and the rival, and on one kind of core. */
            const int error = set_cpus_allowed_ptr(current, cpumask_of(raw_smp_processor_id()));

            if (!error)
                rounds[i].run();
            return error;
        }
    }
    return -EINVAL;
}

static const struct kernel_param_ops run_operations = {.set = run_round};
module_param_cb(run, &run_operations, NULL, 0200);

MODULE_DESCRIPTION("Functions of known length, for pmtap selftest");
MODULE_LICENSE("GPL");
