// SPDX-License-Identifier: GPL-2.0-only
/*
 * Follows the plugin's record, and prints what each call of the selected tasks cost, as doc/measuring.md
 * defines it.
 *
 *     replay RECORD KALLSYMS [--list]
 *
 * With --list it prints each instruction instead, after its task's count so far.
 *
 * Each task has a count and a stack. A function is open from its first instruction until a return arrives at
 * the address of a call below it on that stack, which also settles tail calls and the thunks that return
 * elsewhere. An interrupt or a softirq's handler puts the count back as it found it.
 */
#include "symbols.h"
#include "tally.h"
#include "trace.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_TASKS = 512,
    MAX_DEPTH = 1024,
    VECTOR_BYTES = 128,
    VECTOR_KINDS = 4, /* of which the first is for faults, traps and system calls */
};

enum frame_kind {
    FRAME_CALL,
    FRAME_FUNCTION,
    FRAME_SOFTIRQ,
    FRAME_INTERRUPT,
    FRAME_EXCEPTION,
};

struct frame {
    enum frame_kind kind;
    uint64_t count;   /* the task's, when the frame began */
    uint64_t address; /* that a call returns to */
    uint64_t pending; /* the task's, under an interrupt */
    const struct symbol *symbol;
    bool is_wanted; /* a function that began a call of a selected task */
};

static struct task {
    uint64_t address; /* where the kernel saves its registers; 0 until that is known */
    bool is_selected;
    uint64_t count;
    /* The step that began last, or 0. Only the next one shows whether it completed, and where a return went.
     */
    uint64_t pending;
    unsigned depth;
    struct frame frames[MAX_DEPTH];
} tasks[MAX_TASKS], *task = tasks;

static const struct symbol *last_symbol;
static bool lists_steps;

static void push(struct frame frame)
{
    if (task->depth == MAX_DEPTH)
        errx(1, "a task's stack grows without end in %s", last_symbol->name);
    frame.count = task->count;
    task->frames[task->depth++] = frame;
}

static bool is_in_interrupt(void)
{
    for (unsigned i = 0; i < task->depth; i++)
        if (task->frames[i].kind == FRAME_INTERRUPT)
            return true;
    return false;
}

static bool is_entry_from_cpu(const struct frame *frame)
{
    return frame->kind == FRAME_INTERRUPT || frame->kind == FRAME_EXCEPTION;
}

static void return_to(uint64_t address)
{
    unsigned depth = task->depth;
    for (; depth > 0 && task->frames[depth - 1].address != address; depth--)
        if (is_entry_from_cpu(&task->frames[depth - 1]))
            return;
    while (depth > 0 && task->depth >= depth) {
        const struct frame *frame = &task->frames[--task->depth];
        if (frame->is_wanted)
            tally_add(frame->symbol->function, task->count - frame->count, is_in_interrupt());
        if (frame->kind == FRAME_SOFTIRQ)
            task->count = frame->count;
    }
}

static void complete_pending(uint64_t next)
{
    if (!task->pending || task->pending == step_make(STEP_STRING, next))
        return;
    task->count++;
    if (step_kind(task->pending) == STEP_RETURN)
        return_to(next);
}

static void return_from_exception(void)
{
    task->count++;
    task->pending = 0;
    while (task->depth > 0) {
        const struct frame *frame = &task->frames[--task->depth];
        if (frame->kind == FRAME_INTERRUPT) {
            task->count = frame->count;
            task->pending = frame->pending;
        }
        if (is_entry_from_cpu(frame))
            return;
    }
}

/* As one of ROLE_INTERRUPT, ROLE_FAULT and ROLE_TRAP, why the CPU came to this address by itself; or 0. */
static unsigned cause_of_entry(const struct symbol *symbol, uint64_t address)
{
    if (symbol->roles & ROLE_VECTORS) {
        if (address % VECTOR_BYTES != 0 || (last_symbol->roles & ROLE_VECTORS))
            return 0;
        return address / VECTOR_BYTES % VECTOR_KINDS == 0 ? ROLE_FAULT : ROLE_INTERRUPT;
    }
    if (symbol->roles & ROLE_INTERRUPT_STUBS)
        return symbol != last_symbol ? ROLE_INTERRUPT : 0;
    return address == symbol->start ? symbol->roles & (ROLE_INTERRUPT | ROLE_FAULT | ROLE_TRAP) : 0;
}

static void enter_from_cpu(unsigned cause)
{
    task->count += cause == ROLE_TRAP && task->pending;
    push((struct frame){cause == ROLE_INTERRUPT ? FRAME_INTERRUPT : FRAME_EXCEPTION,
                        .pending = task->pending});
}

/* The compiler moves most of some functions into f.part.N, which f then calls. */
static bool continues_call(const struct symbol *symbol)
{
    if (!strchr(symbol->name, '.'))
        return false;
    for (unsigned i = task->depth; i-- > 0;) {
        const struct symbol *caller = task->frames[i].symbol;
        if (caller)
            return caller != symbol && strcmp(caller->function, symbol->function) == 0 &&
                   !strstr(caller->name, ".part");
    }
    return false;
}

static void enter_function(const struct symbol *symbol)
{
    if (symbol->roles & ROLE_STARTS_TASK)
        task->depth = 0; /* it may have the address of one that has ended */
    if (symbol->roles & (ROLE_STARTS_TASK | ROLE_DESELECTS))
        task->is_selected = false;
    if (symbol->roles & ROLE_SOFTIRQ)
        push((struct frame){.kind = FRAME_SOFTIRQ});
    push((struct frame){FRAME_FUNCTION, .symbol = symbol,
                        .is_wanted = task->is_selected && !continues_call(symbol)});
    if (symbol->roles & ROLE_SELECTS)
        task->is_selected = true;
}

static void begin_instruction(uint64_t step)
{
    uint64_t address = step_address(step);
    const struct symbol *symbol = symbols_find(address);
    unsigned cause = cause_of_entry(symbol, address);
    bool is_loop = task->pending && step_kind(task->pending) != STEP_CALL &&
                   step_address(task->pending) - symbol->start < symbol->end - symbol->start;
    if (cause)
        enter_from_cpu(cause);
    else
        complete_pending(address);
    if (address == symbol->start && !cause && !is_loop && !strstr(symbol->name, ".cold"))
        enter_function(symbol);
    if (lists_steps)
        printf("%td %" PRIu64 " %s+%#" PRIx64 "\n", task - tasks, task->count, symbol->name,
               address - symbol->start);
    task->pending = step;
    last_symbol = symbol;
    /* Elsewhere, x86 uses iret only to serialise. */
    if (step_kind(step) == STEP_EXCEPTION_RETURN && (symbol->roles & ROLE_ENTRY_CODE))
        return_from_exception();
}

static void switch_to(uint64_t address)
{
    for (task = tasks; task->address && task->address != address;)
        if (++task == tasks + MAX_TASKS)
            errx(1, "there are more than %d tasks", MAX_TASKS);
    task->address = address;
}

static void take_step(uint64_t step)
{
    switch (step_kind(step)) {
    case STEP_RETURN_ADDRESS:
        push((struct frame){FRAME_CALL, .address = step_address(step)});
        break;
    case STEP_USER:
        task->depth = 0;
        task->pending = 0;
        break;
    case STEP_SAVED:
        if (last_symbol->roles & ROLE_SWITCHES_TASKS)
            task->address = step_address(step);
        break;
    case STEP_RESTORED:
        if (last_symbol->roles & ROLE_SWITCHES_TASKS)
            switch_to(step_address(step));
        break;
    default:
        begin_instruction(step);
    }
}

int main(int argc, char **argv)
{
    lists_steps = argc == 4 && strcmp(argv[3], "--list") == 0;
    if (argc != 3 && !lists_steps)
        errx(2, "usage: replay RECORD KALLSYMS [--list]");
    symbols_load(argv[2]);
    last_symbol = symbols_find(0);
    FILE *record = fopen(argv[1], "re");
    if (!record)
        err(1, "cannot open %s", argv[1]);
    for (uint64_t step; fread_unlocked(&step, sizeof(step), 1, record) == 1;)
        take_step(step);
    fclose(record);
    if (!lists_steps)
        tally_print();
    return 0;
}
