// SPDX-License-Identifier: GPL-2.0-only
/* Harms a guest in the way that is written to /sys/module/faults/parameters/cause. */
#include <linux/module.h>
#include <linux/string.h>

static int cause_fault(const char *fault, const struct kernel_param *parameter)
{
    WARN(sysfs_streq(fault, "warning"), "planted warning\n");
    BUG_ON(sysfs_streq(fault, "oops"));
    if (sysfs_streq(fault, "hang")) {
        pr_err("planted hang\n");
        local_irq_disable();
        for (;;)
            cpu_relax();
    }
    return 0;
}

module_param_call(cause, cause_fault, NULL, NULL, 0200);
MODULE_DESCRIPTION("Faults on request, for pmtap's tests");
MODULE_LICENSE("GPL");
