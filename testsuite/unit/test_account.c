// SPDX-License-Identifier: GPL-2.0-only
/*
 * The accounting against a simulated machine. The simulation knows each call's true cost without any counter:
 * it adds each piece of work, as it is done, to the calls that it belongs to.
 */
#include "portable/account.h"
#include "unit/unit.h"

#include <stdlib.h>

enum {
    INSTRUCTIONS,
    WALL,
    OFFCPU,
    COUNTERS
};

enum {
    CPUS = 3,
    TASKS = 7,
    DEEPEST = 12,
    ROWS = 4,
    /* What the traps, the way into and out of an interrupt, and the switch hook cost. */
    ENTRY_BEFORE = 310,
    ENTRY_AFTER = 170,
    RETURN_BEFORE = 230,
    RETURN_AFTER = 90,
    INTERRUPT_BEFORE = 140,
    INTERRUPT_AFTER = 60,
    SWITCH_HOOK = 25,
};

struct true_call {
    struct pt_call *call;
    uint64_t work, own_work, probes, elapsed, off_cpu, interrupts, switches;
    bool met_lacking_cpu, ledger_lost, began_lone;
};

/* A task, or a level of interrupt. */
struct thread {
    enum pt_level_kind kind;
    struct true_call calls[DEEPEST];
    unsigned depth;
    bool running, shelved;
    uint64_t left_ns;
    struct pt_ledger shelf;
};

struct cpu {
    struct pt_account account;
    uint64_t counter;
    bool lacks_instructions;
    struct thread *threads[3]; /* the task, then the interrupts on top of it */
    unsigned level;
    struct thread interrupts[3];
    struct pt_reading begin, end;
};

struct machine {
    uint64_t seed, ns;
    struct pt_rules rules;
    struct pt_trap_cost trap;
    struct cpu cpus[CPUS];
    struct thread tasks[TASKS];
    struct pt_call *spare;
    unsigned checked, stayed_lone, settled, moved, nested, recursive, unmeasured, lost;
};

enum owner {
    CALL,
    PROBE,
    GLUE
};

static uint64_t pick(struct machine *machine, uint64_t limit)
{
    return random_below(&machine->seed, limit);
}

static void credit(struct thread *thread, enum owner owner, uint64_t count)
{
    for (unsigned i = 0; i < thread->depth; i++) {
        thread->calls[i].work += owner == CALL ? count : 0;
        thread->calls[i].probes += owner == PROBE ? count : 0;
    }
    if (thread->depth && owner == CALL)
        thread->calls[thread->depth - 1].own_work += count;
}

static void execute(struct machine *machine, struct cpu *cpu, enum owner owner, uint64_t count)
{
    cpu->counter += count;
    machine->ns += count;
    credit(cpu->threads[cpu->level], owner, count);
    for (unsigned level = 0; level < cpu->level && machine->rules.with_interrupts; level++)
        credit(cpu->threads[level], owner, count);
}

static void take_reading(const struct machine *machine, const struct cpu *cpu, struct pt_reading *reading)
{
    *reading = (struct pt_reading){
        .missing = cpu->lacks_instructions << INSTRUCTIONS,
        .ns = machine->ns,
        .values = {[INSTRUCTIONS] = cpu->lacks_instructions ? 0 : cpu->counter, [WALL] = machine->ns},
    };
}

static void settle(struct machine *machine, struct cpu *cpu)
{
    if (!cpu->account.lone)
        return;
    pt_account_settle(&cpu->account, &cpu->end);
    machine->settled++;
}

static void begin_hit(struct machine *machine, struct cpu *cpu, uint64_t trap)
{
    execute(machine, cpu, PROBE, trap);
    if (cpu->account.watching)
        take_reading(machine, cpu, &cpu->begin);
    settle(machine, cpu);
}

static void end_hit(struct machine *machine, struct cpu *cpu, struct pt_call *call)
{
    execute(machine, cpu, PROBE, pick(machine, 5000));
    if (cpu->account.watching) {
        take_reading(machine, cpu, &cpu->end);
        if (!cpu->account.lone)
            pt_account_exclude(&cpu->account, &cpu->begin, &cpu->end, call);
    }
}

static void enter_function(struct machine *machine, struct cpu *cpu)
{
    struct thread *thread = cpu->threads[cpu->level];
    if (thread->depth == DEEPEST)
        return;
    struct pt_call *call = malloc(pt_call_size(COUNTERS));
    begin_hit(machine, cpu, ENTRY_BEFORE);
    const bool lone = cpu->account.is_idle;
    if (lone)
        pt_call_open_lone(&cpu->account, call, (pt_u32)pick(machine, ROWS));
    else
        assert_true(pt_call_open(&cpu->account, call, (pt_u32)pick(machine, ROWS), PT_NO_PATH));
    end_hit(machine, cpu, call);
    thread->calls[thread->depth++] = (struct true_call){
        .call = call, .elapsed = machine->ns, .met_lacking_cpu = cpu->lacks_instructions, .began_lone = lone};
    execute(machine, cpu, PROBE, ENTRY_AFTER);
}

static void check_cost(struct machine *machine, const struct thread *thread, const struct true_call *truth,
                       const struct pt_cost *cost)
{
    bool outermost = true;
    for (unsigned i = 0; i < thread->depth; i++)
        outermost &= thread->calls[i].ledger_lost || thread->calls[i].call->row != truth->call->row;
    assert_int_equal(cost->outermost, outermost);
    assert_int_equal(cost->switches, truth->switches);
    assert_int_equal(cost->interrupts, truth->interrupts);
    assert_int_equal(cost->missing, truth->met_lacking_cpu << INSTRUCTIONS);
    assert_int_equal(cost->columns[OFFCPU].all, truth->off_cpu);
    assert_int_equal(cost->columns[WALL].raw, machine->ns - truth->elapsed);
    machine->unmeasured += truth->met_lacking_cpu;
    if (truth->met_lacking_cpu)
        return;

    const struct pt_cost_column *instructions = &cost->columns[INSTRUCTIONS];
    assert_int_equal(instructions->net, truth->work);
    assert_int_equal(instructions->raw, truth->work + truth->probes);
    assert_int_equal(instructions->all, machine->rules.raw ? instructions->raw : truth->work);
    if (!machine->rules.raw)
        assert_int_equal(instructions->self, truth->own_work);
    machine->checked++;
    machine->moved += truth->switches > 0;
    machine->nested += truth->interrupts > 0;
    machine->recursive += !outermost;
}

/* Two readings are all of its cost. */
static void leave_lone(struct machine *machine, struct cpu *cpu)
{
    struct thread *thread = cpu->threads[0];
    execute(machine, cpu, PROBE, RETURN_BEFORE);
    struct true_call *truth = &thread->calls[--thread->depth];
    assert_int_equal(cpu->counter - cpu->end.values[INSTRUCTIONS] - (ENTRY_AFTER + RETURN_BEFORE),
                     truth->work);
    pt_call_drop_lone(&cpu->account);
    free(truth->call);
    machine->stayed_lone++;
}

static void leave_function(struct machine *machine, struct cpu *cpu)
{
    struct thread *thread = cpu->threads[cpu->level];
    if (!thread->depth)
        return;
    if (cpu->account.lone == thread->calls[thread->depth - 1].call && !cpu->lacks_instructions &&
        pick(machine, 2)) {
        leave_lone(machine, cpu);
        return;
    }
    begin_hit(machine, cpu, RETURN_BEFORE);
    struct true_call *truth = &thread->calls[--thread->depth];
    struct pt_cost cost;
    if (truth->began_lone)
        pt_call_complete(&cpu->account, truth->call);
    assert_int_equal(pt_call_close(&cpu->account, truth->call, &cpu->begin, &machine->trap, &cost),
                     !truth->ledger_lost);
    if (truth->ledger_lost)
        machine->lost++;
    else
        check_cost(machine, thread, truth, &cost);
    free(truth->call);
    if (cpu->account.watching)
        pt_account_charge(&cpu->account, &machine->trap, 0, false);
    end_hit(machine, cpu, machine->spare);
    execute(machine, cpu, PROBE, RETURN_AFTER);
}

/* The innermost call returns unseen, and then its caller does. Its work counts as its caller's own. */
static void miss_a_return(struct machine *machine, struct cpu *cpu)
{
    struct thread *thread = cpu->threads[cpu->level];
    if (thread->depth < 2 || thread->calls[thread->depth - 2].ledger_lost)
        return;
    /* The trap of its entry is never charged, so it stays in every call around it. */
    struct true_call *gone = &thread->calls[--thread->depth];
    thread->calls[thread->depth - 1].own_work += gone->own_work;
    free(gone->call);
    for (unsigned level = machine->rules.with_interrupts ? 0 : cpu->level; level <= cpu->level; level++) {
        credit(cpu->threads[level], PROBE, 0 - (uint64_t)(ENTRY_BEFORE + ENTRY_AFTER));
        credit(cpu->threads[level], CALL, ENTRY_BEFORE + ENTRY_AFTER);
    }
    leave_function(machine, cpu);
}

static void enter_interrupt(struct machine *machine, struct cpu *cpu)
{
    struct thread *below = cpu->threads[cpu->level];
    if (below->kind == PT_HARD_INTERRUPT)
        return;
    enum pt_level_kind kind =
        below->kind == PT_TASK && pick(machine, 2) ? PT_SOFT_INTERRUPT : PT_HARD_INTERRUPT;
    for (unsigned i = 0; i < below->depth; i++)
        below->calls[i].interrupts++;
    execute(machine, cpu, machine->rules.with_interrupts ? CALL : GLUE, INTERRUPT_BEFORE);
    if (pt_interrupt_enter_reads(&cpu->account))
        take_reading(machine, cpu, &cpu->begin);
    settle(machine, cpu);
    pt_interrupt_enter(&cpu->account, kind == PT_SOFT_INTERRUPT ? PT_SOFTIRQ : PT_DEVICE, false, &cpu->begin);
    cpu->level++;
    cpu->threads[cpu->level] = &cpu->interrupts[cpu->level];
    cpu->threads[cpu->level]->kind = kind;
}

static void leave_interrupt(struct machine *machine, struct cpu *cpu)
{
    if (!cpu->level)
        return;
    while (cpu->threads[cpu->level]->depth)
        leave_function(machine, cpu);
    if (pt_interrupt_exit_reads(&cpu->account))
        take_reading(machine, cpu, &cpu->end);
    pt_interrupt_exit(&cpu->account, cpu->threads[cpu->level--]->kind, &cpu->end);
    execute(machine, cpu, machine->rules.with_interrupts ? CALL : GLUE, INTERRUPT_AFTER);
}

static void switch_out(struct machine *machine, struct cpu *cpu)
{
    struct thread *task = cpu->threads[0];
    bool exits = pick(machine, 40) == 0, finds_no_shelf = pick(machine, 40) == 0;
    task->shelved = pt_task_has_calls(&cpu->account) && !exits && !finds_no_shelf;
    if (pt_task_has_calls(&cpu->account)) {
        take_reading(machine, cpu, &cpu->begin);
        settle(machine, cpu);
        pt_task_suspend(&cpu->account, &cpu->begin, task->shelved ? &task->shelf : NULL);
    }
    for (unsigned i = 0; i < task->depth; i++)
        task->calls[i].ledger_lost |= !task->shelved;
    while (exits && task->depth)
        free(task->calls[--task->depth].call);
    task->running = false;
    task->left_ns = machine->ns;
}

static void switch_tasks(struct machine *machine, struct cpu *cpu)
{
    struct thread *task = &machine->tasks[pick(machine, TASKS)];
    if (cpu->level || task->running)
        return;
    switch_out(machine, cpu);
    cpu->threads[0] = task;
    task->running = true;
    if (!task->shelved)
        return;
    pt_task_restore(&cpu->account, &task->shelf);
    take_reading(machine, cpu, &cpu->end);
    pt_task_resume(&cpu->account, &cpu->end);
    for (unsigned i = 0; i < task->depth; i++) {
        task->calls[i].switches++;
        task->calls[i].off_cpu += machine->ns - task->left_ns;
        task->calls[i].met_lacking_cpu |= cpu->lacks_instructions;
    }
    execute(machine, cpu, PROBE, SWITCH_HOOK);
}

static void do_work(struct machine *machine, struct cpu *cpu)
{
    execute(machine, cpu, CALL, pick(machine, 100) ? pick(machine, 3000) : 1ULL << 33);
}

static struct machine *build_machine(uint64_t seed, struct pt_rules rules, bool hybrid)
{
    struct machine *machine = calloc(1, sizeof(*machine));
    rules.counters = COUNTERS;
    rules.wall_counters = 1 << WALL;
    rules.offcpu_counters = 1 << OFFCPU;
    machine->seed = seed;
    machine->rules = rules;
    machine->spare = malloc(pt_call_size(COUNTERS));
    for (int i = INSTRUCTIONS; i <= WALL; i++) {
        machine->trap.inner[i] = ENTRY_AFTER + RETURN_BEFORE;
        machine->trap.outer[i] = ENTRY_BEFORE + ENTRY_AFTER + RETURN_BEFORE + RETURN_AFTER;
    }
    for (unsigned i = 0; i < CPUS; i++) {
        struct cpu *cpu = &machine->cpus[i];
        pt_account_init(&cpu->account, &rules, i);
        cpu->account.interrupt_residue[PT_SOFTIRQ][INSTRUCTIONS] =
            cpu->account.interrupt_residue[PT_DEVICE][INSTRUCTIONS] = INTERRUPT_BEFORE + INTERRUPT_AFTER;
        cpu->account.switch_residue[INSTRUCTIONS] = cpu->account.switch_residue[WALL] = SWITCH_HOOK;
        /* Each wraps during the run, at a different time. */
        cpu->counter = 0 - pick(machine, 1ULL << 35);
        cpu->lacks_instructions = hybrid && i == 0;
        cpu->threads[0] = &machine->tasks[i];
        cpu->threads[0]->running = true;
    }
    return machine;
}

static void simulate(struct pt_rules rules, bool hybrid)
{
    static void (*const steps[])(struct machine * machine, struct cpu * cpu) = {
        do_work,         do_work,         do_work,         enter_function, enter_function,
        enter_function,  enter_function,  leave_function,  leave_function, leave_function,
        enter_interrupt, leave_interrupt, leave_interrupt, switch_tasks,   miss_a_return,
    };
    for (uint64_t seed = 1; seed <= 20; seed++) {
        struct machine *machine = build_machine(seed, rules, hybrid);
        for (int step = 0; step < 20000; step++) {
            struct cpu *cpu = &machine->cpus[pick(machine, CPUS)];
            steps[pick(machine, sizeof(steps) / sizeof(*steps))](machine, cpu);
        }
        /* A schedule that never met a case would prove nothing about it. */
        assert_true(machine->checked > 1000 && machine->moved > 20 && machine->nested > 100 &&
                    machine->recursive > 100);
        assert_true(machine->stayed_lone > 0 && machine->settled > 20);
        assert_true(machine->lost > 0 && (machine->unmeasured > 0) == hybrid);

        for (unsigned i = 0; i < CPUS; i++)
            while (machine->cpus[i].level)
                leave_interrupt(machine, &machine->cpus[i]);
        for (struct thread *task = machine->tasks; task < machine->tasks + TASKS; task++)
            while (task->depth)
                free(task->calls[--task->depth].call);
        free(machine->spare);
        free(machine);
    }
}

static void a_call_costs_only_its_own_work(void **state)
{
    simulate((struct pt_rules){0}, false);
}

static void with_interrupts_adds_their_work_but_not_their_probes(void **state)
{
    simulate((struct pt_rules){.with_interrupts = true}, false);
}

static void raw_keeps_the_probes(void **state)
{
    simulate((struct pt_rules){.raw = true}, false);
}

static void a_call_that_met_a_cpu_without_the_event_is_unmeasured(void **state)
{
    simulate((struct pt_rules){0}, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_costs_only_its_own_work),
        cmocka_unit_test(with_interrupts_adds_their_work_but_not_their_probes),
        cmocka_unit_test(raw_keeps_the_probes),
        cmocka_unit_test(a_call_that_met_a_cpu_without_the_event_is_unmeasured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
