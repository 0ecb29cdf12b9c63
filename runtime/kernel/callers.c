// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/callers.h"

#include "arch/arch.h"
#include "arch/unwind.h"
#include "arch/wrapper.h"
#include "kernel/cpu.h"

const struct pt_program_callers *pt_program_callers;

bool pt_caller_lookup(struct pt_worker *worker, unsigned long caller, struct pt_found_symbol *found)
{
    if ((long)caller <= 0)
        return pt_kallsyms_lookup(worker, caller - 1, found);
    return pt_program_callers && pt_program_callers->lookup(caller, found);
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

    if (user_mode(registers) && pt_program_callers)
        return pt_program_callers->at_return(&cpu->worker, registers);
    stack[0] = instruction_pointer(registers);
    return drop_probes(stack,
                       1 + pt_arch_unwind(registers, stack[0], false, stack + 1, PT_MAX_STACK_DEPTH - 1), 0);
}
