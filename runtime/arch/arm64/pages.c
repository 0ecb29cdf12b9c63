// SPDX-License-Identifier: GPL-2.0-only
#include "arch/arch.h"

#include <linux/uaccess.h>

/* The upper half of the memory attribute in a translation's result, which is 0 for every kind of device. */
#define PAR_OUTER_CACHING GENMASK_ULL(63, 60)

static u64 translate(unsigned long address)
{
    /* The probed code may be between a translation of its own and the reading of its result. */
    const u64 earlier = read_sysreg_par();
    u64 result;

    asm volatile("at s1e1r, %0" : : "r"(address));
    isb();
    result = read_sysreg_par();
    write_sysreg(earlier, par_el1);
    return result;
}

bool pt_arch_is_device(unsigned long address)
{
    const bool is_user = !(address & BIT(55));
    u64 result;

    /* Most reads are of the linear map, which holds only RAM. */
    if (__is_lm_address(address))
        return false;
    if (is_user)
        uaccess_ttbr0_enable();
    result = translate(address);
    if (is_user)
        uaccess_ttbr0_disable();
    return !(result & (SYS_PAR_EL1_F | PAR_OUTER_CACHING));
}
