// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/callers.h"

#include "arch/arch.h"
#include "arch/unwind.h"
#include "arch/wrapper.h"
#include "kernel/programs.h"
#include "kernel/user_stack.h"

/* A caller in a program is the number of its file, from 1, above its offset there; or one of these. */
enum {
    CALLER_IN_OTHER_FILE = 1,
    CALLERS_CUT,
};

static unsigned long caller_in_program(u64 address)
{
    struct pt_user_place place = {};

    return pt_user_place_find(address - 1, &place) && place.program
               ? (u64)(place.program - pt_script.programs + 1) << 32 | (u32)(place.offset + 1)
               : CALLER_IN_OTHER_FILE;
}

unsigned long pt_caller_in_program(struct pt_cpu *cpu, struct pt_regs *registers)
{
    return pt_user_stack_walk(&cpu->worker, registers, 2) == 2 ? caller_in_program(cpu->worker.user_stack[1])
                                                               : CALLER_IN_OTHER_FILE;
}

static u32 take_callers_in_program(struct pt_worker *worker, struct pt_regs *registers)
{
    u32 depth = pt_user_stack_walk(worker, registers, PT_MAX_STACK_DEPTH - 1);

    for (u32 i = 0; i < depth; i++)
        worker->stack[i] = caller_in_program(worker->user_stack[i]);
    if (worker->user_stack_is_cut)
        worker->stack[depth++] = CALLERS_CUT;
    return depth;
}

bool pt_caller_lookup(struct pt_worker *worker, unsigned long caller, struct pt_found_symbol *found)
{
    const u32 index = (caller >> 32) - 1;
    const struct pt_program *program = index < pt_script.program_count ? &pt_script.programs[index] : NULL;
    const struct pt_function_row *function = pt_program_function_at(program, (u32)caller - 1);

    if ((long)caller <= 0)
        return pt_kallsyms_lookup(worker, caller - 1, found);
    found->name = function                ? program->texts + function->name
                  : caller == CALLERS_CUT ? "[cut short]"
                                          : "[unknown]";
    found->module = program ? program->path : "";
    found->report =
        (struct pt_symbol_report){.name_size = min_t(u32, pt_string_length(found->name), KSYM_NAME_LEN),
                                  .module_size = pt_string_length(found->module)};
    return true;
}

/* The kernel does not tell modules where its trampoline is. No call returns to the start of any other symbol.
 */
bool pt_returns_to_probe(struct pt_cpu *cpu, unsigned long address)
{
    struct pt_found_symbol found;

    return pt_is_in_wrapper(address) ||
           (pt_kallsyms_lookup(&cpu->worker, address, &found) && found.report.start == address);
}

static u32 drop_probes(unsigned long *stack, u32 depth, unsigned long trampoline)
{
    u32 kept = 0;

    for (u32 i = 0; i < depth; i++)
        if (!pt_is_in_wrapper(stack[i]) && stack[i] != trampoline)
            stack[kept++] = stack[i];
    return kept;
}

unsigned long pt_caller_behind_probe(struct pt_cpu *cpu, struct pt_regs *registers)
{
    enum {
        MOST_TAIL_CALLS = 8
    };
    unsigned long *stack = cpu->worker.stack;
    const u32 depth = pt_arch_unwind(registers, instruction_pointer(registers), true, stack, MOST_TAIL_CALLS);

    return drop_probes(stack, depth, pt_arch_return_address(registers)) ? stack[0] : 0;
}

u32 pt_callers_at_return(struct pt_cpu *cpu, struct pt_regs *registers)
{
    unsigned long *stack = cpu->worker.stack;

    if (user_mode(registers))
        return take_callers_in_program(&cpu->worker, registers);
    stack[0] = instruction_pointer(registers);
    return drop_probes(stack,
                       1 + pt_arch_unwind(registers, stack[0], false, stack + 1, PT_MAX_STACK_DEPTH - 1), 0);
}
