// SPDX-License-Identifier: GPL-2.0-only
/* The kernel does not export copy_to_kernel_nofault. */
#pragma once

#include <linux/uaccess.h>

/* `size` is 1, 2, 4 or 8. Returns 0 or -EFAULT. */
static inline int pt_store_nofault(void *to, const void *from, size_t size)
{
#ifdef CONFIG_SET_FS
    /* arm64 has had __put_kernel_nofault only since Linux 5.11, which removed its set_fs. */
    const mm_segment_t limit = get_fs();
    unsigned long left;

    set_fs(KERNEL_DS);
    pagefault_disable();
    left = __copy_to_user_inatomic((__force void __user *)to, from, size);
    pagefault_enable();
    set_fs(limit);
    return left ? -EFAULT : 0;
#else
    pagefault_disable();
    if (size == 8)
        __put_kernel_nofault(to, from, u64, fault);
    else if (size == 4)
        __put_kernel_nofault(to, from, u32, fault);
    else if (size == 2)
        __put_kernel_nofault(to, from, u16, fault);
    else
        __put_kernel_nofault(to, from, u8, fault);
    pagefault_enable();
    return 0;
fault:
    pagefault_enable();
    return -EFAULT;
#endif
}
