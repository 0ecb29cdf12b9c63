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
    /* What the traps, the way into and out of an interrupt, and a hook cost. */
    ENTRY_BEFORE = 310,
    ENTRY_AFTER = 170,
    RETURN_BEFORE = 230,
    RETURN_AFTER = 90,
    INTERRUPT_BEFORE = 140,
    INTERRUPT_AFTER = 60,
    HOOK_BEFORE = 25,
    HOOK_AFTER = 35,
};

struct true_call {
    struct pt_call *call;
    uint64_t work, own_work, probes, in_interrupts, start_ns, off_cpu, interrupts, switches;
    bool is_unmeasured, met_lacking_cpu, accumulator_lost;
};

/* A task, or a level of interrupt. */
struct thread {
    enum pt_level_kind kind;
    struct true_call calls[DEEPEST];
    unsigned depth;
    bool running, shelved;
    uint64_t left_ns;
    struct pt_accumulator shelf;
};

struct cpu {
    struct pt_account account;
    uint64_t counter;
    bool lacks_instructions;
    struct thread *threads[3]; /* the task, then the interrupts on top of it */
    unsigned level;
    struct thread interrupts[3];
};

struct machine {
    uint64_t seed, ns;
    struct pt_rules rules;
    struct pt_trap entry, exit, hook;
    struct pt_residue residue;
    struct cpu cpus[CPUS];
    struct thread tasks[TASKS];
    unsigned checked, stayed_lone, traced, moved, nested, recursive, unmeasured, lost;
};

enum owner {
    CALL,
    PROBE,
    INTERRUPT_WAY,
};

static uint64_t pick(struct machine *machine, uint64_t limit)
{
    return random_below(&machine->seed, limit);
}

static void credit(const struct machine *machine, struct thread *thread, enum owner owner, bool is_below,
                   uint64_t count)
{
    const bool in_interrupt = is_below || owner == INTERRUPT_WAY;
    const bool is_work =
        owner != PROBE && (!in_interrupt || machine->rules.keep_interrupts & 1 << INSTRUCTIONS);
    for (unsigned i = 0; i < thread->depth; i++) {
        struct true_call *call = &thread->calls[i];
        call->work += is_work ? count : 0;
        call->in_interrupts += owner != PROBE && !is_work ? count : 0;
        call->probes += owner == PROBE ? count : 0;
    }
    if (thread->depth && is_work)
        thread->calls[thread->depth - 1].own_work += count;
}

static void execute(struct machine *machine, struct cpu *cpu, enum owner owner, uint64_t count)
{
    cpu->counter += count;
    machine->ns += count;
    for (unsigned level = 0; level <= cpu->level; level++)
        credit(machine, cpu->threads[level], owner, level < cpu->level, count);
}

static void take_reading(const struct machine *machine, const struct cpu *cpu, struct pt_reading *reading)
{
    *reading = (struct pt_reading){
        .missing = cpu->lacks_instructions << INSTRUCTIONS,
        .ns = machine->ns,
        .values = {[INSTRUCTIONS] = cpu->lacks_instructions ? 0 : cpu->counter, [WALL] = machine->ns},
    };
}

static void begin_hit(struct machine *machine, struct cpu *cpu, const struct pt_trap *trap)
{
    execute(machine, cpu, PROBE, (uint64_t)trap->columns[INSTRUCTIONS].before);
    if (cpu->account.watching)
        take_reading(machine, cpu, &cpu->account.begin);
    pt_account_advance(&cpu->account, trap);
}

static void run_handlers(struct machine *machine, struct cpu *cpu)
{
    execute(machine, cpu, PROBE, pick(machine, 5000));
    if (cpu->account.watching)
        take_reading(machine, cpu, &cpu->account.end);
}

static void leave_trap(struct machine *machine, struct cpu *cpu, const struct pt_trap *trap)
{
    execute(machine, cpu, PROBE, (uint64_t)trap->columns[INSTRUCTIONS].after);
}

static void end_hit(struct machine *machine, struct cpu *cpu, const struct pt_trap *trap)
{
    run_handlers(machine, cpu);
    leave_trap(machine, cpu, trap);
}

static void enter_function(struct machine *machine, struct cpu *cpu)
{
    struct thread *thread = cpu->threads[cpu->level];
    if (thread->depth == DEEPEST)
        return;
    struct pt_call *call = malloc(pt_call_size(COUNTERS));
    const pt_u32 row = (pt_u32)pick(machine, ROWS);
    begin_hit(machine, cpu, &machine->entry);
    if (!cpu->account.watching && !cpu->level) {
        pt_call_open_lone(&cpu->account, call, (struct pt_call_head){.row = row});
    } else {
        if (thread->kind > cpu->account.top->kind)
            pt_account_raise(&cpu->account, thread->kind, false);
        if (cpu->account.top->accumulator.depth)
            assert_true(pt_call_open_lost(&cpu->account, call, row,
                                          pt_kept_path(&cpu->account.top->accumulator) == row));
        else
            pt_call_open(&cpu->account, call, row, row, false);
    }
    run_handlers(machine, cpu);
    thread->calls[thread->depth++] =
        (struct true_call){.call = call, .start_ns = machine->ns, .met_lacking_cpu = cpu->lacks_instructions};
    leave_trap(machine, cpu, &machine->entry);
}

static void check_cost(struct machine *machine, const struct thread *thread, const struct true_call *truth,
                       const struct pt_cost *cost)
{
    bool outermost = true;
    for (unsigned i = 0; i < thread->depth; i++)
        outermost &=
            thread->calls[i].accumulator_lost || thread->calls[i].call->head.row != truth->call->head.row;
    assert_int_equal(cost->outermost, outermost);
    assert_int_equal(cost->switches, truth->switches);
    assert_int_equal(cost->interrupts, truth->interrupts);
    assert_int_equal(cost->missing,
                     truth->is_unmeasured ? PT_ALL_COUNTERS : truth->met_lacking_cpu << INSTRUCTIONS);
    machine->unmeasured += truth->met_lacking_cpu;
    if (truth->is_unmeasured)
        return;
    assert_int_equal(cost->columns[OFFCPU].net, truth->off_cpu);
    assert_int_equal(cost->columns[WALL].net, machine->ns - truth->start_ns - truth->probes);
    if (truth->met_lacking_cpu)
        return;

    const struct pt_cost_column *instructions = &cost->columns[INSTRUCTIONS];
    assert_int_equal(instructions->net, truth->work);
    assert_int_equal(instructions->in_interrupts, truth->in_interrupts);
    /* The hooks' own cost lies partly in the interrupt or the other task. */
    if (!truth->interrupts && !truth->switches)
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
    assert_int_equal(cpu->counter - cpu->account.end.values[INSTRUCTIONS] - (ENTRY_AFTER + RETURN_BEFORE),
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
    begin_hit(machine, cpu, &machine->exit);
    struct true_call *truth = &thread->calls[--thread->depth];
    struct pt_cost cost;
    assert_int_equal(pt_call_close(&cpu->account, truth->call, &cost), !truth->accumulator_lost);
    if (truth->accumulator_lost) {
        machine->lost++;
    } else {
        check_cost(machine, thread, truth, &cost);
        pt_account_lower(&cpu->account);
    }
    free(truth->call);
    end_hit(machine, cpu, &machine->exit);
}

/* The innermost call returns unseen, and then its caller does. */
static void miss_a_return(struct machine *machine, struct cpu *cpu)
{
    struct thread *thread = cpu->threads[cpu->level];
    if (thread->depth < 2 || thread->calls[thread->depth - 2].accumulator_lost || pick(machine, 20))
        return;
    free(thread->calls[--thread->depth].call);
    for (unsigned i = 0; i < thread->depth; i++)
        thread->calls[i].is_unmeasured = true;
    leave_function(machine, cpu);
}

static void enter_interrupt(struct machine *machine, struct cpu *cpu)
{
    struct thread *below = cpu->threads[cpu->level];
    if (below->kind == PT_HARD_INTERRUPT)
        return;
    const bool is_soft = below->kind == PT_TASK && pick(machine, 2);
    const struct pt_interrupt interrupt = {is_soft ? PT_SOFT_INTERRUPT : PT_HARD_INTERRUPT,
                                           .residue = is_soft ? NULL : &machine->residue};
    for (unsigned i = 0; i < below->depth; i++)
        below->calls[i].interrupts++;
    execute(machine, cpu, INTERRUPT_WAY, is_soft ? 0 : INTERRUPT_BEFORE);
    if (cpu->account.watching) {
        begin_hit(machine, cpu, &machine->hook);
        pt_interrupt_enter(&cpu->account, &interrupt);
        end_hit(machine, cpu, &machine->hook);
    }
    cpu->level++;
    cpu->threads[cpu->level] = &cpu->interrupts[cpu->level];
    cpu->threads[cpu->level]->kind = interrupt.kind;
}

static void leave_interrupt(struct machine *machine, struct cpu *cpu)
{
    if (!cpu->level)
        return;
    while (cpu->threads[cpu->level]->depth)
        leave_function(machine, cpu);
    const enum pt_level_kind kind = cpu->threads[cpu->level--]->kind;
    if (cpu->account.watching) {
        begin_hit(machine, cpu, &machine->hook);
        pt_interrupt_exit(&cpu->account, kind);
        end_hit(machine, cpu, &machine->hook);
    }
    execute(machine, cpu, INTERRUPT_WAY, kind == PT_SOFT_INTERRUPT ? 0 : INTERRUPT_AFTER);
}

static void switch_out(struct machine *machine, struct cpu *cpu)
{
    struct thread *task = cpu->threads[0];
    bool exits = pick(machine, 40) == 0, finds_no_shelf = pick(machine, 40) == 0;
    task->shelved = pt_task_has_calls(&cpu->account) && !exits && !finds_no_shelf;
    pt_task_suspend(&cpu->account, task->shelved ? &task->shelf : NULL);
    for (unsigned i = 0; i < task->depth; i++)
        task->calls[i].accumulator_lost |= !task->shelved;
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
    begin_hit(machine, cpu, &machine->hook);
    switch_out(machine, cpu);
    cpu->threads[0] = task;
    task->running = true;
    if (task->shelved) {
        take_reading(machine, cpu, &cpu->account.begin);
        pt_task_resume(&cpu->account, &task->shelf);
    }
    for (unsigned i = 0; i < task->depth; i++) {
        task->calls[i].switches++;
        task->calls[i].off_cpu += machine->ns - task->left_ns;
        task->calls[i].met_lacking_cpu |= cpu->lacks_instructions;
    }
    end_hit(machine, cpu, &machine->hook);
}

static void run_other_tracer(struct machine *machine, struct cpu *cpu)
{
    if (!cpu->account.watching)
        return;
    begin_hit(machine, cpu, &machine->hook);
    pt_tracer_enter(&cpu->account);
    end_hit(machine, cpu, &machine->hook);
    execute(machine, cpu, PROBE, pick(machine, 3000));
    begin_hit(machine, cpu, &machine->hook);
    pt_tracer_exit(&cpu->account);
    end_hit(machine, cpu, &machine->hook);
    machine->traced++;
}

static void do_work(struct machine *machine, struct cpu *cpu)
{
    execute(machine, cpu, CALL, pick(machine, 100) ? pick(machine, 3000) : 1ULL << 33);
}

static struct pt_trap trap_of(pt_s64 before, pt_s64 after)
{
    return (struct pt_trap){true, {[INSTRUCTIONS] = {before, after}, [WALL] = {before, after}}};
}

static struct machine *build_machine(uint64_t seed, struct pt_rules rules, bool hybrid)
{
    struct machine *machine = calloc(1, sizeof(*machine));
    rules.counters = COUNTERS;
    rules.keep_sleep = 1 << WALL | 1 << OFFCPU;
    rules.keep_interrupts |= rules.keep_sleep;
    machine->seed = seed;
    machine->rules = rules;
    machine->entry = trap_of(ENTRY_BEFORE, ENTRY_AFTER);
    machine->exit = trap_of(RETURN_BEFORE, RETURN_AFTER);
    machine->hook = trap_of(HOOK_BEFORE, HOOK_AFTER);
    machine->residue = (struct pt_residue){true, {[INSTRUCTIONS] = INTERRUPT_BEFORE + INTERRUPT_AFTER}};
    for (unsigned i = 0; i < CPUS; i++) {
        struct cpu *cpu = &machine->cpus[i];
        pt_account_init(&cpu->account, &rules, i);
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
        do_work,         do_work,        do_work,        enter_function,   enter_function,  enter_function,
        enter_function,  leave_function, leave_function, leave_function,   enter_interrupt, leave_interrupt,
        leave_interrupt, switch_tasks,   miss_a_return,  run_other_tracer,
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
        assert_true(machine->stayed_lone > 0 && machine->traced > 100);
        assert_true(machine->lost > 0 && (machine->unmeasured > 0) == hybrid);

        for (unsigned i = 0; i < CPUS; i++)
            while (machine->cpus[i].level)
                leave_interrupt(machine, &machine->cpus[i]);
        for (struct thread *task = machine->tasks; task < machine->tasks + TASKS; task++)
            while (task->depth)
                free(task->calls[--task->depth].call);
        free(machine);
    }
}

static void a_call_costs_only_its_own_work(void **state)
{
    simulate((struct pt_rules){0}, false);
}

static void with_interrupts_adds_their_work_but_not_their_probes(void **state)
{
    simulate((struct pt_rules){.keep_interrupts = PT_ALL_COUNTERS}, false);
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
