// SPDX-License-Identifier: GPL-2.0-only
/* The names and numbers of system calls. */
#include "library/syscalls.h"

#include "abi/script.h"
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
#define CALL(name, x86, arm) {#name, IS_ENABLED(CONFIG_X86_64) ? (x86) : (arm)},

static const struct {
    const char *name;
    int number;
} compat_calls[] = {
#include "library/compat_syscall_table.h"
};

const char *pt_compat_syscall_name(pt_u64 number)
{
    for (size_t i = 0; i < ARRAY_SIZE(compat_calls); i++)
        if (compat_calls[i].number >= 0 && compat_calls[i].number == number)
            return compat_calls[i].name;
    return NULL;
}

void pt_syscall_widen_arguments(const struct pt_syscall *call, pt_s64 *arguments)
{
    const char *word = call->words;

    for (u32 i = 0; i < PT_SYSCALL_ARGUMENTS; i++) {
        arguments[i] = str_has_prefix(word, "long:") ? (s64)(s32)arguments[i] : (s64)(u32)arguments[i];
        word = skip_spaces(word + strcspn(word, " "));
    }
}

static bool is_real(s64 number)
{
    return number >= 0 && number < PT_SYSCALL_UNKNOWN;
}

const struct pt_syscall *pt_probed_syscall(const struct pt_context *c)
{
    return &pt_syscalls[c->site && c->site->family == PT_FAMILY_SYSCALL ? c->site->syscall : 0];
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
