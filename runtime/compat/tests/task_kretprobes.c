// SPDX-License-Identifier: GPL-2.0-only
#include <linux/kprobes.h>

struct kretprobe *(*const test)(struct kretprobe_instance *instance) = get_kretprobe;
