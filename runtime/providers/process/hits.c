// SPDX-License-Identifier: GPL-2.0-only
/* The way from a breakpoint to the sites' handlers. */
#include "providers/process/frames.h"
#include "providers/process/instructions.h"

#include <linux/delay.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>

#ifdef CONFIG_UPROBES

/* Many kernels clear every local, which would be a good part of pmtap's share of a hit. */
#if __has_attribute(uninitialized)
#define NOT_CLEARED __attribute__((uninitialized))
#else
#define NOT_CLEARED
#endif

struct pt_user_traps pt_user_traps = {.blank.is_known = true};
u32 pt_kernel_mode_counters;
static DEFINE_PER_CPU(u64, last_user_step);

/* Work that may sleep. A hit ends for it, and another takes over within the same trap. */
enum trap_work {
    NO_WORK,
    FIND_OWN_STACK,
    PROBE_RETURN_SITE,
    SLEEP_AS_SPECIMEN,
};

struct user_trap {
    struct pt_user_hit hit;
    enum trap_work work;
    bool is_own_stack, has_return_site;
    unsigned long return_site;
    const struct pt_process_probe *called;
    /* The task's accumulator before the work, which is no part of any call. */
    struct paused_account {
        u64 epoch, interrupts, switches;
        u32 turns, deferrals, missing;
        u64 net[PT_MAX_EVENTS], attributed[PT_MAX_EVENTS];
    } paused;
};

static noinline void pause_account(struct pt_user_hit *hit, struct paused_account *paused)
{
    const struct pt_accumulator *accumulator = &hit->cpu->account.top->accumulator;

    pt_user_hit_step(hit);
    paused->epoch = accumulator->depth ? accumulator->epoch : 0;
    paused->interrupts = accumulator->interrupts;
    paused->switches = accumulator->switches;
    paused->turns = accumulator->turns;
    paused->deferrals = accumulator->deferrals;
    paused->missing = accumulator->missing;
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        paused->net[i] = accumulator->columns[i].net;
        paused->attributed[i] = accumulator->columns[i].attributed;
    }
}

static noinline void resume_account(struct pt_user_hit *hit, const struct paused_account *paused)
{
    struct pt_cpu *cpu = hit->cpu;
    struct pt_accumulator *accumulator = &cpu->account.top->accumulator;

    pt_hit_advance(cpu, &pt_user_traps.blank);
    hit->starts_afresh = true;
    if (!accumulator->depth || accumulator->epoch != paused->epoch)
        return;
    accumulator->interrupts = paused->interrupts;
    accumulator->switches = paused->switches;
    accumulator->turns = paused->turns;
    accumulator->deferrals = paused->deferrals;
    accumulator->missing = paused->missing;
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        accumulator->columns[i].net = paused->net[i];
        accumulator->columns[i].attributed = paused->attributed[i];
    }
}

static noinline void miss_user_call(struct pt_cpu *cpu, const struct pt_process_probe *probe,
                                    struct pt_regs *registers)
{
    /* Without a frame, a call cannot be told from a turn of the loop. */
    if (probe->loops)
        cpu->worker.losses[PT_LOSS_OTHER_STACK] += pt_site_is_armed(probe->live);
    else
        pt_call_miss(cpu, probe->live, registers, PT_LOSS_OTHER_STACK);
}

static unsigned long first_argument(const struct pt_regs *registers)
{
#ifdef CONFIG_X86_64
    return registers->di;
#else
    return registers->regs[0];
#endif
}

/* Returns whether a function starts here whose exits are not known. */
static bool run_probes(struct pt_user_hit *hit, bool is_own_stack)
{
    enum pt_arrival arrival = PT_BY_CALL;
    bool has_arrived = false, has_unknown_exits = false, has_entered = false;

    for (const struct pt_process_probe *probe = hit->breakpoint->probes; probe; probe = probe->next) {
        if (!pt_scope_has_current(&probe->scope))
            continue;
        /* A call that has just opened gets its accumulator by a step. */
        if (has_entered || !hit->has_stepped)
            pt_user_hit_step(hit);
        pt_set_user_context(hit->cpu, probe, instruction_pointer(hit->registers));
        if (unlikely(probe->skipping == PT_CATCHES) && is_own_stack && !has_arrived)
            pt_user_calls_catch(hit);
        if (unlikely(probe->skipping == PT_LONG_JUMPS) && !has_arrived)
            pt_user_calls_long_jump(hit, first_argument(hit->registers));
        if (!probe->follows_calls) {
            pt_hit_run(hit->cpu, probe->live, &probe->live->in, hit->registers);
            continue;
        }
        if (unlikely(!is_own_stack)) {
            miss_user_call(hit->cpu, probe, hit->registers);
            continue;
        }
        if (!has_arrived)
            arrival = pt_user_calls_arrive(hit);
        has_arrived = true;
        has_unknown_exits |= probe->has_unknown_exits;
        /* What the kernel takes to simulate a jump varies a little, and that would add up. */
        if (unlikely(arrival == PT_BY_TURN))
            hit->spoilt |= pt_kernel_mode_counters;
        else
            has_entered |= pt_user_call_enter(hit, probe, has_entered || arrival == PT_BY_TAIL_CALL);
    }
    hit->starts_afresh |= has_entered;
    return has_unknown_exits;
}

static const struct pt_breakpoint *followed_target(const struct pt_breakpoint *exit)
{
    const struct pt_breakpoint *target = exit->target;

    if (!target || !READ_ONCE(target->uprobe.is_registered))
        return NULL;
    for (const struct pt_process_probe *probe = target->probes; probe; probe = probe->next)
        if (probe->follows_calls && pt_scope_has_current(&probe->scope))
            return target;
    return NULL;
}

/* False if the hit before was an interrupt's, a context switch's or a kernel probe's. */
static bool follows_user_hit(const struct pt_cpu *cpu)
{
    return (unsigned long)cpu->account.trap - (unsigned long)&pt_user_traps < sizeof(pt_user_traps);
}

static enum trap_work act_at_breakpoint(struct user_trap *trap)
{
    struct pt_user_hit *hit = &trap->hit;
    const struct pt_breakpoint *breakpoint = hit->breakpoint;
    bool has_unknown_exits;

    if (unlikely(breakpoint->is_specimen)) {
        const bool is_clean = follows_user_hit(hit->cpu) && !hit->has_stepped;

        pt_user_hit_arrive(hit);
        if (pt_user_specimen_log(hit->cpu, breakpoint, is_clean))
            return SLEEP_AS_SPECIMEN;
    }
    if (unlikely(READ_ONCE(breakpoint->is_return_site)))
        pt_user_calls_leave_at_return_site(hit);
    has_unknown_exits = run_probes(hit, trap->is_own_stack);
    if (breakpoint->is_exit && breakpoint->kind == PT_IS_RETURN) {
        pt_user_calls_leave_at_return(hit);
        return NO_WORK;
    }
    if (unlikely(has_unknown_exits))
        trap->return_site = pt_user_calls_jump(hit, NULL, &trap->called);
    else if (unlikely(breakpoint->is_exit) && (breakpoint->kind != PT_IS_CONDITIONAL_JUMP ||
                                               pt_jump_is_taken(breakpoint->code, hit->registers)))
        trap->return_site = pt_user_calls_jump(hit, followed_target(breakpoint), &trap->called);
    else
        return NO_WORK;
    return trap->return_site && !pt_return_site_is_probed(trap->return_site) ? PROBE_RETURN_SITE : NO_WORK;
}

static enum pt_instruction_kind kind_of_this_hit(const struct pt_breakpoint *breakpoint)
{
    const u64 step = (u64)current->mm ^ breakpoint->code << 32;

    if (!IS_ENABLED(CONFIG_ARM64) || breakpoint->kind != PT_IS_STEPPED)
        return breakpoint->kind;
    return this_cpu_xchg(last_user_step, step) == step ? PT_IS_STEPPED_AGAIN : PT_IS_STEPPED;
}

/* Most of what a switch leaves for the way out is the update of the thread's restartable sequences. */
static bool has_resume_work(void)
{
#ifdef TIF_RSEQ
    if (test_thread_flag(TIF_RSEQ))
        return true;
#endif
    return test_thread_flag(TIF_NOTIFY_RESUME);
}

static noinline struct pt_trap *with_resume_work(struct pt_cpu *cpu, struct pt_trap *way_out)
{
    struct pt_trap_sum *sum = pt_trap_sum_start(cpu, way_out);

    pt_trap_sum_add(sum, &pt_user_traps.wait, 0, 1);
    return &sum->trap;
}

static void choose_way_out(struct pt_user_hit *hit)
{
    const struct pt_breakpoint *breakpoint = hit->breakpoint;
    struct pt_trap *way_out;

    pt_user_hit_arrive(hit);
    way_out = hit->has_closed_at_return ? &pt_user_traps.closing_return
                                        : &pt_user_traps.kinds[kind_of_this_hit(breakpoint)];
    if (hit->starts_afresh && unlikely(has_resume_work()) && !breakpoint->is_specimen)
        way_out = with_resume_work(hit->cpu, way_out);
    hit->cpu->account.trap = way_out;
    /* The kernel is yet to make the page that it steps in. */
    if (unlikely(!current->mm->uprobes_state.xol_area) && pt_instruction_is_stepped(breakpoint->kind))
        hit->spoilt |= pt_kernel_mode_counters;
    if (unlikely(breakpoint->has_unknown_cost))
        hit->spoilt = PT_ALL_COUNTERS;
#ifdef TIF_FSCHECK
    /* On arm64 before Linux 5.11, a read that survives a fault sets this, and so lengthens the way out. */
    set_thread_flag(TIF_FSCHECK);
#endif
}

static noinline PT_FLATTEN void continue_trap(struct user_trap *trap)
{
    struct pt_user_hit *hit = &trap->hit;
    const enum trap_work done = trap->work;

    if (unlikely(done))
        resume_account(hit, &trap->paused);
    else if (unlikely(hit->breakpoint->has_unknown_cost))
        hit->cpu->account.begin.missing = PT_ALL_COUNTERS;
    if (unlikely(done == PROBE_RETURN_SITE || done == SLEEP_AS_SPECIMEN)) {
        trap->work = NO_WORK;
        if (done == PROBE_RETURN_SITE && !trap->has_return_site)
            pt_user_calls_lose(hit);
    } else if (!done && hit->breakpoint->needs_own_stack &&
               !pt_own_stack_recall(user_stack_pointer(hit->registers), &trap->is_own_stack)) {
        trap->work = FIND_OWN_STACK;
    } else {
        trap->work = act_at_breakpoint(trap);
    }
    if (unlikely(trap->work))
        pause_account(hit, &trap->paused);
    else
        choose_way_out(hit);
}

static __always_inline void hit_breakpoint(struct user_trap *trap)
{
    struct pt_hit hit;

    /* A program never runs inside a hit. */
    if (!pt_hit_begin(&hit)) {
        trap->work = NO_WORK;
        return;
    }
    trap->hit.cpu = hit.cpu;
    continue_trap(trap);
    barrier();
    pt_hit_settle(hit.cpu);
    barrier();
    pt_hit_read(hit.cpu, &hit.cpu->account.end);
    hit.cpu->account.end.missing |= trap->hit.spoilt;
    pt_cpu_release(hit.cpu, hit.flags);
}

static noinline void do_trap_work(struct user_trap *trap)
{
    if (trap->work == FIND_OWN_STACK)
        trap->is_own_stack = pt_own_stack_has(user_stack_pointer(trap->hit.registers));
    else if (trap->work == PROBE_RETURN_SITE)
        trap->has_return_site = pt_return_site_probe(trap->return_site, trap->called);
    else
        usleep_range(100, 200);
}

int pt_breakpoint_handle(struct uprobe_consumer *consumer, struct pt_regs *registers PT_UPROBE_SESSION)
{
    struct user_trap trap NOT_CLEARED;

    trap.hit = (struct pt_user_hit){
        .breakpoint = container_of(consumer, struct pt_breakpoint, uprobe.consumer), .registers = registers};
    trap.work = NO_WORK;
    trap.is_own_stack = false;
    /* Every hit leaves by the same instructions, which are the calibrated ones. */
    for (;;) {
        barrier();
        hit_breakpoint(&trap);
        if (likely(!trap.work))
            return 0;
        do_trap_work(&trap);
    }
}

#endif
