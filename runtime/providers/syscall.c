// SPDX-License-Identifier: GPL-2.0-only
/*
 * System calls, through the two tracepoints that all of them pass. A call whose return is wanted keeps what
 * it needs in a slot, which only its own task touches from the claim to the release. A return that finds no
 * slot is of a call that began before the run, or is a new task's first, and fires nothing.
 */
#include "compat/tracepoint.h"
#include "kernel/calibrate.h"
#include "kernel/call.h"
#include "kernel/hooks.h"
#include "kernel/task_slots.h"
#include "library/compat_syscalls.h"
#include "providers/provider.h"

#include <asm/syscall.h>
#include <linux/compat.h>
#include <trace/events/sched.h>
#include <trace/events/syscalls.h>

struct slot {
    s64 arguments[PT_MAX_TRACEPOINT_ARGUMENTS];
    struct pt_pair pair; /* last: its data follows */
};

static struct pt_live_site *sites_by_number[PT_SYSCALL_LIMIT];
static struct pt_live_site *compat_sites[PT_COMPAT_INDEX_COUNT];
static struct pt_task_slots open_calls;

static struct pt_live_site *compat_site(u64 number)
{
    return compat_sites[pt_compat_index(number)];
}

static noinline void widen_arguments(s64 number, s64 *arguments)
{
    const u64 own = number - PT_SYSCALL_COMPAT_BASE;

    pt_syscall_widen_arguments(own, &pt_syscalls[compat_site(own)->site->syscall], arguments);
}

static void read_arguments(struct pt_hit *hit, struct pt_regs *registers, s64 number, s64 *arguments)
{
    syscall_get_arguments(current, registers, (unsigned long *)arguments);
    if (unlikely(number >= PT_SYSCALL_COMPAT_BASE))
        widen_arguments(number, arguments);
    arguments[PT_SYSCALL_RESULT] = 0;
    arguments[PT_SYSCALL_NUMBER] = number;
    hit->cpu->worker.context.arguments = arguments;
}

static void follow_call(struct pt_hit *hit, struct pt_live_site *live, struct pt_regs *registers, s64 number)
{
    struct slot *slot = pt_task_slot_find(&open_calls, current) ?: pt_task_slot_claim(&open_calls, current);
    s64 arguments[PT_MAX_TRACEPOINT_ARGUMENTS];

    read_arguments(hit, registers, number, slot ? slot->arguments : arguments);
    if (unlikely(!slot))
        pt_call_miss(hit->cpu, live, registers, PT_LOSS_MISSED_RETURNS);
    else if (!pt_call_enter(hit->cpu, live, registers, &slot->pair))
        pt_task_slot_release(&open_calls, slot);
}

static noinline void enter_syscall(struct pt_live_site *live, struct pt_regs *registers, s64 number)
{
    s64 arguments[PT_MAX_TRACEPOINT_ARGUMENTS] = {0};
    struct pt_hit hit;

    if (!pt_hit_begin(&hit)) {
        pt_hit_count_reentry(live);
        return;
    }
    hit.cpu->preempt = 0;
    pt_hit_advance(hit.cpu, &hit.cpu->traps.syscall_entry);
    if (pt_site_needs_return(live)) {
        follow_call(&hit, live, registers, number);
    } else {
        read_arguments(&hit, registers, number, arguments);
        pt_hit_run(hit.cpu, live, &live->in, registers);
    }
    pt_hit_end(&hit);
}

static bool is_named(const struct pt_live_site *live)
{
    return live && live != sites_by_number[PT_SYSCALL_COMPAT];
}

/* An operation goes by its own name, unless the script has named only the call that carries it. */
static noinline void enter_compat_syscall(struct pt_regs *registers, u32 id)
{
    const u64 carried = pt_carried_call(id, registers);
    const u64 number = is_named(compat_site(id)) && !is_named(compat_site(carried)) ? id : carried;

    if (compat_site(number))
        enter_syscall(compat_site(number), registers, PT_SYSCALL_COMPAT_BASE + number);
}

static void on_syscall_enter(void *data, struct pt_regs *registers, long id)
{
    /* The kernel looks at only 32 bits of the number. */
    const u32 number = id;
    struct pt_live_site *live = sites_by_number[min_t(u32, number, PT_SYSCALL_UNKNOWN)];

    if (unlikely(in_compat_syscall()))
        enter_compat_syscall(registers, number);
    else if (live)
        enter_syscall(live, registers, number);
}

/* An address may be above 2 GB. */
static s64 widen_result(u32 result)
{
    return result >= (u32)-MAX_ERRNO ? (s64)(s32)result : (s64)result;
}

static noinline void on_syscall_return(void *data, struct pt_regs *registers, long result)
{
    struct slot *slot;
    struct pt_hit hit;

    if (!pt_hit_begin(&hit))
        return;
    slot = pt_task_slot_find(&open_calls, current);
    if (slot) {
        bool is_compat = slot->arguments[PT_SYSCALL_NUMBER] >= PT_SYSCALL_COMPAT_BASE;

        slot->arguments[PT_SYSCALL_RESULT] = unlikely(is_compat) ? widen_result(result) : result;
        hit.cpu->worker.context.arguments = slot->arguments;
        pt_call_return(hit.cpu, &hit.cpu->traps.syscall_return, registers, &slot->pair);
        pt_task_slot_release(&open_calls, slot);
    } else {
        pt_hit_advance(hit.cpu, &hit.cpu->traps.syscall_return);
    }
    pt_hit_end(&hit);
}

/* It runs in the task that is ending, which may be inside a call. */
static void on_task_exit(void *data, PT_EXIT_PARAMETERS)
{
    struct slot *slot = pt_task_slot_find(&open_calls, current);

    if (slot)
        pt_task_slot_release(&open_calls, slot);
}

/* The entry comes last, so that no slot is claimed and never released. */
static struct pt_hook syscall_hooks[] = {
    {.name = "sched_process_exit", .callback = on_task_exit},
    {.name = "sys_exit", .callback = on_syscall_return},
    {.name = "sys_enter", .callback = on_syscall_enter},
};

static void ignore_return(struct pt_context *c)
{
}

static const struct pt_handler dummy_handler = {.run = ignore_return};
static const struct pt_step dummy_step = {.handler = &dummy_handler};
static const struct pt_site dummy_site = {.return_steps = &dummy_step, .return_step_count = 1};
static struct pt_live_site dummy;

/* A call with nothing between its two hits. The kernel's way to and from the callbacks cannot be calibrated.
 */
static noinline void make_dummy_syscall(void)
{
    static struct pt_regs registers;

    enter_syscall(&dummy, &registers, 0);
    on_syscall_return(NULL, &registers, 0);
}

static noinline void do_nothing(void)
{
    barrier();
}

static bool measure_syscall(struct pt_cpu *cpu, const void *unused, struct pt_calibration_report *reports)
{
    static struct pt_estimate empty, probed;
    struct pt_traps *traps = &cpu->traps;

    if (!pt_estimate(&(struct pt_trial){.body = do_nothing, .irq_state = PT_IRQS_ON}, &empty) ||
        !pt_estimate(&(struct pt_trial){.body = make_dummy_syscall, .irq_state = PT_IRQS_ON, .steps = 3},
                     &probed))
        return false;
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        const s64 inner = probed.steps[1][i], outer = probed.total[i] - empty.total[i];

        traps->syscall_entry.columns[i] = traps->syscall_return.columns[i] =
            (struct pt_trap_column){inner / 2, inner - inner / 2};
        reports[i] = (struct pt_calibration_report){inner, outer, probed.spreads[i]};
    }
    return traps->syscall_entry.is_known = traps->syscall_return.is_known = true;
}

/* The site for unknown calls, if there is one, takes each number that no row has. */
static void index_sites(void)
{
    struct pt_live_site *unknown = NULL;

    EACH_SITE_OF(live, PT_FAMILY_SYSCALL)
        if (pt_syscalls[live->site->syscall].number == PT_SYSCALL_UNKNOWN)
            unknown = live;
    for (u32 number = 0; number < PT_SYSCALL_LIMIT; number++)
        sites_by_number[number] = unknown;
    for (u32 row = 0; row < pt_syscall_count; row++)
        if (pt_syscalls[row].number != PT_SYSCALL_NONE)
            sites_by_number[pt_syscalls[row].number] = NULL;
    EACH_SITE_OF(live, PT_FAMILY_SYSCALL)
        if (pt_syscalls[live->site->syscall].number != PT_SYSCALL_NONE)
            sites_by_number[pt_syscalls[live->site->syscall].number] = live;
}

/* syscall.compat takes each 32-bit call that no site of its own name does. */
static void index_compat_sites(void)
{
    for (u32 index = 0; index < PT_COMPAT_INDEX_COUNT; index++) {
        const char *name = pt_compat_syscall_name(pt_compat_number_at(index));

        compat_sites[index] = sites_by_number[PT_SYSCALL_COMPAT];
        EACH_SITE_OF(live, PT_FAMILY_SYSCALL)
            if (name && strcmp(pt_syscalls[live->site->syscall].name, name) == 0)
                compat_sites[index] = live;
    }
}

static int attach_syscalls(void)
{
    bool any = false;
    size_t pair_size = 0;
    int error;

    EACH_SITE_OF(live, PT_FAMILY_SYSCALL) {
        any = true;
        live->report.mechanisms = BIT(PT_SYSTEM_CALL);
        if (pt_site_needs_return(live))
            pair_size = max(pair_size, pt_pair_size(live));
    }
    /* Registration is untyped, and with kCFI a callback of another type is fatal. */
    check_trace_callback_type_sched_process_exit(on_task_exit);
    check_trace_callback_type_sys_enter(on_syscall_enter);
    check_trace_callback_type_sys_exit(on_syscall_return);
    if (!any)
        return 0;
    index_sites();
    index_compat_sites();
    pt_site_init_own(&dummy, &dummy_site);
    if (!pair_size && !pt_config.call_counters)
        return pt_hooks_attach(&syscall_hooks[ARRAY_SIZE(syscall_hooks) - 1], 1);
    error =
        pt_task_slots_create(&open_calls, offsetof(struct slot, pair) + max(pair_size, pt_pair_size(&dummy)));
    if (!error && pt_config.call_counters)
        pt_calibrate(measure_syscall, NULL, PT_SYSTEM_CALL);
    return error ?: pt_hooks_attach(syscall_hooks, ARRAY_SIZE(syscall_hooks));
}

static void detach_syscalls(void)
{
    pt_hooks_detach(syscall_hooks, ARRAY_SIZE(syscall_hooks));
}

const struct pt_provider pt_syscall_provider = {.attach = attach_syscalls, .detach = detach_syscalls};
