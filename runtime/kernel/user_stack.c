// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/user_stack.h"

#include "abi/variables.h"
#include "kernel/foreign_memory.h"
#include "kernel/programs.h"
#include "kernel/site.h"

#include <asm/syscall.h>
#include <linux/mm.h>
#include <linux/sched/task_stack.h>
#include <linux/unistd.h>
#include <linux/uprobes.h>

struct user_walk {
    u64 address, stack_pointer, frame_pointer, frame;
    const struct pt_regs *registers; /* the others, which are known only in the innermost function */
    u64 signal_registers;            /* or where a signal's frame has them, by DWARF's numbers */
    bool follows_call;
};

static bool user_value(const struct user_walk *walk, struct pt_unwind_value rule, u64 *value)
{
    if (rule.base == PT_BASE_FRAME)
        *value = walk->frame;
    else if (rule.base == PT_USER_STACK_POINTER)
        *value = walk->stack_pointer;
    else if (rule.base == PT_USER_FRAME_POINTER)
        *value = walk->frame_pointer;
    else if (walk->registers && pt_register_slot(rule.base) >= 0)
        *value = ((const u64 *)walk->registers)[pt_register_slot(rule.base)];
    else if (!walk->signal_registers || pt_register_slot(rule.base) < 0 ||
             pt_read_foreign(value, PT_USER_SPACE, walk->signal_registers + rule.base * sizeof(*value),
                             sizeof(*value)))
        return false;
    *value += rule.offset;
    return !rule.is_loaded || !pt_read_foreign(value, PT_USER_SPACE, *value, sizeof(*value));
}

/* A return probe, ours or another tool's, puts the start of a page in the place of a return address. */
static u64 before_return_probe(u64 address, u64 frame)
{
#ifdef CONFIG_UPROBES
    const u64 at_entry = frame - (IS_ENABLED(CONFIG_X86_64) ? sizeof(long) : 0);
    struct return_instance call = {.next = current->utask ? current->utask->return_instances : NULL};

    /* The kernel may be in the middle of freeing them. */
    for (u32 i = 0; PAGE_ALIGNED(address) && call.next && i < MAX_URETPROBE_DEPTH; i++) {
        if (pt_read_foreign(&call, PT_KERNEL_SPACE, (u64)call.next, sizeof(call)))
            break;
        if (call.stack == at_entry)
            return call.orig_ret_vaddr;
    }
#endif
    return address;
}

static u64 without_signature(u64 address)
{
#ifdef CONFIG_ARM64
    address &= TASK_SIZE_64 - 1;
#endif
    return address;
}

static bool step_to_caller(struct user_walk *walk, const struct pt_unwind_rule *rule)
{
    u64 address, frame_pointer, signal_registers = 0;

    if (!user_value(walk, rule->frame, &walk->frame) || !user_value(walk, rule->return_address, &address))
        return false;
    /* Only a signal's handler may be on another stack, and only a function that was stopped may take no room.
     */
    if (!rule->is_signal_frame &&
        walk->frame < walk->stack_pointer + !(walk->registers || walk->signal_registers))
        return false;
    if (!user_value(walk, rule->frame_pointer, &frame_pointer))
        frame_pointer = 0;
    /* There the function that the signal stopped may have its return address in a register. */
    if (IS_ENABLED(CONFIG_ARM64) && rule->is_signal_frame && rule->frame.base == PT_USER_STACK_POINTER)
        signal_registers = walk->stack_pointer + rule->frame.offset - PT_USER_STACK_POINTER * sizeof(u64);
    *walk = (struct user_walk){before_return_probe(without_signature(address), walk->frame), walk->frame,
                               frame_pointer, .signal_registers = signal_registers,
                               .follows_call = !rule->is_signal_frame};
    return true;
}

static const struct pt_unwind_rule *rule_at(const struct pt_user_place *place)
{
    const struct pt_program *program = place->program;
    const struct pt_unwind_row *row =
        program ? pt_program_row(program->frames, program->frame_count, sizeof(*row), place->offset) : NULL;

    return row ? &program->rules[row->rule] : NULL;
}

static void add_user_level(struct pt_worker *worker, u64 address, bool follows_call,
                           struct pt_user_place *place)
{
    worker->user_stack[worker->user_stack_depth++] = address;
    if (pt_user_place_find(address, place))
        pt_user_place_remember(address, place);
    /* A call that does not return may be the last instruction of its function. */
    if (follows_call && pt_user_place_find(address - 1, place) && PAGE_ALIGNED(address))
        pt_user_place_remember(address - 1, place);
}

static s64 walk_user_stack(struct pt_worker *worker, struct user_walk *walk, u32 most)
{
    struct pt_user_place place = {};
    const struct pt_unwind_rule *rule;

    do {
        add_user_level(worker, walk->address, walk->follows_call, &place);
        rule = rule_at(&place);
        worker->user_stack_is_cut = !rule || rule->return_address.base != PT_BASE_NONE;
    } while (rule && worker->user_stack_depth < most && step_to_caller(walk, rule) && walk->address);
    /* Go, for one, ends a stack with a return address of 0. */
    if (!walk->address && worker->user_stack[0])
        worker->user_stack_is_cut = false;
    return worker->user_stack_depth;
}

static u32 walk_from_user_registers(struct pt_worker *worker, struct pt_regs *registers, u32 most)
{
    struct user_walk walk = {instruction_pointer(registers), user_stack_pointer(registers),
                             ((const u64 *)registers)[pt_register_slot(PT_USER_FRAME_POINTER)],
                             .registers = registers};

    /* This system call is the last instruction of its code. */
    walk.follows_call = syscall_get_nr(current, registers) == __NR_rt_sigreturn;
    return walk_user_stack(worker, &walk, most);
}

/* Empties the stack. False if the task has none. */
static bool start_user_walk(struct pt_worker *worker)
{
    worker->user_stack_depth = 0;
    worker->user_stack_is_cut = false;
    return worker->user_stack && current->mm &&
           (!(current->flags & PF_KTHREAD) || pt_stands_in(&worker->context));
}

pt_s64 pt_user_stack_take(struct pt_context *c)
{
    struct pt_worker *worker = pt_worker_of(c);
    struct pt_regs *registers = pt_in_user_mode(c) ? c->registers : task_pt_regs(current);

    if (!start_user_walk(worker) || !user_mode(registers))
        return 0;
    /* At a return the function has left the stack already. It is put first, so that both ends of a call
     * agree. */
    if (c->site->family == PT_FAMILY_PROCESS && pt_is_at_return(c))
        add_user_level(worker, pt_program_address(c, c->site->process->address), false,
                       &(struct pt_user_place){});
    return walk_from_user_registers(worker, registers, PT_MAX_USER_STACK_DEPTH);
}

u32 pt_user_stack_walk(struct pt_worker *worker, struct pt_regs *registers, u32 most)
{
    return start_user_walk(worker) ? walk_from_user_registers(worker, registers, most) : 0;
}

pt_s64 pt_user_stack_take_from(struct pt_context *c, pt_s64 address, pt_s64 stack_pointer,
                               pt_s64 frame_pointer)
{
    struct user_walk walk = {address, stack_pointer, frame_pointer};

    return start_user_walk(pt_worker_of(c)) ? walk_user_stack(pt_worker_of(c), &walk, PT_MAX_USER_STACK_DEPTH)
                                            : 0;
}

pt_s64 pt_user_stack_address(struct pt_context *c, pt_s64 level)
{
    const struct pt_worker *worker = pt_worker_of(c);

    return (u64)level < worker->user_stack_depth ? worker->user_stack[level] : 0;
}

pt_s64 pt_user_stack_is_cut(struct pt_context *c)
{
    return pt_worker_of(c)->user_stack_is_cut;
}
