// SPDX-License-Identifier: GPL-2.0-only
/*
 * Where ftrace would carry a kprobe, one ftrace hook of our own can carry them all. A hit then costs 100
 * fewer instructions, and the kernel's code is patched once, not once for each probe. The kprobe is still
 * registered, but disabled: it finds the address, and keeps to the kernel's blacklist. Context: process.
 */
#pragma once

#include "providers/function/kprobe.h"

#ifdef CONFIG_KPROBES_ON_FTRACE

int pt_batch_create(struct pt_probe *probes, size_t count);
/* Hooks exactly those of the probes that are registered and batched. With none, it cannot fail. */
int pt_batch_update(void);

#else

static inline int pt_batch_create(struct pt_probe *probes, size_t count)
{
    return 0;
}

static inline int pt_batch_update(void)
{
    return 0;
}

#endif
