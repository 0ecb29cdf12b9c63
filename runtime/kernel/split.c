// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/split.h"

#include "arch/arch.h"
#include "kernel/callers.h"
#include "kernel/kallsyms.h"
#include "kernel/profile.h"

/* Without what the compiler adds to the name of a copy or a part, as in the rows' own names. */
static const char *caller_name(struct pt_cpu *cpu, u64 return_address)
{
    struct pt_found_symbol found;

    if (!pt_caller_lookup(&cpu->worker, return_address, &found))
        return "[unknown]";
    if (found.name == cpu->worker.symbol)
        cpu->worker.symbol[strcspn(found.name, ".+")] = '\0';
    return found.name;
}

static const char *find_key_text(struct pt_cpu *cpu, struct pt_question question)
{
    switch (pt_config.split) {
    case PT_BY_CALLER:
        return caller_name(cpu, question.words[0]);
    case PT_BY_CGROUP:
        return pt_cgroup_path(cpu) ?: "[too long]";
    case PT_BY_PROCESS:
        memcpy(cpu->text, question.words, sizeof(question.words));
        cpu->text[sizeof(question.words) - 1] = '\0';
        return cpu->text;
    default:
        return NULL;
    }
}

const char *pt_key_text(struct pt_cpu *cpu, struct pt_question question)
{
    const char *text = find_key_text(cpu, question);
    /* A C++ name may be of any length, and a row's key has no more room than this. */
    const size_t length =
        text ? strnlen(text, (pt_config.split == PT_BY_CGROUP ? PT_CGROUP_PATH_SIZE : KSYM_NAME_LEN) - 1) : 0;

    memmove(cpu->text, text ?: "", length);
    cpu->text[length] = '\0';
    return text ? cpu->text : NULL;
}

/* PT_NO_ROW where the question is of an address that is no caller's. */
static noinline u32 find_keyed_row(struct pt_cpu *cpu, struct pt_question question)
{
    const char *text;
    u32 row;

    if (pt_config.split == PT_BY_CALLER && pt_returns_to_probe(cpu, question.words[0]))
        return PT_NO_ROW;
    text = pt_key_text(cpu, question);
    row = pt_profile_keyed_row(question.topic, text ? 0 : (s64)question.words[0], text);
    return row == PT_NO_ROW ? question.topic : row;
}

static u32 keyed_row(struct pt_cpu *cpu, struct pt_question question)
{
    struct pt_memo *memo = pt_memo_find(cpu, question);

    return pt_memo_answers(memo, question) ? memo->answer
                                           : pt_memo_keep(memo, question, find_keyed_row(cpu, question));
}

static noinline u32 row_of_caller(struct pt_cpu *cpu, u32 site, struct pt_regs *registers)
{
    u32 row;

    if (user_mode(registers) && pt_program_callers)
        return keyed_row(cpu, (struct pt_question){{pt_program_callers->at_entry(cpu, registers)}, site});
    row = keyed_row(cpu, (struct pt_question){{pt_arch_return_address(registers)}, site});
    if (row == PT_NO_ROW)
        row = keyed_row(cpu, (struct pt_question){{pt_caller_behind_probe(cpu, registers)}, site});
    return row == PT_NO_ROW ? site : row;
}

u32 pt_split_row(struct pt_cpu *cpu, u32 site, struct pt_regs *registers)
{
    return pt_config.split == PT_BY_CALLER ? row_of_caller(cpu, site, registers)
                                           : keyed_row(cpu, pt_task_question(cpu, site));
}
