// SPDX-License-Identifier: GPL-2.0-only
/*
 * System calls, through the two tracepoints that all of them pass. A call whose return is wanted keeps what
 * it needs in a slot, which only its own task touches from the claim to the release. A return that finds no
 * slot is of a call that began before the run, or is a new task's first, and fires nothing.
 */
#include "compat/tracepoint.h"
#include "kernel/calibrate.h"
#include "kernel/hit.h"
#include "kernel/hooks.h"
#include "kernel/task_slots.h"
#include "library/syscalls.h"
#include "providers/provider.h"

#include <asm/syscall.h>
#include <linux/compat.h>
#include <trace/events/sched.h>
#include <trace/events/syscalls.h>

struct slot {
    struct pt_live_site *live;
    s64 arguments[PT_MAX_TRACEPOINT_ARGUMENTS];
    struct pt_pair pair; /* last: its data follows */
};

static struct pt_live_site *sites_by_number[PT_SYSCALL_LIMIT];
static struct pt_task_slots slots;

static void read_arguments(struct pt_hit *hit, struct pt_regs *registers, s64 number, s64 *arguments)
{
    syscall_get_arguments(current, registers, (unsigned long *)arguments);
    for (u32 i = 0; number >= PT_SYSCALL_COMPAT_BASE && i < PT_SYSCALL_ARGUMENTS; i++)
        arguments[i] = (u32)arguments[i];
    arguments[PT_SYSCALL_RESULT] = 0;
    arguments[PT_SYSCALL_NUMBER] = number;
    hit->cpu->worker.context.arguments = arguments;
}

static void follow_call(struct pt_hit *hit, struct pt_live_site *live, struct pt_regs *registers, s64 number)
{
    struct slot *slot = pt_task_slot_find(&slots, current) ?: pt_task_slot_claim(&slots, current);

    if (unlikely(!slot)) {
        if (READ_ONCE(*live->armed))
            atomic64_inc(&live->missed_returns);
        return;
    }
    slot->live = live;
    slot->pair = (struct pt_pair){.mechanism = PT_SYSTEM_CALL, .trap = PT_TRAP_PAIR};
    read_arguments(hit, registers, number, slot->arguments);
    if (!pt_hit_entry(hit->cpu, live, registers, 0, &slot->pair))
        pt_task_slot_release(&slots, slot);
}

static noinline void enter_syscall(struct pt_live_site *live, struct pt_regs *registers, s64 number)
{
    s64 arguments[PT_MAX_TRACEPOINT_ARGUMENTS] = {0};
    struct pt_hit hit;

    if (!pt_hit_begin(&hit)) {
        pt_hit_count_reentry(live);
        return;
    }
    if (pt_site_needs_return(live)) {
        follow_call(&hit, live, registers, number);
    } else {
        read_arguments(&hit, registers, number, arguments);
        pt_hit_single(hit.cpu, live, registers, 0, NULL);
    }
    pt_hit_end(&hit);
}

static void on_syscall_enter(void *data, struct pt_regs *registers, long id)
{
    /* The kernel looks at only 32 bits of the number. */
    const u32 number = id;
    const bool is_compat = in_compat_syscall();
    struct pt_live_site *live =
        sites_by_number[is_compat ? PT_SYSCALL_COMPAT : min_t(u32, number, PT_SYSCALL_UNKNOWN)];

    if (live)
        enter_syscall(live, registers, is_compat ? PT_SYSCALL_COMPAT_BASE + number : number);
}

static noinline void on_syscall_return(void *data, struct pt_regs *registers, long result)
{
    struct slot *slot;
    struct pt_hit hit;

    if (!pt_hit_begin(&hit))
        return;
    slot = pt_task_slot_find(&slots, current);
    if (slot) {
        bool is_compat = slot->arguments[PT_SYSCALL_NUMBER] >= PT_SYSCALL_COMPAT_BASE;

        slot->arguments[PT_SYSCALL_RESULT] = is_compat ? (s32)result : result;
        hit.cpu->worker.context.arguments = slot->arguments;
        pt_hit_return(hit.cpu, slot->live, registers, &slot->pair);
        pt_task_slot_release(&slots, slot);
    }
    pt_hit_end(&hit);
}

/* It runs in the task that is ending, which may be inside a call. */
static void on_task_exit(void *data, PT_EXIT_PARAMETERS)
{
    struct slot *slot = pt_task_slot_find(&slots, current);

    if (slot)
        pt_task_slot_release(&slots, slot);
}

/* The entry comes last, so that no slot is claimed and never released. */
static struct pt_hook syscall_hooks[] = {
    {.name = "sched_process_exit", .callback = on_task_exit},
    {.name = "sys_exit", .callback = on_syscall_return},
    {.name = "sys_enter", .callback = on_syscall_enter},
};

static struct pt_cost rehearsed_cost;

static void keep_cost(struct pt_context *c)
{
    if (pt_worker_of(c)->cost)
        rehearsed_cost = *pt_worker_of(c)->cost;
}

static const struct pt_handler rehearsal_handler = {.run = keep_cost, .flags = PT_USES_COST};
static const struct pt_step rehearsal_step = {.handler = &rehearsal_handler};
static const struct pt_site rehearsal_site = {.return_steps = &rehearsal_step, .return_step_count = 1};
static struct pt_live_site rehearsal;

/* A call with nothing between its two hits. The kernel's way to and from the callbacks cannot be rehearsed.
 */
static noinline void rehearse_syscall(void)
{
    static struct pt_regs registers;

    enter_syscall(&rehearsal, &registers, 0);
    on_syscall_return(NULL, &registers, 0);
}

static noinline void do_nothing(void)
{
    barrier();
}

static void measure_syscall(struct pt_cpu *cpu, u32 mechanism, struct pt_calibration_report *reports)
{
    static struct pt_estimate empty, around, inside, lone;
    struct pt_trap_cost *trap = &cpu->traps[mechanism][PT_TRAP_PAIR];

    pt_estimate(&(struct pt_trial){.body = do_nothing}, &empty);
    pt_estimate(&(struct pt_trial){.body = rehearse_syscall}, &around);
    pt_estimate(&(struct pt_trial){.body = rehearse_syscall, .source = &rehearsed_cost}, &inside);
    pt_estimate(&(struct pt_trial){.body = rehearse_syscall, .source = &rehearsed_cost, .is_lone = true},
                &lone);
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        cpu->traps[mechanism][PT_TRAP_LONE].inner[i] = max(lone.values[i], 0LL);
        trap->inner[i] = inside.values[i];
        trap->outer[i] = around.values[i] - empty.values[i];
        reports[i] = (struct pt_calibration_report){trap->inner[i], trap->outer[i], inside.spreads[i],
                                                    cpu->traps[mechanism][PT_TRAP_LONE].inner[i]};
    }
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

static int attach_syscalls(void)
{
    static const struct pt_calibrator calibrator = {.measure = measure_syscall, .copy = pt_copy_traps};
    bool any = false, any_cost = false;
    size_t pair_size = 0;
    int error;

    EACH_SITE_OF(live, PT_FAMILY_SYSCALL) {
        any = true;
        any_cost |= live->measures || live->always_opens;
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
    pt_site_init_own(&rehearsal, &rehearsal_site);
    if (!pair_size)
        return pt_hooks_attach(&syscall_hooks[ARRAY_SIZE(syscall_hooks) - 1], 1);
    error =
        pt_task_slots_create(&slots, offsetof(struct slot, pair) + max(pair_size, pt_pair_size(&rehearsal)));
    if (!error && any_cost && pt_config.call_counters)
        pt_calibrate(&calibrator, PT_SYSTEM_CALL);
    return error ?: pt_hooks_attach(syscall_hooks, ARRAY_SIZE(syscall_hooks));
}

static void detach_syscalls(void)
{
    pt_hooks_detach(syscall_hooks, ARRAY_SIZE(syscall_hooks));
}

const struct pt_provider pt_syscall_provider = {.attach = attach_syscalls, .detach = detach_syscalls};
