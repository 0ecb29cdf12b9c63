// SPDX-License-Identifier: GPL-2.0-only
/* The way from the wrapper to a site's handlers. Context: any. */
#include "providers/function/wrapper.h"

#include "kernel/details.h"
#include "kernel/slowest.h"
#include "providers/function/traps.h"

#ifdef PT_HAS_WRAPPER

unsigned long pt_wrapper_room __read_mostly;
struct pt_wrapper_state pt_wrapper __read_mostly;

DEFINE_PER_CPU(struct pt_cpu *, pt_returning_cpus);

void pt_wrapper_open(void)
{
    u32 number;

    for_each_possible_cpu(number)
        per_cpu(pt_returning_cpus, number) = per_cpu(pt_cpus, number);
}

void pt_wrapper_close(void)
{
    static bool busy __aligned(__alignof__(struct pt_cpu)) = true;
    u32 number;

    BUILD_BUG_ON(offsetof(struct pt_cpu, busy));
    for_each_possible_cpu(number)
        WRITE_ONCE(per_cpu(pt_returning_cpus, number), (struct pt_cpu *)&busy);
}

void pt_wrapper_link(struct pt_wrapped_site *site)
{
    struct pt_wrapped_site **chain = pt_wrapper_chain(site->way.body);

    site->trap_offset =
        offsetof(struct pt_traps, entries[site->way.mechanism][site->way.follows_landing_pad]);
    site->quick_trap_offset = offsetof(
        struct pt_cpu,
        traps.body_calls[site->way.mechanism - PT_WRAPPER][site->way.follows_landing_pad][PT_IRQS_ON]);
    /* A specimen goes last, so that no hit has to step over it. */
    while (site->live == &pt_specimen_live && *chain)
        chain = &(*chain)->next;
    site->next = *chain;
    /* Pairs with the address dependency in site_at. */
    smp_store_release(chain, site);
}

void pt_wrapper_unlink(struct pt_wrapped_site *site)
{
    struct pt_wrapped_site **link = pt_wrapper_chain(site->way.body);

    while (*link != site)
        link = &(*link)->next;
    WRITE_ONCE(*link, site->next);
}

/* Null where another user of ftrace has sent the call elsewhere. */
static __always_inline struct pt_wrapped_site *site_at(unsigned long body)
{
    struct pt_wrapped_site *site = READ_ONCE(*pt_wrapper_chain(body));

    while (likely(site) && unlikely(site->way.body != body))
        site = READ_ONCE(site->next);
    return site;
}

static __always_inline struct pt_wrapper_frame *frame_of(struct pt_regs *registers)
{
    return (struct pt_wrapper_frame *)(registers + 1);
}

static __always_inline unsigned long depth_in_task_stack(const void *address)
{
    return (unsigned long)current->stack + THREAD_SIZE - (unsigned long)address;
}

static __always_inline bool fits_task_stack(const struct pt_wrapped_site *site, struct pt_regs *registers)
{
    return depth_in_task_stack(frame_of(registers)) < site->unfit_depth &&
           !(current->flags & site->unfit_tasks);
}

static noinline unsigned long count_reentry_at(unsigned long body)
{
    const struct pt_wrapped_site *site = site_at(body);

    if (site)
        pt_hit_count_reentry(site->live);
    return false;
}

static bool fits_other_stack(const struct pt_cpu *cpu, const struct pt_wrapped_site *site,
                             struct pt_regs *registers)
{
    return site->has_frames && depth_in_task_stack(registers) > THREAD_SIZE &&
           cpu->wrapper_frames + pt_wrapper_room - sizeof(*registers) <= PT_OTHER_STACKS_FOR_FRAMES;
}

/* Every case but the commonest. Returns whether the wrapper is to call the body. */
static noinline PT_FLATTEN bool enter_otherwise(struct pt_cpu *cpu, const struct pt_wrapped_site *site,
                                                struct pt_regs *registers, unsigned long irq_flags)
{
    struct pt_live_site *live = site->live;

    if ((unlikely(live->is_part) && pt_call_continues(cpu, live, pt_innermost_pair())) ||
        !pt_call_is_wanted(cpu, live))
        return false;
    pt_arch_complete_entry(registers, site->way.body, irq_flags);
    if (!site->pool) {
        pt_hit_run(cpu, live, &live->in, registers);
        return false;
    }
    const bool is_on_task_stack = fits_task_stack(site, registers);

    if (!is_on_task_stack && !fits_other_stack(cpu, site, registers)) {
        pt_pool_enter_by_ftrace(cpu, site->pool, live, registers);
        return false;
    }
    if (!pt_call_enter(cpu, live, registers, &frame_of(registers)->pair))
        return false;
    if (likely(is_on_task_stack)) {
        frame_of(registers)->seal = pt_frame_seal(frame_of(registers));
    } else {
        frame_of(registers)->seal = 0;
        cpu->wrapper_frames += pt_wrapper_room - sizeof(*registers);
    }
    return true;
}

static __always_inline void end_uncounted(struct pt_cpu *cpu, unsigned long irq_flags)
{
    pt_load_ends(cpu);
    pt_cpu_release(cpu, irq_flags);
}

static noinline PT_FLATTEN unsigned long enter_with_pair(struct pt_regs *registers,
                                                         const struct pt_wrapped_site *site,
                                                         struct pt_cpu *cpu, unsigned long irq_flags)
{
    struct pt_wrapper_frame *frame = frame_of(registers);
    bool calls_body = false;

    cpu->preempt = preempt_count();
    if (likely(site && site->is_plain_pair && pt_running && fits_task_stack(site, registers))) {
        frame->seal = pt_frame_seal(frame);
        pt_call_enter_uncounted(cpu, site->live, &frame->pair);
        end_uncounted(cpu, irq_flags);
        return true;
    }
    if (site)
        calls_body = enter_otherwise(cpu, site, registers, irq_flags);
    end_uncounted(cpu, irq_flags);
    return calls_body;
}

PT_FLATTEN unsigned long pt_wrapper_enter_uncounted(struct pt_regs *registers, unsigned long body)
{
    unsigned long flags;
    struct pt_cpu *cpu = pt_cpu_claim(&flags);
    const struct pt_wrapped_site *site;

    if (unlikely(!cpu))
        return count_reentry_at(body);
    pt_load_begins(cpu);
    site = site_at(body);
    if (unlikely(!site || !site->is_plain_entry || !pt_running))
        return enter_with_pair(registers, site, cpu, flags);
    pt_hit_run_armed(cpu, site->live, &site->live->in, NULL);
    end_uncounted(cpu, flags);
    return false;
}

static __always_inline struct pt_trap *entry_trap(struct pt_cpu *cpu, const struct pt_wrapped_site *site,
                                                  unsigned long irq_flags)
{
    return pt_trap_for((void *)&cpu->traps + site->trap_offset, irq_flags);
}

static __always_inline struct pt_trap *as_body_call(struct pt_trap *entry)
{
    return (void *)entry + offsetof(struct pt_traps, body_calls) -
           offsetof(struct pt_traps, entries[PT_WRAPPER]);
}

/* Another user of ftrace has made the way here longer, by who knows how much. */
static noinline void meet_other_tracer(struct pt_cpu *cpu, const struct pt_wrapped_site *site)
{
    if (pt_config.flags & PT_WITH_TRACERS)
        return;
    cpu->account.end.missing = PT_ALL_COUNTERS;
    cpu->tracer_address = site->live->address;
}

/* Until the next context switch, the task's lone calls need no other test than where their frames lie. */
static void allow_quick_calls(struct pt_cpu *cpu, const struct pt_wrapped_site *site)
{
    if (site->quick_depth && !(current->flags & site->unfit_tasks) && pt_selected())
        cpu->frames_start = (unsigned long)current->stack + THREAD_SIZE;
}

static __always_inline bool is_quick_call(const struct pt_cpu *cpu, const struct pt_wrapped_site *site,
                                          const struct pt_wrapper_frame *frame, unsigned long irq_flags)
{
    return likely(site) && likely(cpu->frames_start - (unsigned long)frame < site->quick_depth) &&
           likely(!raw_irqs_disabled_flags(irq_flags)) && likely(!(preempt_count() & PT_IN_INTERRUPT)) &&
           likely(pt_running) && likely(!(current->flags & PF_EXITING));
}

static __always_inline bool enter_wrapped(struct pt_cpu *cpu, const struct pt_wrapped_site *site,
                                          struct pt_regs *registers, unsigned long irq_flags)
{
    struct pt_trap *trap = entry_trap(cpu, site, irq_flags);

    if (unlikely(READ_ONCE(*site->way.guard) != site->way.guard_value))
        meet_other_tracer(cpu, site);
    if (!cpu->frames_start)
        allow_quick_calls(cpu, site);
    cpu->preempt = preempt_count();
    pt_hit_advance(cpu, trap);
    if (!enter_otherwise(cpu, site, registers, irq_flags))
        return false;
    cpu->account.trap = as_body_call(trap);
    /* leave_quickly asks neither. */
    if (!cpu->account.trap->is_known || !frame_of(registers)->seal)
        frame_of(registers)->pair.quick_columns = 0;
    return true;
}

static noinline PT_FLATTEN unsigned long enter_watched(struct pt_regs *registers, unsigned long body,
                                                       struct pt_cpu *cpu, unsigned long irq_flags)
{
    const struct pt_wrapped_site *site;
    bool calls_body = false;

    pt_hit_read(cpu, &cpu->account.begin);
    pt_load_begins(cpu);
    site = site_at(body);
    if (likely(site)) {
        calls_body = enter_wrapped(cpu, site, registers, irq_flags);
    } else {
        pt_spoil_step();
        pt_hit_advance(cpu, &pt_no_trap);
    }
    pt_hit_settle(cpu);
    return calls_body;
}

static __always_inline bool enter_quickly(struct pt_cpu *cpu, unsigned long body,
                                          struct pt_wrapper_frame *frame, unsigned long irq_flags)
{
    const struct pt_wrapped_site *site = site_at(body);

    if (!is_quick_call(cpu, site, frame, irq_flags))
        return false;
    pt_call_enter_quick(cpu, &site->quick_entry, &frame->pair);
    frame->seal = pt_frame_seal(frame);
    cpu->account.trap = (void *)cpu + site->quick_trap_offset;
    return true;
}

static __always_inline bool enter_quickly_with_details(struct pt_cpu *cpu, unsigned long body,
                                                       struct pt_regs *registers, unsigned long irq_flags)
{
    const struct pt_wrapped_site *site = site_at(body);
    struct pt_wrapper_frame *frame = frame_of(registers);
    struct pt_quick_entry entry;

    if (!is_quick_call(cpu, site, frame, irq_flags))
        return false;
    entry = site->quick_entry;
    entry.head.row = pt_details_known_row(cpu, entry.head.row, pt_wrapper_return_address(registers));
    if (unlikely(entry.head.row == PT_NO_ROW))
        return false;
    if (pt_config.slowest)
        pt_save_arguments((char *)(&frame->pair + 1) + site->live->call_size, registers);
    pt_call_enter_quick(cpu, &entry, &frame->pair);
    frame->seal = pt_frame_seal(frame);
    cpu->account.trap = (void *)cpu + site->quick_trap_offset;
    return true;
}

static __always_inline unsigned long enter_counted(struct pt_regs *registers, unsigned long body,
                                                   bool has_details)
{
    unsigned long flags, calls_body = true;
    struct pt_cpu *cpu = pt_cpu_claim(&flags);

    if (unlikely(!cpu))
        return count_reentry_at(body);
    if (cpu->account.watching || !(has_details ? enter_quickly_with_details(cpu, body, registers, flags)
                                               : enter_quickly(cpu, body, frame_of(registers), flags))) {
        calls_body = enter_watched(registers, body, cpu, flags);
        if (!cpu->account.watching) {
            pt_cpu_release(cpu, flags);
            return calls_body;
        }
    }
    /* All leave by one way. */
    OPTIMIZER_HIDE_VAR(calls_body);
    barrier();
    if (!has_details)
        pt_counters_read(cpu, &cpu->account.end);
    else if (pt_counters_read_but_clock(cpu, &cpu->account.end))
        pt_counters_read_clock(&cpu->account.end);
    pt_cpu_release(cpu, flags);
    return calls_body;
}

PT_FLATTEN unsigned long pt_wrapper_enter_counted(struct pt_regs *registers, unsigned long body)
{
    return enter_counted(registers, body, false);
}

PT_FLATTEN unsigned long pt_wrapper_enter_detailed(struct pt_regs *registers, unsigned long body)
{
    return enter_counted(registers, body, true);
}

/* Null, with interrupts as they were, once the run is over. Before, the CPU is no busier than at the entry.
 */
static __always_inline struct pt_cpu *claim_for_return(struct pt_wrapper_frame *frame, unsigned long *flags)
{
    struct pt_cpu *cpu;

    raw_local_irq_save(*flags);
    cpu = pt_cpu_take(__this_cpu_read(pt_returning_cpus));
    if (unlikely(!cpu)) {
        WRITE_ONCE(frame->seal, 0);
        raw_local_irq_restore(*flags);
    }
    return cpu;
}

static __always_inline void close_frame(struct pt_cpu *cpu, struct pt_wrapper_frame *frame)
{
    if (unlikely(!frame->seal))
        cpu->wrapper_frames -= pt_wrapper_room - sizeof(struct pt_regs);
    WRITE_ONCE(frame->seal, 0);
}

PT_FLATTEN void pt_wrapper_leave_uncounted(struct pt_regs *registers)
{
    unsigned long flags;
    struct pt_cpu *cpu = claim_for_return(frame_of(registers), &flags);

    if (unlikely(!cpu))
        return;
    pt_load_begins(cpu);
    close_frame(cpu, frame_of(registers));
    if (pt_script.flags & PT_READS_REGISTERS)
        pt_arch_complete_return(registers, flags);
    pt_call_return_uncounted(cpu, registers, &frame_of(registers)->pair);
    end_uncounted(cpu, flags);
}

static noinline PT_FLATTEN void leave_otherwise(struct pt_regs *registers, struct pt_hit hit)
{
    struct pt_pair *pair = &frame_of(registers)->pair;

    pt_load_begins(hit.cpu);
    close_frame(hit.cpu, frame_of(registers));
    if (pair->live->has_return_work)
        pt_arch_complete_return(registers, hit.flags);
    pt_call_return(hit.cpu, pt_trap_for(hit.cpu->traps.body_returns, hit.flags), registers, pair);
    pt_hit_end(&hit);
}

/* For the commonest call, in a run with two events. */
static __always_inline bool leave_quickly(struct pt_cpu *cpu, struct pt_wrapper_frame *frame,
                                          unsigned long irq_flags)
{
    if (unlikely(raw_irqs_disabled_flags(irq_flags)) || unlikely(frame->pair.quick_columns != 2) ||
        !pt_call_return_quick(cpu, &cpu->traps.body_returns[PT_IRQS_ON], &frame->pair, 2))
        return false;
    WRITE_ONCE(frame->seal, 0);
    pt_load_add(cpu, cpu->lone_ticks);
    return true;
}

PT_FLATTEN void pt_wrapper_leave_counted(struct pt_regs *registers)
{
    struct pt_hit hit;

    hit.cpu = claim_for_return(frame_of(registers), &hit.flags);
    if (unlikely(!hit.cpu))
        return;
    pt_hit_read(hit.cpu, &hit.cpu->account.begin);
    if (likely(leave_quickly(hit.cpu, frame_of(registers), hit.flags)))
        pt_cpu_release(hit.cpu, hit.flags);
    else
        leave_otherwise(registers, hit);
}

/* Only a slow call needs the time of its return, which is therefore a few dozen instructions late. */
PT_FLATTEN void pt_wrapper_leave_detailed(struct pt_regs *registers)
{
    struct pt_hit hit;
    bool lacks_clock;

    hit.cpu = claim_for_return(frame_of(registers), &hit.flags);
    if (unlikely(!hit.cpu))
        return;
    lacks_clock = hit.cpu->account.watching && pt_counters_read_but_clock(hit.cpu, &hit.cpu->account.begin);
    if (likely(leave_quickly(hit.cpu, frame_of(registers), hit.flags))) {
        pt_cpu_release(hit.cpu, hit.flags);
        return;
    }
    if (lacks_clock)
        pt_counters_read_clock(&hit.cpu->account.begin);
    leave_otherwise(registers, hit);
}

#endif
