// SPDX-License-Identifier: GPL-2.0-only
/* The names and numbers of system calls. */
#include "library/syscalls.h"

#include "abi/script.h"
#include "library/compat_syscalls.h"
#include "library/constants.h"
#include "portable/format.h"

#include <linux/kernel.h>
#include <linux/string.h>

#define NONE PT_SYSCALL_NONE
#define CALL(name, x86_64, arm64, words) {#name, IS_ENABLED(CONFIG_X86_64) ? (x86_64) : (arm64), words},

const struct pt_syscall pt_syscalls[] = {
#include "abi/syscall_table.h"
};
const unsigned int pt_syscall_count = ARRAY_SIZE(pt_syscalls);
#undef CALL
#undef NONE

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

    return row->number == PT_SYSCALL_COMPAT ? pt_compat_syscall_row(compat_number(c), row) : row;
}

enum pt_structure_layout pt_syscall_layout(const struct pt_context *c)
{
    /* From clock_gettime64 on, every architecture has the same numbers and 64-bit times. */
    const s64 first_wide = 403, number = compat_number(c);

    if (number < 0)
        return PT_LAYOUT_64;
    return (number >= first_wide && number < PT_CARRIED_BASE) ||
                   pt_string_compare(pt_probed_syscall(c)->name, "prlimit64") == 0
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
