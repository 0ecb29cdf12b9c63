// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.12 gave uprobes a handle and changed their filter, and 6.13 gave their handlers one more parameter.
 */
#pragma once

#include <linux/err.h>
#include <linux/uprobes.h>

#ifdef CONFIG_UPROBES

struct pt_uprobe {
    struct uprobe_consumer consumer;
    struct inode *inode;
    loff_t offset;
    struct uprobe *handle;
    bool is_registered;
};

#ifdef HAVE_UPROBE_SESSION
#define PT_UPROBE_SESSION , __u64 *session
#else
#define PT_UPROBE_SESSION
#endif

#ifdef HAVE_UPROBE_HANDLE

#define PT_UPROBE_FILTER_CONTEXT

static inline int pt_uprobe_register(struct pt_uprobe *uprobe, loff_t semaphore_offset)
{
    uprobe->handle = uprobe_register(uprobe->inode, uprobe->offset, semaphore_offset, &uprobe->consumer);
    return PTR_ERR_OR_ZERO(uprobe->handle);
}

#define pt_uprobe_unregister(uprobe) uprobe_unregister_nosync((uprobe)->handle, &(uprobe)->consumer)
#define pt_uprobes_await_handlers() uprobe_unregister_sync()

#else

#define PT_UPROBE_FILTER_CONTEXT enum uprobe_filter_ctx context,

static inline int pt_uprobe_register(struct pt_uprobe *uprobe, loff_t semaphore_offset)
{
    return uprobe_register_refctr(uprobe->inode, uprobe->offset, semaphore_offset, &uprobe->consumer);
}

#define pt_uprobe_unregister(uprobe) uprobe_unregister((uprobe)->inode, (uprobe)->offset, &(uprobe)->consumer)
#define pt_uprobes_await_handlers() ((void)0)

#endif

#endif
