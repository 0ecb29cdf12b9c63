// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <linux/kallsyms.h>
#include <linux/kprobes.h>

/* For a registered one. The flag came with Linux 6.1. Context: process, one at a time. */
static inline bool kprobe_is_on_entry(const struct kprobe *kprobe)
{
#ifdef KPROBE_FLAG_ON_FUNC_ENTRY
    return kprobe->flags & KPROBE_FLAG_ON_FUNC_ENTRY;
#else
    static char place[KSYM_SYMBOL_LEN];

    /* A landing pad may come first. */
    sprint_symbol(place, (unsigned long)kprobe->addr);
    return strstr(place, "+0x0/") || (IS_ENABLED(CONFIG_X86_KERNEL_IBT) && strstr(place, "+0x4/"));
#endif
}

/* Linux 5.11, "kprobes: Remove kretprobe hash". */
#ifndef HAVE_TASK_KRETPROBES
#define get_kretprobe(instance) READ_ONCE((instance)->rp)
#endif
