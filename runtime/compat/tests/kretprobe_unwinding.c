// SPDX-License-Identifier: GPL-2.0-only
#include <linux/kprobes.h>

bool (*const test)(unsigned long address) = is_kretprobe_trampoline;
