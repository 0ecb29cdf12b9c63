// SPDX-License-Identifier: GPL-2.0-only
#include "library/compat_syscalls.h"

#include "abi/script.h"

#include <asm/syscall.h>
#include <linux/ipc.h>
#include <linux/string.h>
#include <linux/uaccess.h>

enum {
    X86_SOCKETCALL = 102,
    X86_IPC = 117,
    OPERATION_LIMIT = 32,
    /* No operation has this number. With a version, msgrcv has all of its arguments in registers. */
    LATER_MSGRCV = OPERATION_LIMIT - 1,
};

#define CARRIED_NUMBER(carrier, operation) \
    (PT_CARRIED_BASE + ((carrier) == X86_IPC ? OPERATION_LIMIT : 0) + (operation))

#define NONE PT_SYSCALL_NONE
#define BY_ARCH(x86, arm) (IS_ENABLED(CONFIG_X86_64) ? (x86) : (arm))
#define CALL(name, x86, arm) MOVED(name, x86, arm, "", "")
#define MOVED(name, x86, arm, x86_sources, arm_sources) \
    {#name, BY_ARCH(x86, arm), BY_ARCH(x86_sources, arm_sources)},
#define CARRIED(name, carrier, operation, sources) \
    MOVED(name, (s64)CARRIED_NUMBER(X86_##carrier, operation), NONE, sources, "")

static const struct compat_call {
    const char *name;
    s64 number;
    const char *sources;
} compat_calls[] = {
#include "library/compat_syscall_table.h"
};
#undef CALL
#undef NONE

static const struct compat_call *find_compat(u64 number)
{
    for (const struct compat_call *call = compat_calls; call < compat_calls + ARRAY_SIZE(compat_calls);
         call++)
        if (call->number >= 0 && call->number == number)
            return call;
    return NULL;
}

static const char *sources_of(u64 number)
{
    const struct compat_call *call = find_compat(number);

    return call ? call->sources : "";
}

const char *pt_compat_syscall_name(u64 number)
{
    const struct compat_call *call = find_compat(number);

    return call ? call->name : NULL;
}

const struct pt_syscall *pt_compat_syscall_row(u64 number, const struct pt_syscall *otherwise)
{
    /* A handler asks many times. CPUs that race here store the same row. */
    static const struct pt_syscall *known[PT_COMPAT_INDEX_COUNT];
    const struct pt_syscall *found = READ_ONCE(known[pt_compat_index(number)]);
    const char *name = found ? NULL : pt_compat_syscall_name(number);

    if (!name)
        return found ?: otherwise;
    /* Of two rows with one name, this architecture's has a number. */
    for (const struct pt_syscall *row = pt_syscalls; row < pt_syscalls + pt_syscall_count; row++)
        if (pt_string_compare(row->name, name) == 0 && (!found || row->number != PT_SYSCALL_NONE))
            found = row;
    WRITE_ONCE(known[pt_compat_index(number)], found);
    return found;
}

struct compat_words {
    u32 registers[PT_SYSCALL_ARGUMENTS], block[PT_SYSCALL_ARGUMENTS];
};

/* False if the block cannot be read. */
static bool read_compat_words(u64 number, const char *sources, const s64 *arguments,
                              struct compat_words *words)
{
    const unsigned long block = (u32)arguments[number >= CARRIED_NUMBER(X86_IPC, 0) ? 4 : 1];
    size_t size = 0;

    *words = (struct compat_words){};
    for (u32 i = 0; i < PT_SYSCALL_ARGUMENTS; i++)
        words->registers[i] = arguments[i];
    for (; *sources; sources++)
        size += *sources >= 'A' && *sources <= 'F' ? sizeof(u32) : 0;
    return !size || !copy_from_user_nofault(words->block, (const void __user *)block, size);
}

static u32 ipc_operation(u32 word)
{
    const u32 operation = word & 0xffff, version = word >> 16;

    return operation == LATER_MSGRCV ? 0 : operation == MSGRCV && version ? LATER_MSGRCV : operation;
}

u64 pt_carried_call(u32 number, struct pt_regs *registers)
{
    s64 arguments[PT_SYSCALL_ARGUMENTS];
    const struct compat_call *call;
    struct compat_words words;
    u32 operation;

    if (!IS_ENABLED(CONFIG_X86_64) || (number != X86_SOCKETCALL && number != X86_IPC))
        return number;
    syscall_get_arguments(current, registers, (unsigned long *)arguments);
    operation = number == X86_IPC ? ipc_operation(arguments[0]) : (u32)arguments[0];
    call = operation < OPERATION_LIMIT ? find_compat(CARRIED_NUMBER(number, operation)) : NULL;
    return call && read_compat_words(call->number, call->sources, arguments, &words) ? call->number : number;
}

/* The table of 32-bit calls explains `source`. */
static s64 gather(const struct compat_words *words, char source, bool is_signed)
{
    const u32 *registers = words->registers;
    u32 word;

    switch (source) {
    case 'a' ... 'e':
        return registers[source - 'a'] | (u64)registers[source - 'a' + 1] << 32;
    case 'r' ... 't':
        return (u16)registers[source - 'r'] == U16_MAX ? -1 : (u16)registers[source - 'r'];
    case 'u' ... 'w':
        return registers[source - 'u' + 1] & ~IPC_64;
    case 'p':
        return (s64)registers[5] * 4096;
    case '-':
        return 0;
    default:
        word = source >= 'A' ? words->block[source - 'A'] : registers[source - '0'];
        return is_signed ? (s64)(s32)word : (s64)word;
    }
}

void pt_syscall_widen_arguments(u64 number, const struct pt_syscall *probed, pt_s64 *arguments)
{
    const char *word = pt_compat_syscall_row(number, probed)->words, *sources = sources_of(number);
    struct compat_words words;

    read_compat_words(number, sources, arguments, &words);
    for (u32 i = 0; i < PT_SYSCALL_ARGUMENTS; i++) {
        arguments[i] = gather(&words, *sources ? *sources++ : '0' + i, str_has_prefix(word, "long:"));
        word = skip_spaces(word + strcspn(word, " "));
    }
}

int pt_compat_argument_register(u64 number, u32 index)
{
    const char *sources = sources_of(number);

    if (index >= strlen(sources))
        return number < PT_CARRIED_BASE ? (int)index : -1;
    return sources[index] >= '0' && sources[index] <= '5' ? sources[index] - '0' : -1;
}
