// SPDX-License-Identifier: GPL-2.0-only
/* The record of `pmtap sample`. A sample is one record, so a full buffer drops all of it or nothing. */
#include "abi/variables.h"
#include "arch/unwind.h"
#include "kernel/foreign_memory.h"
#include "kernel/intervals.h"
#include "kernel/kallsyms.h"
#include "kernel/output.h"
#include "kernel/split.h"
#include "kernel/tasks.h"
#include "library/sample.h"

#include <linux/sched/clock.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>

enum {
    /* In an epilogue, x86's unwinding tables still look for registers that were popped. */
    BELOW_STACK_POINTER = 128,
    STACK_PIECE = 256,
};

/* Null for a task that never runs in user space. */
static struct pt_regs *user_registers(const struct pt_context *c, const struct pt_sample_report *report)
{
    if (report->flags & PT_SAMPLE_IN_USER)
        return c->registers;
    return current->mm && !(current->flags & PF_KTHREAD) && user_mode(task_pt_regs(current))
               ? task_pt_regs(current)
               : NULL;
}

static u64 user_stack_start(struct pt_regs *registers)
{
    const u64 pointer = user_stack_pointer(registers),
              below = round_down(pointer - BELOW_STACK_POINTER, STACK_PIECE);
    char byte;

    return pt_read_foreign(&byte, PT_USER_SPACE, below, 1) ? round_down(pointer, STACK_PIECE) : below;
}

/* As far as its pages are in memory. */
static u32 user_stack_size(u64 start)
{
    u64 end = start;
    char byte;

    while (end - start < PT_MAX_USER_STACK && !pt_read_foreign(&byte, PT_USER_SPACE, end, 1))
        end = round_down(end, PAGE_SIZE) + PAGE_SIZE;
    return min_t(u64, end - start, PT_MAX_USER_STACK);
}

/* user_stack_size has seen that none of these pages is a device's. */
static void write_user_state(struct pt_ring *ring, struct pt_regs *registers, u64 start, u32 size)
{
    const u64 head[] = {instruction_pointer(registers), start};
    char piece[STACK_PIECE];

    static_assert(offsetof(struct pt_user_state, registers) == sizeof(head));
    pt_ring_write(ring, head, sizeof(head));
    for (u32 number = 0; number < PT_USER_REGISTERS; number++) {
        const s64 slot = pt_register_slot(number);
        const u64 value = slot < 0 ? 0 : ((const u64 *)registers)[slot];

        pt_ring_write(ring, &value, sizeof(value));
    }
    for (u32 done = 0; done < size; done += sizeof(piece)) {
        if (copy_from_user_nofault(piece, (const void __user *)(start + done), sizeof(piece)) &&
            pt_read_foreign(piece, PT_USER_SPACE, start + done, sizeof(piece)))
            memset(piece, 0, sizeof(piece));
        pt_ring_write(ring, piece, sizeof(piece));
    }
}

static u64 memory_field(struct pt_context *c, u32 fields, enum pt_sample_field field)
{
    return (fields & field) && pt_sample_has(field) ? pt_sample_memory(c, field) : 0;
}

/* The symbol is looked up at once, so that pmtap need not keep every data address until the end. */
static void describe_data(struct pt_context *c, u32 fields, struct pt_sample_report *report,
                          struct pt_found_symbol *symbol)
{
    report->flags |= PT_SAMPLE_HAS_DATA;
    report->data_address = memory_field(c, fields, PT_SAMPLE_ADDRESS);
    report->latency = memory_field(c, fields, PT_SAMPLE_LATENCY);
    report->data_source = memory_field(c, fields, PT_SAMPLE_SOURCE);
    if ((s64)report->data_address < 0 && pt_kallsyms_lookup(pt_worker_of(c), report->data_address, symbol))
        report->flags |= PT_SAMPLE_HAS_DATA_SYMBOL;
}

static void write_branches(struct pt_ring *ring, u32 count)
{
    const struct perf_branch_stack *stack = __this_cpu_read(pt_current_sample)->data->br_stack;
    const u32 timed = pt_any_branch_is_timed(stack) ? PT_BRANCH_IS_TIMED : 0;

    for (const struct perf_branch_entry *branch = stack->entries; count--; branch++) {
        const struct pt_branch_report report = {branch->from, branch->to, branch->cycles,
                                                timed | (branch->predicted ? PT_BRANCH_WAS_PREDICTED : 0) |
                                                    (branch->mispred ? PT_BRANCH_WAS_MISPREDICTED : 0)};

        pt_ring_write(ring, &report, sizeof(report));
    }
}

static void write_sample(struct pt_worker *worker, const struct pt_sample_report *report, const char *key,
                         const struct pt_found_symbol *symbol, struct pt_regs *user, u64 user_stack)
{
    const bool has_symbol = report->flags & PT_SAMPLE_HAS_DATA_SYMBOL;
    const u32 callers_size = report->caller_count * sizeof(u64),
              size = sizeof(*report) + report->key_size + callers_size +
                     report->branch_count * sizeof(struct pt_branch_report) + report->user_size +
                     (has_symbol ? pt_found_symbol_size(symbol) : 0);

    if (!pt_output_begin(worker, &(struct pt_record){PT_RECORD_SAMPLE, .size = size}))
        return;
    pt_ring_write(&worker->ring, report, sizeof(*report));
    pt_ring_write(&worker->ring, key, report->key_size);
    pt_ring_write(&worker->ring, worker->stack + 1, callers_size);
    if (report->branch_count)
        write_branches(&worker->ring, report->branch_count);
    if (user)
        write_user_state(&worker->ring, user, user_stack, report->user_size - sizeof(struct pt_user_state));
    if (has_symbol)
        pt_found_symbol_write(worker, symbol);
}

static const char *find_sample_key(struct pt_sample_report *report)
{
    struct pt_cpu *cpu = raw_cpu_read(pt_cpus);
    struct pt_question question;
    const char *text;

    if (!pt_config.split || pt_config.split == PT_BY_CALLER)
        return "";
    question = pt_task_question(cpu, 0);
    text = pt_key_text(cpu, question);
    report->key_number = question.words[0];
    report->key_size = text ? pt_string_length(text) + 1 : 0;
    return text ?: "";
}

void pt_send_sample(struct pt_context *c, pt_u32 fields)
{
    struct pt_sample_report report = {.period = pt_sample_period(),
                                      .ip = pt_probe_address(c),
                                      .time = local_clock(),
                                      .pid = pt_pid_for_runner(current),
                                      .interval = READ_ONCE(pt_intervals_ended)};
    struct pt_found_symbol symbol = {0};
    struct pt_regs *user;
    u64 user_stack = 0;

    static_assert(sizeof(report.task) >= PT_LEAST_STRING_SIZE);
    pt_execname(c, report.task);
    if (pt_in_user_mode(c)) {
        report.flags |= PT_SAMPLE_IN_USER;
    } else if (fields & PT_SAMPLE_STACK) {
        /* The stack starts with the sample's own address. pmtap finds a skipped caller by disassembly. */
        report.caller_count = pt_stack_walk(c) - 1;
        report.link_register = pt_arch_link_register(c->registers);
        pt_arch_stack_top(c->registers, report.stack_top, PT_STACK_TOP_WORDS);
    }
    if ((fields & PT_SAMPLE_ADDRESS) && pt_sample_has(PT_SAMPLE_ADDRESS))
        describe_data(c, fields, &report, &symbol);
    /* Branches that are missing count as a loss, and the rest of the sample is still sent. */
    if (fields & PT_SAMPLE_BRANCHES)
        report.branch_count = pt_branch_count(c);
    user = fields & PT_SEND_USER_STATE ? user_registers(c, &report) : NULL;
    if (user) {
        user_stack = user_stack_start(user);
        report.user_size = sizeof(struct pt_user_state) + user_stack_size(user_stack);
    }
    write_sample(pt_worker_of(c), &report, find_sample_key(&report), &symbol, user, user_stack);
    pt_output_publish_in_any_order(pt_worker_of(c));
}
