// SPDX-License-Identifier: GPL-2.0-only
/* The kretprobe instances that wait for the running task's returns. Context: a hit. */
#pragma once

#include "compat/kprobes.h"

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
