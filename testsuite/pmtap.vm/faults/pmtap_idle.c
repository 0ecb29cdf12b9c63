// SPDX-License-Identifier: GPL-2.0-only
/* Does nothing, under a name like that of a script's module. */
#include <linux/module.h>

MODULE_DESCRIPTION("An idle module, for pmtap's tests");
MODULE_LICENSE("GPL");
