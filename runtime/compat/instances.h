// SPDX-License-Identifier: GPL-2.0-only
/* The kretprobe instances that wait for the running task's returns. Context: a hit. */
#pragma once

#include "compat/kprobes.h"

/*
 * The return address that was replaced for a call whose instance has its `fp` in that range, or else
 * `address`. After tail calls several have one frame, and the oldest has the real address. Not for kernels
 * with rethooks.
 */
unsigned long pt_replaced_return(unsigned long lowest, unsigned long highest, unsigned long address);

/* Linux 5.16, "kprobes: Enable stacktrace from pt_regs in kretprobe handler". */
static inline void pt_instance_shows_return(const struct kretprobe_instance *instance,
                                            struct pt_regs *registers)
{
#ifndef HAVE_KRETPROBE_UNWINDING
    instruction_pointer_set(registers, (unsigned long)instance->ret_addr);
#endif
}

#ifdef HAVE_TASK_KRETPROBES

#ifdef CONFIG_KRETPROBE_ON_RETHOOK
#define INSTANCE_LINK node.llist
#define TASK_INSTANCES rethooks
#else
#define INSTANCE_LINK llist
#define TASK_INSTANCES kretprobe_instances
#endif

static inline struct kretprobe_instance *pt_instance_at(struct llist_node *link)
{
    return link ? container_of(link, struct kretprobe_instance, INSTANCE_LINK) : NULL;
}

static inline struct kretprobe_instance *pt_innermost_instance(void)
{
    return pt_instance_at(current->TASK_INSTANCES.first);
}

/* In the handler of `instance`. */
static inline struct kretprobe_instance *pt_outer_instance(struct kretprobe_instance *instance)
{
    return pt_instance_at(instance->INSTANCE_LINK.next);
}

static inline void pt_instance_is_kept(struct kretprobe_instance *instance)
{
}

#else

/* Linux 5.10 has them in a hash table by task. */
void pt_instance_is_kept(struct kretprobe_instance *instance);
struct kretprobe_instance *pt_innermost_instance(void);
struct kretprobe_instance *pt_outer_instance(struct kretprobe_instance *instance);
/* In the handler of `instance`: how many of other tasks the kernel has passed on its way there. */
u32 pt_instances_passed(struct kretprobe_instance *instance);

#endif
