// SPDX-License-Identifier: GPL-2.0-only
#include "arch/registers.h"

#include <linux/compat.h>
#include <linux/string.h>

#define SLOT(member) (offsetof(struct pt_regs, member) / sizeof(long))

/* abi/variables.h relies on this order. */
static_assert(SLOT(r15) == 0 && SLOT(bp) == 4 && SLOT(ax) == 10 && SLOT(di) == 14 && SLOT(ip) == 16 &&
              SLOT(sp) == 19);

/* Each also has a name with "r" before it, and one with "e" for its low half. */
static const struct {
    const char *name;
    u8 slot;
} registers[] = {
    {"ax", SLOT(ax)},   {"bx", SLOT(bx)},       {"cx", SLOT(cx)},
    {"dx", SLOT(dx)},   {"si", SLOT(si)},       {"di", SLOT(di)},
    {"bp", SLOT(bp)},   {"sp", SLOT(sp)},       {"ip", SLOT(ip)},
    {"r8", SLOT(r8)},   {"r9", SLOT(r9)},       {"r10", SLOT(r10)},
    {"r11", SLOT(r11)}, {"r12", SLOT(r12)},     {"r13", SLOT(r13)},
    {"r14", SLOT(r14)}, {"r15", SLOT(r15)},     {"orig_ax", SLOT(orig_ax)},
    {"cs", SLOT(cs)},   {"flags", SLOT(flags)}, {"orig_rax", SLOT(orig_ax)},
    {"ss", SLOT(ss)},
};

int pt_arch_register_slot(const char *name, bool *is_low_half)
{
    *is_low_half = name[0] == 'e';
    for (size_t i = 0; i < ARRAY_SIZE(registers); i++) {
        const char *own = registers[i].name;
        bool has_prefix = (name[0] == 'r' || name[0] == 'e') && own[0] != 'r' && own[0] != 'o';

        if (strcmp(name + has_prefix, own) == 0)
            return registers[i].slot;
    }
    return -1;
}

unsigned long pt_arch_argument_address(struct pt_regs *saved, unsigned int index)
{
    static const u8 slots[] = {SLOT(di), SLOT(si), SLOT(dx), SLOT(cx), SLOT(r8), SLOT(r9)};

    if (index < ARRAY_SIZE(slots))
        return (unsigned long)saved + slots[index] * sizeof(long);
    /* After the return address. */
    return saved->sp + (index - ARRAY_SIZE(slots) + 1) * sizeof(long);
}

void pt_arch_set_syscall_argument(struct pt_regs *saved, unsigned int index, unsigned long value)
{
    static const u8 native[] = {SLOT(di), SLOT(si), SLOT(dx), SLOT(r10), SLOT(r8), SLOT(r9)},
                    narrow[] = {SLOT(bx), SLOT(cx), SLOT(dx), SLOT(si), SLOT(di), SLOT(bp)};

    ((unsigned long *)saved)[(in_ia32_syscall() ? narrow : native)[index]] = value;
}
