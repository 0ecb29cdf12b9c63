// SPDX-License-Identifier: GPL-2.0-only
#include "arch/registers.h"

#include <linux/kernel.h>
#include <linux/string.h>

#define SLOT(member) (offsetof(struct pt_regs, member) / sizeof(long))
#define ARGUMENT_REGISTERS 8

/* abi/variables.h relies on this order. */
static_assert(SLOT(regs) == 0 && SLOT(sp) == 31 && SLOT(pc) == 32);

static const struct {
    const char *name;
    u8 slot;
} registers[] = {
    {"fp", 29},
    {"lr", 30},
    {"sp", SLOT(sp)},
    {"pc", SLOT(pc)},
    {"pstate", SLOT(pstate)},
    {"orig_x0", SLOT(orig_x0)},
};

int pt_arch_register_slot(const char *name, bool *is_low_half)
{
    u8 number;

    *is_low_half = name[0] == 'w';
    if ((name[0] == 'x' || name[0] == 'w') && kstrtou8(name + 1, 10, &number) == 0)
        return number < SLOT(sp) ? number : -1;
    for (size_t i = 0; i < ARRAY_SIZE(registers); i++)
        if (strcmp(name, registers[i].name) == 0)
            return registers[i].slot;
    return -1;
}

unsigned long pt_arch_argument_address(struct pt_regs *saved, unsigned int index)
{
    if (index < ARGUMENT_REGISTERS)
        return (unsigned long)&saved->regs[index];
    return saved->sp + (index - ARGUMENT_REGISTERS) * sizeof(long);
}

void pt_arch_set_syscall_argument(struct pt_regs *saved, unsigned int index, unsigned long value)
{
    saved->regs[index] = value;
    if (index == 0)
        saved->orig_x0 = value;
}
