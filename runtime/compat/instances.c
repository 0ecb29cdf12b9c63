// SPDX-License-Identifier: GPL-2.0-only
/* Linux 5.10 exports neither its table of instances nor the locks of its chains. */
#include "compat/instances.h"

#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/uaccess.h>

#ifndef HAVE_TASK_KRETPROBES

enum {
    CHAIN_BITS = 6, /* the kernel's own */
    MOST_WALKS = 8,
    MOST_LINKS = 65536,
};

static struct hlist_head *instance_chains __read_mostly;
/* It stands in for the table, until the first return shows where that is. */
static DEFINE_PER_CPU(struct kretprobe_instance *, latest_instance);

void pt_instance_is_kept(struct kretprobe_instance *instance)
{
    __this_cpu_write(latest_instance, instance);
}

static bool is_allocated(const void *address)
{
    return address >= (void *)PAGE_OFFSET && address < high_memory;
}

/* A chain is locked while a return's handlers run. Its head is in the kernel's image. */
u32 pt_instances_passed(struct kretprobe_instance *instance)
{
    struct hlist_node **link = instance->hlist.pprev;
    u32 passed = 0;

    for (; is_allocated(link); passed++)
        link = container_of(link, struct hlist_node, next)->pprev;
    if (unlikely(!READ_ONCE(instance_chains)))
        WRITE_ONCE(instance_chains,
                   container_of(link, struct hlist_head, first) - hash_ptr(current, CHAIN_BITS));
    return passed;
}

struct kretprobe_instance *pt_outer_instance(struct kretprobe_instance *instance)
{
    hlist_for_each_entry_continue(instance, hlist)
        if (instance->task == current)
            break;
    return instance;
}

/* Without the lock, another task's instance may leave as it is passed, and lead anywhere. */
static struct kretprobe_instance *walk_unlocked(const struct hlist_head *chain)
{
    struct hlist_node *link = READ_ONCE(chain->first);
    struct kretprobe_instance seen;

    for (u32 i = 0; link && i < MOST_LINKS; i++, link = seen.hlist.next) {
        if (copy_from_kernel_nofault(&seen, container_of(link, struct kretprobe_instance, hlist),
                                     sizeof(seen)) ||
            instance_chains + hash_ptr(seen.task, CHAIN_BITS) != chain)
            return ERR_PTR(-EAGAIN);
        if (seen.task == current)
            return container_of(link, struct kretprobe_instance, hlist);
    }
    return NULL;
}

/* The task's own stay where they are, so two walks that agree have not gone astray. */
struct kretprobe_instance *pt_innermost_instance(void)
{
    struct kretprobe_instance *latest = __this_cpu_read(latest_instance), *found = ERR_PTR(-EAGAIN);

    if (!READ_ONCE(instance_chains))
        return latest && latest->task == current ? latest : NULL;
    for (u32 walks = 0; walks < MOST_WALKS; walks++) {
        struct kretprobe_instance *const before = found;

        found = walk_unlocked(instance_chains + hash_ptr(current, CHAIN_BITS));
        if (found == before && !IS_ERR(found))
            return found;
    }
    return NULL;
}

/* The chain is not locked, so it is read as in walk_unlocked. */
unsigned long pt_replaced_return(unsigned long lowest, unsigned long highest, unsigned long address)
{
    struct kretprobe_instance *instance = pt_innermost_instance(), seen;

    for (u32 i = 0; instance && i < MOST_LINKS && !copy_from_kernel_nofault(&seen, instance, sizeof(seen));
         i++) {
        if (seen.task == current && (unsigned long)seen.fp >= lowest && (unsigned long)seen.fp <= highest)
            address = (unsigned long)seen.ret_addr;
        instance = hlist_entry_safe(seen.hlist.next, struct kretprobe_instance, hlist);
    }
    return address;
}

#elif !defined(CONFIG_KRETPROBE_ON_RETHOOK)

unsigned long pt_replaced_return(unsigned long lowest, unsigned long highest, unsigned long address)
{
    for (struct kretprobe_instance *each = pt_innermost_instance(); each; each = pt_outer_instance(each))
        if ((unsigned long)each->fp >= lowest && (unsigned long)each->fp <= highest)
            address = (unsigned long)each->ret_addr;
    return address;
}

#endif
