// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/events.h"

#include "arch/arch.h"
#include "arch/interrupts.h"
#include "kernel/calibrate.h"
#include "kernel/counters.h"
#include "kernel/cpu_hotplug.h"
#include "kernel/memory.h"

#include <linux/ktime.h>
#include <linux/smp.h>

enum {
    CHECK_LOOPS = 20000,
    CHECK_TRIES = 5,
};

static struct perf_event **package_events[PT_MAX_EVENTS]; /* one for each of its encodings */
static u64 totals[PT_MAX_EVENTS];
static struct perf_event stopped_event = {.hw.state = PERF_HES_STOPPED};

static void cpu_arrives(u32 number, bool at_start);
PT_DEFINE_CPU_HOTPLUG(counted_cpus, cpu_arrives);

/* These, and each CPU's events, change under counted_cpus.lock. */
static u32 counted_somewhere, lacking_somewhere;
static u32 hooked_everywhere, hooked_somewhere;
static int first_error;

static u64 read_from_anywhere(struct perf_event *event)
{
    u64 enabled, running;

    return event ? perf_event_read_value(event, &enabled, &running) : 0;
}

static u64 machine_total(u32 counter)
{
    u64 total = 0;
    u32 number;

    if (pt_clock_counters & BIT(counter)) {
        bool each_cpu = pt_config.counters[counter].kind == PT_EVENT_CPU_NS;

        return (ktime_get_mono_fast_ns() - pt_counters_start_ns) * (each_cpu ? num_online_cpus() : 1);
    }
    for (u32 i = 0; package_events[counter] && i < pt_config.counters[counter].encoding_count; i++)
        total += read_from_anywhere(package_events[counter][i]);
    for_each_possible_cpu(number) {
        struct pt_cpu *cpu = per_cpu(pt_cpus, number);

        total += cpu->bases[counter] + read_from_anywhere(cpu->events[counter]);
    }
    return total;
}

void pt_counters_take_totals(void)
{
    mutex_lock(&counted_cpus.lock);
    for (u32 i = 0; i < pt_config.counter_count; i++)
        totals[i] = machine_total(i);
    mutex_unlock(&counted_cpus.lock);
}

pt_s64 pt_total(struct pt_context *c, pt_u32 event)
{
    return (s64)totals[pt_config.script_events[event]];
}

void pt_counters_report(struct pt_status *status)
{
    u32 number;

    status->partial_counters = lacking_somewhere;
    for_each_possible_cpu(number) {
        status->met_untraced_interrupt |= per_cpu(pt_cpus, number)->met_untraced_interrupt;
        status->deferral_in_short_call |= per_cpu(pt_cpus, number)->account.deferral_in_short_call;
    }
    mutex_lock(&counted_cpus.lock);
    status->direct_counters = counted_somewhere & ~hooked_everywhere;
    status->hooked_counters = hooked_somewhere;
    for (u32 i = 0; i < pt_config.counter_count; i++) {
        if (pt_config.counters[i].kind <= PT_EVENT_PACKAGE && !totals[i])
            status->silent_counters |= BIT(i);
        for_each_online_cpu(number) {
            struct perf_event *event = per_cpu(pt_cpus, number)->events[i];

            if (event && READ_ONCE(event->state) != PERF_EVENT_STATE_ACTIVE)
                status->partial_counters |= BIT(i);
        }
    }
    mutex_unlock(&counted_cpus.lock);
}

static int refuse(u32 counter, enum pt_refusal refusal, int error)
{
    if (!first_error) {
        first_error = error;
        pt_config.refusal = refusal;
        pt_config.refused_counter = counter;
    }
    return error;
}

struct perf_event *pt_create_pinned_event(struct perf_event_attr *attr, u32 cpu,
                                          perf_overflow_handler_t handler, void *context)
{
    struct perf_event *event = perf_event_create_kernel_counter(attr, cpu, NULL, handler, context);

    /* Some PMUs demand exclude_guest, and others, such as IBS, refuse every exclusion. */
    if (event == ERR_PTR(-EINVAL) || event == ERR_PTR(-EOPNOTSUPP)) {
        attr->exclude_guest = 0;
        event = perf_event_create_kernel_counter(attr, cpu, NULL, handler, context);
    }
    /* A pinned event that finds no slot is created all the same. */
    if (!IS_ERR(event) && READ_ONCE(event->state) != PERF_EVENT_STATE_ACTIVE) {
        perf_event_release_kernel(event);
        return ERR_PTR(-ENOSPC);
    }
    return event;
}

struct perf_event_attr pt_event_attributes(const struct pt_counter_config *config,
                                           const struct pt_encoding *encoding)
{
    return (struct perf_event_attr){
        .size = sizeof(struct perf_event_attr),
        .type = encoding->type,
        .config = encoding->config,
        .config1 = encoding->config1,
        .config2 = encoding->config2,
        /* A multiplexed counter would stand still during some calls. */
        .pinned = 1,
        .exclude_user = !!(config->exclude & PT_EXCLUDE_USER),
        .exclude_kernel = !!(config->exclude & PT_EXCLUDE_KERNEL),
        .exclude_hv = !!(config->exclude & PT_EXCLUDE_HYPERVISOR),
        .exclude_guest = 1,
    };
}

static struct perf_event *create_event(u32 counter, const struct pt_encoding *encoding, u32 cpu)
{
    struct perf_event_attr attr = pt_event_attributes(&pt_config.counters[counter], encoding);

    return pt_session_fails_here() ? ERR_PTR(-ENOMEM) : pt_create_pinned_event(&attr, cpu, NULL, NULL);
}

/* The driver of one kind of core answers ENOENT for a CPU of another kind. */
static struct perf_event *create_core_event(u32 counter, u32 cpu)
{
    struct perf_event *event = ERR_PTR(-ENOENT);

    EACH_ENCODING(encoding, &pt_config.counters[counter])
        if (event == ERR_PTR(-ENOENT))
            event = create_event(counter, encoding, cpu);
    return event;
}

static int refuse_event(u32 counter, const struct perf_event *failure)
{
    int error = PTR_ERR(failure);

    return refuse(counter, error == -ENOSPC ? PT_REFUSED_NO_SLOT : PT_REFUSED_COUNTER, error);
}

/* A hypervisor may offer cycles or instructions that count nothing, or nonsense. Context: interrupts off. */
static void check_on_known_loop(void *data)
{
    const struct pt_cpu *cpu = raw_cpu_read(pt_cpus);
    const u32 counter = *(const u32 *)data;
    const struct pt_counter_config *config = &pt_config.counters[counter];
    const struct pt_encoding *encoding = &pt_config.encodings[config->first_encoding];
    const u64 length = 2 * CHECK_LOOPS, event = (u32)encoding->config;
    const bool cycles = event == PERF_COUNT_HW_CPU_CYCLES;
    u64 least = U64_MAX;

    if (encoding->type != PERF_TYPE_HARDWARE || (config->exclude & PT_EXCLUDE_KERNEL) ||
        (!cycles && event != PERF_COUNT_HW_INSTRUCTIONS))
        return;
    for (u32 attempt = 0; attempt < CHECK_TRIES; attempt++) {
        u64 before = 0, after = 0;

        pt_event_read(cpu, counter, &before);
        pt_arch_known_loop(CHECK_LOOPS);
        pt_event_read(cpu, counter, &after);
        least = min(least, after - before);
    }
    if (cycles ? least >= length / 16 && least <= length * 256
               : least >= length && least <= length + length / 4)
        return;
    if (!first_error) {
        pt_config.seen = least;
        pt_config.expected = length;
    }
    refuse(counter, PT_REFUSED_IMPLAUSIBLE, -EDOM);
}

struct direct_check {
    struct perf_event *event;
    bool agrees;
};

/* The first read finds the counter as the driver set it, where too wide a mask shows. Context: interrupts
 * off. */
static void compare_with_hook(void *data)
{
    struct pt_cpu *cpu = raw_cpu_read(pt_cpus);
    struct direct_check *check = data;
    struct perf_event *event = check->event;
    /* Without the overflow interrupt, only the hook's own updates keep up with a counter that wraps. */
    const u64 mask =
        pt_event_is_counting_on(event, cpu) && !(event->pmu->capabilities & PERF_PMU_CAP_NO_INTERRUPT)
            ? pt_arch_counter_mask(event)
            : 0;
    u64 hooked = local64_read(&event->count);

    /* All of a CPU's counters have one width. */
    if (!mask || (cpu->counter_mask && cpu->counter_mask != mask))
        return;
    cpu->counter_mask = mask;
    for (u32 attempt = 0; attempt < CHECK_TRIES; attempt++) {
        const u64 before = hooked;
        u64 direct;
        const bool is_whole = pt_counter_read_directly(cpu, event, &direct);

        hooked = pt_event_read_through_hook(event);
        if (is_whole && direct - before > hooked - before)
            return;
    }
    check->agrees = true;
}

static void choose_way_to_read(struct pt_cpu *cpu, u32 counter, struct perf_event *event, bool at_start)
{
    struct direct_check check = {event};

    if (!(hooked_everywhere & BIT(counter)))
        smp_call_function_single(cpu->number, compare_with_hook, &check, true);
    if (check.agrees) {
        WRITE_ONCE(cpu->direct_counters, cpu->direct_counters | BIT(counter));
        return;
    }
    /* A CPU that has gone again says nothing of the others. */
    if (READ_ONCE(event->state) != PERF_EVENT_STATE_ACTIVE)
        return;
    hooked_somewhere |= BIT(counter);
    /* A CPU that comes later takes another's calibration, so all must read alike. */
    hooked_everywhere |= at_start ? BIT(counter) : 0;
}

/* Lets readings go on, once the CPU's events are in place. */
static void settle_way_to_read(struct pt_cpu *cpu)
{
    const u32 direct = cpu->direct_counters & ~hooked_everywhere;
    const bool is_pair = !cpu->reads_clock && cpu->event_columns == 3 && (direct & 3) == 3;
    const bool is_timed_pair = pt_config.slowest && pt_config.profile_counters == 2 &&
                               cpu->event_columns == 3 && (direct & 3) == 3 && cpu->clock_columns == BIT(2) &&
                               !cpu->reads_local_clock && !cpu->has_untraced_interrupts;
    bool is_calibrated = true;

    WRITE_ONCE(cpu->direct_counters, direct);
    for (u32 i = 0; i < ARRAY_SIZE(cpu->direct_pair); i++) {
        smp_store_release(&cpu->direct_pair[i], is_pair ? cpu->events[i] : &stopped_event);
        smp_store_release(&cpu->timed_pair[i], is_timed_pair ? cpu->events[i] : &stopped_event);
    }
    /* The hook takes longer than the direct read that was calibrated. */
    for (u32 i = 0; i < pt_config.call_counters; i++)
        if (cpu->events[i] && !((direct | hooked_everywhere) & BIT(i)))
            is_calibrated = false;
    if (!is_calibrated && cpu_online(cpu->number))
        pt_calibration_fails(PT_READING);
    smp_store_release(&cpu->is_calibrated, is_calibrated);
}

/* perf frees an event only after a grace period, so a handler may still be looking at it. */
static void retire_event(struct pt_cpu *cpu, u32 counter)
{
    struct perf_event *event = cpu->events[counter];

    if (!event)
        return;
    if (counter < ARRAY_SIZE(cpu->direct_pair)) {
        WRITE_ONCE(cpu->direct_pair[counter], &stopped_event);
        WRITE_ONCE(cpu->timed_pair[counter], &stopped_event);
    }
    WRITE_ONCE(cpu->events[counter], NULL);
    WRITE_ONCE(cpu->direct_counters, cpu->direct_counters & ~BIT(counter));
    cpu->bases[counter] += read_from_anywhere(event);
    perf_event_release_kernel(event);
}

static void cpu_arrives(u32 number, bool at_start)
{
    struct pt_cpu *cpu = per_cpu(pt_cpus, number);

    /* With only some of its events, a reading has another length. */
    WRITE_ONCE(cpu->is_calibrated, false);
    for (u32 i = 0; i < pt_config.counter_count; i++) {
        /* An attempt to take the CPU offline may have failed before it stopped the event. */
        if (pt_config.counters[i].kind != PT_EVENT_CORE ||
            (cpu->events[i] && READ_ONCE(cpu->events[i]->state) == PERF_EVENT_STATE_ACTIVE))
            continue;
        retire_event(cpu, i);
        struct perf_event *event = create_core_event(i, number);

        if (IS_ERR(event)) {
            lacking_somewhere |= BIT(i);
            /* ENOENT may only mean that this kind of core lacks the event. */
            if (at_start && PTR_ERR(event) != -ENOENT && cpu_online(number))
                refuse_event(i, event);
            continue;
        }
        choose_way_to_read(cpu, i, event, at_start);
        /* Pairs with the address dependency in pt_event_read. */
        smp_store_release(&cpu->events[i], event);
        counted_somewhere |= BIT(i);
        if (at_start)
            smp_call_function_single(number, check_on_known_loop, &i, true);
    }
    settle_way_to_read(cpu);
}

/* When a package's CPU goes offline, the PMU's driver moves these itself. */
static int create_package_events(u32 counter)
{
    const struct pt_counter_config *config = &pt_config.counters[counter];
    struct perf_event **next = package_events[counter] = pt_reserve(config->encoding_count, sizeof(*next));

    if (!next)
        return refuse(counter, PT_REFUSED_NOTHING, -ENOMEM);
    EACH_ENCODING(encoding, config) {
        struct perf_event *event = create_event(counter, encoding, encoding->cpu);

        if (IS_ERR(event))
            return refuse_event(counter, event);
        *next++ = event;
    }
    return 0;
}

/* A machine that has had none of them will have none, and is spared the check. */
static bool has_untraced_interrupts(void)
{
    u32 number;

    for_each_online_cpu(number)
        if (pt_arch_untraced_interrupts(number))
            return true;
    return false;
}

static void plan_readings(struct pt_cpu *cpu)
{
    cpu->reads_clock = cpu->has_untraced_interrupts = has_untraced_interrupts();
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        cpu->event_columns |= pt_config.counters[i].kind == PT_EVENT_CORE ? BIT(i) : 0;
        cpu->clock_columns |= pt_clock_counters & BIT(i);
        cpu->reads_clock |= pt_config.counters[i].kind > PT_EVENT_PACKAGE;
    }
    /* The scheduler's clock is quicker to read, and serves while no two CPUs' readings are compared. */
    cpu->reads_local_clock = !cpu->account.rules.keep_sleep;
    settle_way_to_read(cpu);
}

int pt_counters_create(void)
{
    u32 number;
    int error;

    counted_somewhere = lacking_somewhere = hooked_everywhere = hooked_somewhere = pt_clock_counters = 0;
    first_error = 0;
    pt_counters_start_ns = ktime_get_mono_fast_ns();
    for_each_possible_cpu(number)
        settle_way_to_read(per_cpu(pt_cpus, number));
    if (!pt_config.counter_count)
        return 0;

    error = pt_cpu_hotplug_start(&counted_cpus);
    if (error)
        return error;

    for (u32 i = 0; i < pt_config.counter_count && !first_error; i++) {
        enum pt_event_kind kind = pt_config.counters[i].kind;

        if (kind == PT_EVENT_CORE && !(counted_somewhere & BIT(i)))
            refuse(i, PT_REFUSED_COUNTER, -ENOENT);
        if (kind == PT_EVENT_PACKAGE)
            create_package_events(i);
        if (kind == PT_EVENT_CPU_NS || kind == PT_EVENT_WALL_NS)
            pt_clock_counters |= BIT(i);
    }
    mutex_lock(&counted_cpus.lock);
    for_each_possible_cpu(number)
        plan_readings(per_cpu(pt_cpus, number));
    mutex_unlock(&counted_cpus.lock);
    return first_error;
}

void pt_counters_destroy(void)
{
    u32 number;

    pt_cpu_hotplug_stop(&counted_cpus);
    for (u32 counter = 0; counter < PT_MAX_EVENTS; counter++) {
        for_each_possible_cpu(number)
            retire_event(per_cpu(pt_cpus, number), counter);
        for (u32 i = 0; package_events[counter] && i < pt_config.counters[counter].encoding_count; i++)
            if (package_events[counter][i])
                perf_event_release_kernel(package_events[counter][i]);
        package_events[counter] = NULL;
    }
}
