// SPDX-License-Identifier: GPL-2.0-only
/* timer.profile: every CPU, as often as the kernel's tick, with the registers of whatever was running. */
#include "providers/provider.h"

#include "compat/hrtimer.h"
#include "kernel/hit.h"

#include <linux/cpuhotplug.h>
#include <linux/jiffies.h>

#include <asm/irq_regs.h>

static DEFINE_PER_CPU(struct hrtimer, ticks);
static struct pt_live_site *first_site, *last_site;
static int tick_hotplug_state;

static enum hrtimer_restart on_tick(struct hrtimer *timer)
{
    for (struct pt_live_site *live = first_site; live <= last_site; live++)
        if (live->site->family == PT_FAMILY_TICK)
            pt_fire(live, get_irq_regs());
    hrtimer_forward_now(timer, TICK_NSEC);
    return HRTIMER_RESTART;
}

static int start_tick(unsigned int cpu)
{
    struct hrtimer *timer = per_cpu_ptr(&ticks, cpu);

    hrtimer_setup(timer, on_tick, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
    hrtimer_start(timer, TICK_NSEC, HRTIMER_MODE_REL_PINNED_HARD);
    return 0;
}

static int stop_tick(unsigned int cpu)
{
    hrtimer_cancel(per_cpu_ptr(&ticks, cpu));
    return 0;
}

static int attach_ticks(void)
{
    int state;

    EACH_SITE_OF(live, PT_FAMILY_TICK) {
        first_site = first_site ?: live;
        last_site = live;
    }
    if (!first_site)
        return 0;
    state = PT_FALLIBLE(cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "pmtap/tick:online", start_tick, stop_tick));
    tick_hotplug_state = max(state, 0);
    return min(state, 0);
}

static void detach_ticks(void)
{
    if (tick_hotplug_state)
        cpuhp_remove_state(tick_hotplug_state);
    tick_hotplug_state = 0;
}

const struct pt_provider pt_tick_provider = {.attach = attach_ticks, .detach = detach_ticks};
