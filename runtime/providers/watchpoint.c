// SPDX-License-Identifier: GPL-2.0-only
/* kernel.data: a hardware watchpoint on every CPU. It fires just after the access. */
#include "providers/provider.h"

#include "kernel/hit.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

/* arm64 stops before the access, and steps over it only for perf's own handler. The translator refuses it. */
#ifdef CONFIG_X86_64

static struct perf_event *__percpu *watchpoints[HBP_NUM];
static unsigned int watchpoint_count;

static void on_access(struct perf_event *event, struct perf_sample_data *sample, struct pt_regs *registers)
{
    pt_fire_uncalibrated(event->overflow_handler_context, registers, NULL);
}

static int watch_site(struct pt_live_site *live)
{
    const struct pt_watchpoint_site *site = &live->site->watchpoint;
    struct perf_event *__percpu *events;
    struct perf_event_attr attributes;

    if (watchpoint_count == ARRAY_SIZE(watchpoints))
        return -ENOSPC;
    hw_breakpoint_init(&attributes);
    attributes.bp_addr = site->is_anchored ? pt_kernel_address(site->address) : site->address;
    attributes.bp_len = site->length;
    attributes.bp_type = site->sees_reads ? HW_BREAKPOINT_RW : HW_BREAKPOINT_W;
    events = register_wide_hw_breakpoint(&attributes, on_access, live);
    if (IS_ERR((void *)(__force unsigned long)events))
        return PTR_ERR((void *)(__force unsigned long)events);
    watchpoints[watchpoint_count++] = events;
    return 0;
}

static int attach_watchpoints(void)
{
    EACH_SITE_OF(live, PT_FAMILY_WATCHPOINT) {
        const int error = PT_FALLIBLE(watch_site(live));

        live->report.refusal = -error;
        if (error && (!live->report.optional || error == -ENOMEM))
            return error;
    }
    return 0;
}

static void detach_watchpoints(void)
{
    while (watchpoint_count)
        unregister_wide_hw_breakpoint(watchpoints[--watchpoint_count]);
}

const struct pt_provider pt_watchpoint_provider = {.attach = attach_watchpoints,
                                                   .detach = detach_watchpoints};

#else

const struct pt_provider pt_watchpoint_provider = {};

#endif
