// SPDX-License-Identifier: GPL-2.0-only
/* The names and numbers of system calls. */
#include "library/syscalls.h"

#include "abi/script.h"
#include "library/constants.h"
#include "portable/format.h"

#include <asm/syscall.h>
#include <linux/kernel.h>
#include <linux/sched/task_stack.h>
#include <linux/string.h>

#define NONE PT_SYSCALL_NONE
#define CALL(name, x86_64, arm64, words) {#name, IS_ENABLED(CONFIG_X86_64) ? (x86_64) : (arm64), words},

const struct pt_syscall pt_syscalls[] = {
#include "abi/syscall_table.h"
};
const unsigned int pt_syscall_count = ARRAY_SIZE(pt_syscalls);

#undef CALL
#define BY_ARCH(x86, arm) (IS_ENABLED(CONFIG_X86_64) ? (x86) : (arm))
#define CALL(name, x86, arm) MOVED(name, x86, arm, "", "")
#define MOVED(name, x86, arm, x86_sources, arm_sources) \
    {#name, BY_ARCH(x86, arm), BY_ARCH(x86_sources, arm_sources)},

static const struct compat_call {
    const char *name;
    int number;
    const char *sources;
} compat_calls[] = {
#include "library/compat_syscall_table.h"
};

static const struct compat_call *find_compat(u64 number)
{
    for (const struct compat_call *call = compat_calls; call < compat_calls + ARRAY_SIZE(compat_calls);
         call++)
        if (call->number >= 0 && call->number == number)
            return call;
    return NULL;
}

const char *pt_compat_syscall_name(pt_u64 number)
{
    const struct compat_call *call = find_compat(number);

    return call ? call->name : NULL;
}

/* A 32-bit call has its own row even at the site of syscall.compat, which is `otherwise`. */
static const struct pt_syscall *compat_row(u64 number, const struct pt_syscall *otherwise)
{
    /* A handler asks many times. CPUs that race here store the same row. */
    static const struct pt_syscall *known[PT_COMPAT_SYSCALL_LIMIT];
    const struct pt_syscall *found = number < PT_COMPAT_SYSCALL_LIMIT ? READ_ONCE(known[number]) : otherwise;
    const char *name = found ? NULL : pt_compat_syscall_name(number);

    if (!name)
        return found ?: otherwise;
    /* Of two rows with one name, this architecture's has a number. */
    for (const struct pt_syscall *row = pt_syscalls; row < pt_syscalls + pt_syscall_count; row++)
        if (pt_string_compare(row->name, name) == 0 && (!found || row->number != NONE))
            found = row;
    WRITE_ONCE(known[number], found);
    return found;
}

/* The table of 32-bit calls explains `source`. */
static s64 gather(const u32 *registers, char source, bool is_signed)
{
    switch (source) {
    case 'a' ... 'e':
        return registers[source - 'a'] | (u64)registers[source - 'a' + 1] << 32;
    case 'r' ... 't':
        return (u16)registers[source - 'r'] == U16_MAX ? -1 : (u16)registers[source - 'r'];
    case 'p':
        return (s64)registers[5] * 4096;
    case '-':
        return 0;
    default:
        return is_signed ? (s64)(s32)registers[source - '0'] : (s64)registers[source - '0'];
    }
}

void pt_syscall_widen_arguments(const struct pt_syscall *probed, pt_s64 *arguments)
{
    const u32 number = syscall_get_nr(current, task_pt_regs(current));
    const struct compat_call *call = find_compat(number);
    const char *word = compat_row(number, probed)->words, *sources = call ? call->sources : "";
    u32 registers[PT_SYSCALL_ARGUMENTS];

    for (u32 i = 0; i < PT_SYSCALL_ARGUMENTS; i++)
        registers[i] = arguments[i];
    for (u32 i = 0; i < PT_SYSCALL_ARGUMENTS; i++) {
        arguments[i] = gather(registers, *sources ? *sources++ : '0' + i, str_has_prefix(word, "long:"));
        word = skip_spaces(word + strcspn(word, " "));
    }
}

static bool is_real(s64 number)
{
    return number >= 0 && number < PT_SYSCALL_UNKNOWN;
}

static bool is_in_syscall(const struct pt_context *c)
{
    return c->site && c->site->family == PT_FAMILY_SYSCALL;
}

/* Negative unless a 32-bit call is probed. */
static s64 compat_number(const struct pt_context *c)
{
    return is_in_syscall(c) ? c->arguments[PT_SYSCALL_NUMBER] - PT_SYSCALL_COMPAT_BASE : -1;
}

const struct pt_syscall *pt_probed_syscall(const struct pt_context *c)
{
    const struct pt_syscall *row = &pt_syscalls[is_in_syscall(c) ? c->site->syscall : 0];

    return row->number == PT_SYSCALL_COMPAT ? compat_row(compat_number(c), row) : row;
}

enum pt_structure_layout pt_syscall_layout(const struct pt_context *c)
{
    /* From clock_gettime64 on, every architecture has the same numbers and 64-bit times. */
    const s64 first_wide = 403, number = compat_number(c);

    if (number < 0)
        return PT_LAYOUT_64;
    return number >= first_wide || pt_string_compare(pt_probed_syscall(c)->name, "prlimit64") == 0
               ? PT_LAYOUT_32_WIDE
               : PT_LAYOUT_32;
}

static const struct pt_syscall *find_by_number(const struct pt_context *c, s64 number)
{
    /* It is nearly always the probed one. */
    const struct pt_syscall *probed = pt_probed_syscall(c);

    if (probed->number == number)
        return probed;
    for (const struct pt_syscall *call = pt_syscalls; call < pt_syscalls + pt_syscall_count; call++)
        if (call->number == number)
            return call;
    return NULL;
}

void pt_syscall_name(struct pt_context *c, pt_u32 where, char *out, pt_s64 number)
{
    const struct pt_syscall *call = is_real(number) ? find_by_number(c, number) : NULL;
    struct pt_sink sink = pt_sink_open(c, out);
    const char *name = call ? call->name
                       : number >= PT_SYSCALL_COMPAT_BASE
                           ? pt_compat_syscall_name(number - PT_SYSCALL_COMPAT_BASE)
                           : NULL;

    if (name)
        pt_sink_text(&sink, name);
    else if (number >= PT_SYSCALL_COMPAT_BASE)
        pt_sink_number(&sink, "compat_%d", number - PT_SYSCALL_COMPAT_BASE);
    else
        pt_sink_number(&sink, "unknown_%d", number);
    pt_sink_close(c, where, &sink);
}

pt_s64 pt_syscall_number(const char *name)
{
    for (const struct pt_syscall *call = pt_syscalls; call < pt_syscalls + pt_syscall_count; call++)
        if (is_real(call->number) && pt_string_compare(call->name, name) == 0)
            return call->number;
    return -1;
}

pt_s64 pt_syscall_result_format(struct pt_context *c)
{
    const char *result = strchr(pt_probed_syscall(c)->words, '=');

    return !result ? 1 : result[1] == 'h' ? 2 : 3;
}
