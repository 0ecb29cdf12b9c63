// SPDX-License-Identifier: GPL-2.0-only
#include "arch/arch.h"

#include <asm/cpufeature.h>
#include <linux/sched.h>
#include <linux/uaccess.h>

#define MOST_FUNCTION_WORDS 4096

unsigned long pt_arch_signed_return(const struct task_struct *task, unsigned long address,
                                    unsigned long stack_pointer)
{
#ifdef CONFIG_ARM64_PTR_AUTH
    unsigned long masks, low, high;

    if (!cpu_have_named_feature(PACA))
        return address;
    /* The kernel's own key is in the same registers, so nothing else may run while the task's is. */
    asm volatile("mrs %[masks], daif; msr daifset, #0xf\n"
                 "mrs %[low], s3_0_c2_c1_0; mrs %[high], s3_0_c2_c1_1\n"
                 "msr s3_0_c2_c1_0, %[task_low]; msr s3_0_c2_c1_1, %[task_high]; isb\n"
                 "mov x17, %[address]; mov x16, %[modifier]\n"
                 "hint #8\n" /* pacia1716 */
                 "mov %[address], x17\n"
                 "msr s3_0_c2_c1_0, %[low]; msr s3_0_c2_c1_1, %[high]; isb\n"
                 "msr daif, %[masks]"
                 : [address] "+&r"(address), [masks] "=&r"(masks), [low] "=&r"(low), [high] "=&r"(high)
                 : [modifier] "r"(stack_pointer), [task_low] "r"(task->thread.keys_user.apia.lo),
                   [task_high] "r"(task->thread.keys_user.apia.hi)
                 : "x16", "x17", "memory");
#endif
    return address;
}

/* Its first instruction may be hidden by the probe, so the first return that reloads x30 decides. */
bool pt_arch_signs_return(unsigned long function)
{
    const u32 paciasp = 0xd503233f, autiasp = 0xd50323bf, retaa = 0xd65f0bff, ret = 0xd65f03c0;
    const u32 __user *code = (const void __user *)function;
    bool has_reloaded = false;
    u32 word;

    for (u32 i = 0; i < MOST_FUNCTION_WORDS && !copy_from_user_nofault(&word, code + i, sizeof(word)); i++) {
        if (word == paciasp || word == autiasp || word == retaa)
            return true;
        if (word == ret && has_reloaded)
            return false;
        has_reloaded |= (word & 0xfe407c00) == 0xa8407800 || (word & 0xfec0001f) == 0xf840001e; /* ldp, ldr */
    }
    return false;
}
