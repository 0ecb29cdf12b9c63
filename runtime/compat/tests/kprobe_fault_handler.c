// SPDX-License-Identifier: GPL-2.0-only
#include <linux/kprobes.h>

const size_t test = sizeof(((struct kprobe *)0)->fault_handler);
