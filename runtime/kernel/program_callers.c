// SPDX-License-Identifier: GPL-2.0-only
/* The callers of a program's function, as numbers that are the same in every process. */
#include "kernel/callers.h"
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

static unsigned long caller_at_user_entry(struct pt_cpu *cpu, struct pt_regs *registers)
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

static bool name_caller_in_program(unsigned long caller, struct pt_found_symbol *found)
{
    const u32 index = (caller >> 32) - 1;
    const struct pt_program *program = index < pt_script.program_count ? &pt_script.programs[index] : NULL;
    const struct pt_function_row *function = pt_program_function_at(program, (u32)caller - 1);

    found->name = function                ? program->texts + function->name
                  : caller == CALLERS_CUT ? "[cut short]"
                                          : "[unknown]";
    found->module = program ? program->path : "";
    found->report =
        (struct pt_symbol_report){.name_size = min_t(u32, pt_string_length(found->name), KSYM_NAME_LEN),
                                  .module_size = pt_string_length(found->module)};
    return true;
}

void pt_program_callers_install(void)
{
    static const struct pt_program_callers operations = {caller_at_user_entry, take_callers_in_program,
                                                         name_caller_in_program};

    pt_program_callers = &operations;
}
