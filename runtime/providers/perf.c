// SPDX-License-Identifier: GPL-2.0-only
/* perf.*.sample and .hz: a handler at each overflow of a counter, on every CPU. On x86 it runs in an NMI. */
#include "providers/provider.h"

#include "kernel/cpu_hotplug.h"
#include "kernel/events.h"
#include "kernel/hit.h"
#include "library/sample.h"
#include "providers/companion.h"

/* x86's general registers, as <asm/perf_regs.h> numbers them. Asked for, PEBS gives those of the event. */
#define PEBS_REGISTERS 0xff03ffULL

struct sampler_events {
    struct perf_event *of[PT_MAX_SAMPLERS];
    struct pt_companion companions[PT_MAX_SAMPLERS];
};

static DEFINE_PER_CPU(struct sampler_events, sampler_events);
static atomic64_t throttled_samples;

static void sampled_cpu_arrives(u32 cpu, bool at_start);
PT_DEFINE_CPU_HOTPLUG(sampled_cpus, sampled_cpu_arrives);

/* These have a bit for each sampler. They and the events change under sampled_cpus.lock. */
static u32 samplers_enabled, samplers_somewhere;
static int samplers_error;

static struct pt_live_site *sampler_site(u32 sampler)
{
    return &pt_sites[pt_config.samplers[sampler].site];
}

static void count_lost(u32 sampler, struct pt_lost_samples lost)
{
    if (lost.count)
        atomic64_add(lost.count, &throttled_samples);
    if (lost.is_lower_bound)
        sampler_site(sampler)->report.lost_more = true;
}

static void on_overflow(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *registers)
{
    /* An NMI may come on top of another sample. */
    const struct pt_sample sample = {event, data, registers}, *outer = raw_cpu_read(pt_current_sample);
    struct sampler_events *events = raw_cpu_ptr(&sampler_events);

    for (u32 i = 0; i < pt_config.sampler_count; i++)
        if (events->of[i] == event && (READ_ONCE(samplers_enabled) & BIT(i)))
            count_lost(i, pt_companion_follow(&events->companions[i], event));
    raw_cpu_write(pt_current_sample, &sample);
    pt_fire(event->overflow_handler_context, registers);
    raw_cpu_write(pt_current_sample, outer);
}

static struct perf_event_attr sampler_attributes(const struct pt_sampler_config *sampler,
                                                 const struct pt_encoding *encoding, u32 precise)
{
    struct perf_event_attr attr = pt_event_attributes(&sampler->counter, encoding);

    attr.sample_period = sampler->rate;
    attr.freq = sampler->is_frequency;
    /* Not PERF_SAMPLE_PERIOD, with which a software event fires every time, whatever its period. */
    attr.sample_type = PERF_SAMPLE_IP;
    attr.precise_ip = precise;
    /* Otherwise PEBS gathers many records, and hands only the last to the handler. */
    attr.wakeup_events = 1;
    /* A CPU whose latencies are wrong without a helper event refuses only when the source is asked for. */
    if (sampler->fields & (PT_SAMPLE_LATENCY | PT_SAMPLE_SOURCE))
        attr.sample_type |= PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC;
    if (sampler->fields & PT_SAMPLE_ADDRESS)
        attr.sample_type |= PERF_SAMPLE_ADDR;
    if (sampler->fields & PT_SAMPLE_BRANCHES) {
        attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
        /* The system call would fill in these levels; nothing does for a kernel counter. */
        attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY | (attr.exclude_user ? 0 : PERF_SAMPLE_BRANCH_USER) |
                                  (attr.exclude_kernel ? 0 : PERF_SAMPLE_BRANCH_KERNEL);
    }
    if (precise && IS_ENABLED(CONFIG_X86_64)) {
        attr.sample_type |= PERF_SAMPLE_REGS_INTR;
        attr.sample_regs_intr = PEBS_REGISTERS;
    }
    if (precise && (sampler->fields & PT_SAMPLE_STACK)) {
        attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
        attr.exclude_callchain_user = 1;
        attr.sample_max_stack = PT_MAX_STACK_DEPTH;
    }
    return attr;
}

static struct perf_event *try_sampler(u32 sampler, const struct pt_encoding *encoding, u32 cpu, u32 precise)
{
    struct perf_event_attr attr = sampler_attributes(&pt_config.samplers[sampler], encoding, precise);

    return pt_create_pinned_event(&attr, cpu, on_overflow, sampler_site(sampler));
}

static struct perf_event *open_sampler(u32 sampler, u32 cpu)
{
    struct pt_sampler_config *config = &pt_config.samplers[sampler];

    for (u32 precise = config->precise;; precise--) {
        struct perf_event *event = ERR_PTR(-ENOENT);

        /* The driver of one kind of core answers that for a CPU of another kind. */
        EACH_ENCODING(encoding, &config->counter)
            if (event == ERR_PTR(-ENOENT))
                event = try_sampler(sampler, encoding, cpu, precise);
        if (!IS_ERR(event))
            config->precise = precise;
        if (!IS_ERR(event) || precise <= config->least_precise)
            return event;
    }
}

static void refuse_sampler(u32 sampler, int error)
{
    if (samplers_error)
        return;
    samplers_error = error;
    pt_config.refusal = PT_REFUSED_SAMPLER;
    pt_config.refused_counter = sampler;
}

/*
 * The companion changes only while its sampler is off. QEMU forgets an Arm counter's pending interrupt when
 * another counter is programmed, and that sampler would never fire again.
 */
static void switch_sampler(u32 sampler, u32 cpu, bool wanted)
{
    struct perf_event *event = per_cpu(sampler_events, cpu).of[sampler],
                      *companion = per_cpu(sampler_events, cpu).companions[sampler].event;

    if (!event)
        return;
    perf_event_disable(event);
    if (companion)
        (wanted ? perf_event_enable : perf_event_disable)(companion);
    if (wanted)
        perf_event_enable(event);
}

/* The release interrupts the event's CPU, so no handler of it is running afterwards. */
static void close_samplers(u32 cpu)
{
    for (u32 i = 0; i < pt_config.sampler_count; i++) {
        struct perf_event *event = per_cpu(sampler_events, cpu).of[i];

        if (!event)
            continue;
        /* Another pinned user took its slot. */
        if (READ_ONCE(event->state) == PERF_EVENT_STATE_ERROR)
            sampler_site(i)->report.partial = true;
        /* The release may wait, and the periods of that time are no lost samples. */
        switch_sampler(i, cpu, false);
        per_cpu(sampler_events, cpu).of[i] = NULL;
        perf_event_release_kernel(event);
        count_lost(i, pt_companion_close(&per_cpu(sampler_events, cpu).companions[i]));
    }
}

static void sampled_cpu_arrives(u32 cpu, bool at_start)
{
    close_samplers(cpu);
    for (u32 i = 0; i < pt_config.sampler_count; i++) {
        struct perf_event *event = open_sampler(i, cpu);

        if (IS_ERR(event)) {
            sampler_site(i)->report.partial = true;
            /* ENOENT may only mean that this kind of core lacks the event. */
            if (at_start && PTR_ERR(event) != -ENOENT && cpu_online(cpu))
                refuse_sampler(i, PTR_ERR(event));
            continue;
        }
        per_cpu(sampler_events, cpu).of[i] = event;
        samplers_somewhere |= BIT(i);
    }
    /* Only now, so that they have been seen to fit together. */
    for (u32 i = 0; i < pt_config.sampler_count; i++) {
        struct sampler_events *events = per_cpu_ptr(&sampler_events, cpu);

        if (events->of[i])
            pt_companion_open(&events->companions[i], events->of[i]);
        switch_sampler(i, cpu, samplers_enabled & BIT(i));
    }
}

static bool samplers_are_valid(void)
{
    if (pt_config.sampler_count > PT_MAX_SAMPLERS)
        return false;
    for (u32 i = 0; i < pt_config.sampler_count; i++) {
        const struct pt_sampler_config *sampler = &pt_config.samplers[i];

        if (sampler->site >= pt_script.site_count || sampler_site(i)->site->family != PT_FAMILY_PERF ||
            sampler->precise > PT_MOST_PRECISE || (s64)sampler->rate <= 0 ||
            (sampler->is_frequency && sampler->rate > PT_MAX_SAMPLE_HZ))
            return false;
    }
    return true;
}

static int create_samplers(void)
{
    int error;

    if (!samplers_are_valid())
        return -EINVAL;
    if (!pt_config.sampler_count)
        return 0;
    samplers_enabled = samplers_somewhere = 0;
    samplers_error = 0;
    error = pt_cpu_hotplug_start(&sampled_cpus);
    if (error)
        return error;
    for (u32 i = 0; i < pt_config.sampler_count; i++)
        if (!(samplers_somewhere & BIT(i)))
            refuse_sampler(i, -ENOENT);
    return samplers_error;
}

static void destroy_samplers(void)
{
    u32 cpu;

    pt_cpu_hotplug_stop(&sampled_cpus);
    /* The configuration may have been refused as invalid. */
    if (!samplers_somewhere)
        return;
    for_each_possible_cpu(cpu)
        close_samplers(cpu);
    samplers_somewhere = 0;
}

static void refresh_samplers(void)
{
    u32 cpu;

    mutex_lock(&sampled_cpus.lock);
    for (u32 i = 0; i < pt_config.sampler_count; i++) {
        bool wanted = pt_site_enabled(sampler_site(i)->site);

        if (wanted == !!(samplers_enabled & BIT(i)))
            continue;
        WRITE_ONCE(samplers_enabled, samplers_enabled ^ BIT(i));
        for_each_online_cpu(cpu)
            switch_sampler(i, cpu, wanted);
    }
    mutex_unlock(&sampled_cpus.lock);
}

static void collect_throttled(void)
{
    WRITE_ONCE(pt_process_worker.losses[PT_LOSS_THROTTLED], atomic64_read(&throttled_samples));
}

/* Closing a sampler that is throttled adds to the loss. */
static void detach_samplers(void)
{
    destroy_samplers();
    collect_throttled();
}

const struct pt_provider pt_perf_provider = {.create = create_samplers,
                                             .destroy = destroy_samplers,
                                             .detach = detach_samplers,
                                             .refresh = refresh_samplers,
                                             .collect = collect_throttled};
