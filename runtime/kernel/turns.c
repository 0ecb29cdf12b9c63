// SPDX-License-Identifier: GPL-2.0-only
/* No two CPUs run at once here, so one may touch another's account while that CPU is not in a hit. */
#include "kernel/turns.h"

#include "kernel/hit.h"
#include "kernel/hooks.h"

#include <linux/interrupt.h>
#include <trace/events/irq.h>
#include <trace/events/power.h>

/* A turn's edges are known to within some 2,000 instructions, and that may be 1% of a call. */
#define LEAST_INSTRUCTIONS_FOR_TURN 200000
#define MOST_CUTS 4

/* The `missing` of a CPU's last reading while another has a turn. No counter has the bit that sets it apart.
 */
#define TURN_IS_OPEN (PT_ALL_COUNTERS >> 1)

static struct cpumask sleeping_cpus;
static u32 turn_cpu;
static bool is_idle_turn;
static struct pt_reading turn_start, turn_end;

#define EACH_OTHER_WATCHING(other, number) \
    for_each_online_cpu(number)            \
        if (number != raw_smp_processor_id() && (other = per_cpu(pt_cpus, number))->account.watching)

static void open_turn(void)
{
    struct pt_cpu *other;
    u32 number;

    cpumask_clear_cpu(raw_smp_processor_id(), &sleeping_cpus);
    EACH_OTHER_WATCHING(other, number) {
        u32 *missing = &other->account.end.missing;

        if (*missing && turn_cpu == raw_smp_processor_id())
            continue;
        *missing = *missing ? PT_ALL_COUNTERS : TURN_IS_OPEN;
        pt_counters_read(raw_cpu_read(pt_cpus), &turn_start);
    }
    turn_cpu = raw_smp_processor_id();
    is_idle_turn = is_idle_task(current);
}

static void discount_turn(struct pt_cpu *cpu)
{
    struct pt_rules *rules = &cpu->account.rules;
    u64 values[PT_MAX_EVENTS];

    for (u32 i = 0; i < rules->counters; i++) {
        const bool is_shared = (rules->steady & BIT(i)) || pt_config.counters[i].kind == PT_EVENT_CPU_NS;

        values[i] = is_shared ? turn_end.values[i] - turn_start.values[i] : 0;
        rules->least_for_turn[i] = is_shared ? LEAST_INSTRUCTIONS_FOR_TURN * cpu->traps.instruction[i] : 0;
    }
    cpu->account.end.missing = 0;
    if (cpu->account.lone)
        pt_profile_count_lone(cpu);
    pt_account_discount_turn(&cpu->account, values);
}

static void close_turn(void)
{
    struct pt_cpu *other;
    u32 number;

    cpumask_set_cpu(raw_smp_processor_id(), &sleeping_cpus);
    pt_counters_read(raw_cpu_read(pt_cpus), &turn_end);
    EACH_OTHER_WATCHING(other, number) {
        if (other->account.end.missing == TURN_IS_OPEN && !other->busy && turn_cpu == raw_smp_processor_id())
            discount_turn(other);
        else
            other->account.end.missing = PT_ALL_COUNTERS;
    }
}

/*
 * QEMU gives a CPU its turn as soon as another wakes it. The waker, if it is about to sleep, would finish in
 * the middle of some call of this CPU's, unseen. So it may finish first: a relaxing CPU ends its turn.
 */
static void let_others_sleep(void)
{
    bool is_any_awake = false;
    u32 number;

    for_each_online_cpu(number) {
        if (per_cpu(pt_cpus, number)->account.watching)
            return;
        is_any_awake |= number != raw_smp_processor_id() && !cpumask_test_cpu(number, &sleeping_cpus);
    }
    if (is_any_awake)
        cpu_relax();
}

static void on_turn_idle(void *data, unsigned int state, unsigned int cpu)
{
    if (state != PWR_EVENT_EXIT) {
        close_turn();
        return;
    }
    let_others_sleep();
    open_turn();
}

/*
 * QEMU changes CPUs when a timer expires or is set. If that cut an idle CPU's turn short, it may finish now.
 * Any other CPU that is awake gives no sign of its turn.
 */
static void on_turn_interrupt(void *data, int irq, struct irqaction *action)
{
    struct pt_account *account = &raw_cpu_read(pt_cpus)->account;
    u32 number;

    for (u32 i = 0; i < MOST_CUTS && is_idle_turn && READ_ONCE(account->end.missing) == TURN_IS_OPEN; i++)
        cpu_relax();
    open_turn();
    for_each_online_cpu(number)
        if (number != raw_smp_processor_id() && !cpumask_test_cpu(number, &sleeping_cpus))
            account->end.missing |= ~account->rules.keep_sleep;
}

static struct pt_hook turn_hooks[] = {
    {.name = "cpu_idle", .callback = on_turn_idle},
    {.name = "irq_handler_entry", .callback = on_turn_interrupt, .priority = PT_FIRST_CALLBACK},
};

/* An x86-64 guest with several CPUs counts nothing. */
bool pt_cpus_take_turns(void)
{
    return IS_ENABLED(CONFIG_ARM64) && (pt_config.flags & PT_ON_EMULATOR) && num_possible_cpus() > 1;
}

int pt_turns_start(void)
{
    check_trace_callback_type_cpu_idle(on_turn_idle);
    check_trace_callback_type_irq_handler_entry(on_turn_interrupt);
    return pt_config.call_counters && pt_cpus_take_turns()
               ? pt_hooks_attach(turn_hooks, ARRAY_SIZE(turn_hooks))
               : 0;
}

void pt_turns_stop(void)
{
    pt_hooks_detach(turn_hooks, ARRAY_SIZE(turn_hooks));
}
