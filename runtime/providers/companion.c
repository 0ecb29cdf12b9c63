// SPDX-License-Identifier: GPL-2.0-only
#include "providers/companion.h"

#include "kernel/session.h"

/* What perf leaves in hw.interrupts while it holds an event stopped. */
#define THROTTLED_MARK (~0ULL)

void pt_companion_open(struct pt_companion *companion, const struct perf_event *sampler)
{
    const struct perf_event_attr *like = &sampler->attr;
    struct perf_event_attr attr = {
        .size = sizeof(attr),
        .type = like->type,
        .config = like->config,
        .config1 = like->config1,
        .config2 = like->config2,
        .exclude_user = like->exclude_user,
        .exclude_kernel = like->exclude_kernel,
        .exclude_hv = like->exclude_hv,
        .exclude_guest = like->exclude_guest,
    };
    struct perf_event *event = perf_event_create_kernel_counter(&attr, sampler->cpu, NULL, NULL, NULL);

    companion->paces = (pt_config.flags & PT_ON_EMULATOR) && strstarts(sampler->pmu->name ?: "", "armv");
    WRITE_ONCE(companion->event, IS_ERR(event) ? NULL : event);
}

static bool is_counting(const struct perf_event *event)
{
    return event && READ_ONCE(event->oncpu) == raw_smp_processor_id() &&
           !(event->hw.state & PERF_HES_STOPPED);
}

/*
 * QEMU looks at an Arm event counter one event before it overflows, and then not until the next exception or
 * return from one. Every sample would land on the way into or out of the kernel. So the companion is made to
 * overflow one event after the sampler, and QEMU finds the sampler's overflow on time as it looks at that.
 * The driver has stopped all counters during the handler, so the two go on together.
 */
static void pace_sampler(struct perf_event *event, const struct perf_event *sampler)
{
    event->pmu->stop(event, PERF_EF_UPDATE);
    local64_set(&event->hw.period_left, local64_read(&sampler->hw.period_left) + 1);
    event->pmu->start(event, PERF_EF_RELOAD);
}

static struct pt_lost_samples end_throttling(struct pt_companion *companion, bool has_end, u64 end)
{
    companion->is_throttled = false;
    if (!companion->has_start || !has_end)
        return (struct pt_lost_samples){1, true};
    return (struct pt_lost_samples){DIV_ROUND_CLOSEST(end - companion->start, companion->period)};
}

struct pt_lost_samples pt_companion_follow(struct pt_companion *companion, const struct perf_event *sampler)
{
    struct perf_event *event = READ_ONCE(companion->event);
    const bool counts = is_counting(event), is_throttled = sampler->hw.interrupts == THROTTLED_MARK;
    struct pt_lost_samples lost = {0};
    u64 count = 0;

    if (counts && (is_throttled || companion->is_throttled)) {
        event->pmu->read(event);
        count = local64_read(&event->count);
    }
    if (companion->is_throttled) {
        lost = end_throttling(companion, counts, count);
        /* The last period ended in this sample. */
        lost.count -= lost.count && !lost.is_lower_bound;
    }
    if (is_throttled) {
        companion->is_throttled = true;
        companion->has_start = counts;
        companion->start = count;
        companion->period = max(sampler->hw.sample_period, 1ULL);
    } else if (counts && companion->paces) {
        pace_sampler(event, sampler);
    }
    return lost;
}

struct pt_lost_samples pt_companion_close(struct pt_companion *companion)
{
    struct pt_lost_samples lost = {0};
    u64 enabled = 0, running = 0;
    const u64 count = companion->event ? perf_event_read_value(companion->event, &enabled, &running) : 0;

    if (companion->is_throttled)
        lost = end_throttling(companion, companion->event, count);
    /* It shared its counter with other events. */
    lost.is_lower_bound |= companion->period && running != enabled;
    if (companion->event)
        perf_event_release_kernel(companion->event);
    *companion = (struct pt_companion){0};
    return lost;
}
