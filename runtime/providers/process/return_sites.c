// SPDX-License-Identifier: GPL-2.0-only
/*
 * After a tail call, a function returns by an instruction that is not its own. So the instruction that it
 * returns to is probed, when that is first needed, and stays probed for the rest of the run.
 *
 * A uprobe's handler holds locks that adding a uprobe may wait for. So a worker adds it, and the handler
 * gives up if that takes too long.
 */
#include "providers/process/process.h"

#include "kernel/mappings.h"
#include "providers/process/instructions.h"

#include <linux/completion.h>
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/kref.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/workqueue.h>
#ifdef CONFIG_X86_64
#include <asm/prctl.h>
#endif

#ifdef CONFIG_UPROBES

#define LONGEST_WAIT_FOR_RETURN_SITE (2 * HZ)
#define MOST_RETURN_SITE_REQUESTS 65536

struct return_site_request {
    struct work_struct work;
    struct completion done;
    struct kref users;
    struct file *file; /* held */
    loff_t offset;
    struct pt_process_scope scope;
    uprobe_opcode_t present; /* what the process has there */
};

static struct workqueue_struct *return_site_queue;
static atomic_t return_site_requests;

int pt_return_sites_open(void)
{
    atomic_set(&return_site_requests, 0);
    return_site_queue = alloc_ordered_workqueue("pmtap", 0);
    return return_site_queue ? 0 : -ENOMEM;
}

void pt_return_sites_close(void)
{
    if (return_site_queue)
        destroy_workqueue(return_site_queue);
    return_site_queue = NULL;
}

static bool is_in_place(const struct pt_breakpoint *breakpoint, uprobe_opcode_t present)
{
    return memcmp(&present, &breakpoint->code, sizeof(present)) != 0;
}

static bool catches_return(const struct pt_breakpoint *breakpoint, uprobe_opcode_t present)
{
    return breakpoint && READ_ONCE(breakpoint->is_return_site) &&
           READ_ONCE(breakpoint->uprobe.is_registered) && pt_breakpoint_has_current(breakpoint) &&
           is_in_place(breakpoint, present);
}

bool pt_return_site_is_probed(unsigned long address)
{
    struct pt_mapping mapping;
    uprobe_opcode_t present;

    return pt_mapping_find(address, &mapping) &&
           !copy_from_user_nofault(&present, (const void __user *)address, sizeof(present)) &&
           catches_return(pt_breakpoint_find(mapping.inode, address - mapping.start + mapping.offset),
                          present);
}

static void free_return_site_request(struct kref *users)
{
    struct return_site_request *request = container_of(users, struct return_site_request, users);

    if (request->file)
        fput(request->file);
    kfree(request);
}

/* The file is read, and not the process, which may have breakpoints in these bytes. */
static void add_return_site(struct return_site_request *request)
{
    struct pt_breakpoint *breakpoint;
    u64 code[2] = {};
    loff_t position = request->offset - sizeof(code[0]);

    if (position < 0 || kernel_read(request->file, code, sizeof(code), &position) <= (ssize_t)sizeof(code[0]))
        return;
    breakpoint = pt_breakpoint_get(file_inode(request->file), request->offset, code[1], &request->scope);
    if (IS_ERR(breakpoint))
        return;
    if (!breakpoint->file)
        breakpoint->file = get_file(request->file);
    /* Otherwise nothing says that an instruction starts there. */
    if (!pt_code_ends_in_call(code[0])) {
        WRITE_ONCE(breakpoint->is_no_return_site, true);
        return;
    }
    WRITE_ONCE(breakpoint->is_return_site, true);
    pt_breakpoint_place(breakpoint, is_in_place(breakpoint, request->present) ? NULL : &request->scope);
}

static void serve_return_site_request(struct work_struct *work)
{
    struct return_site_request *request = container_of(work, struct return_site_request, work);

    add_return_site(request);
    complete(&request->done);
    kref_put(&request->users, free_return_site_request);
}

/* The kernel simulates a probed call without the hardware's copy of the return address, and this may be one.
 */
static bool has_shadow_stack(void)
{
#ifdef CONFIG_X86_USER_SHADOW_STACK
    return current->thread.features & ARCH_SHSTK_SHSTK;
#else
    return false;
#endif
}

/* False for code that takes no uprobe, such as what a program generates. */
static bool describe_return_site(unsigned long address, struct return_site_request *request)
{
    struct mm_struct *mm = current->mm;
    const struct vm_area_struct *area;
    const struct file *program;

    mmap_read_lock(mm);
    area = find_vma(mm, address);
    if (area && area->vm_start <= address && area->vm_file &&
        (area->vm_flags & (VM_EXEC | VM_WRITE | VM_MAYSHARE | VM_HUGETLB)) == VM_EXEC) {
        request->file = get_file(area->vm_file);
        request->offset = ((loff_t)area->vm_pgoff << PAGE_SHIFT) + address - area->vm_start;
    }
    mmap_read_unlock(mm);
    /* The site may be in a library, which other programs should not pay for. */
    rcu_read_lock();
    program = rcu_dereference(mm->exe_file);
    request->scope.program = program ? program->f_path.dentry : NULL;
    rcu_read_unlock();
    return request->file &&
           !copy_from_user(&request->present, (const void __user *)address, sizeof(request->present));
}

static bool await_return_site(unsigned long address, struct return_site_request *request)
{
    const struct inode *inode = file_inode(request->file);
    const struct pt_breakpoint *breakpoint = pt_breakpoint_find(inode, request->offset);
    uprobe_opcode_t present;

    if (catches_return(breakpoint, request->present))
        return true;
    if (breakpoint && (READ_ONCE(breakpoint->refusal) || READ_ONCE(breakpoint->is_no_return_site)))
        return false;
    if (!atomic_add_unless(&return_site_requests, 1, MOST_RETURN_SITE_REQUESTS))
        return false;
    kref_get(&request->users);
    queue_work(return_site_queue, &request->work);
    return wait_for_completion_killable_timeout(&request->done, LONGEST_WAIT_FOR_RETURN_SITE) > 0 &&
           !copy_from_user(&present, (const void __user *)address, sizeof(present)) &&
           catches_return(pt_breakpoint_find(inode, request->offset), present);
}

/* While the kernel reads a file for a new uprobe, no process can fork. Any user can serve files that never
 * answer. */
static bool is_safe_to_read(const struct file *file, const struct pt_process_probe *called)
{
    const struct super_block *filesystem = file_inode(file)->i_sb;

    return filesystem == called->breakpoint->uprobe.inode->i_sb ||
           !str_has_prefix(filesystem->s_type->name, "fuse");
}

bool pt_return_site_probe(unsigned long address, const struct pt_process_probe *called)
{
    struct return_site_request *request = has_shadow_stack() ? NULL : kzalloc(sizeof(*request), GFP_KERNEL);
    bool is_probed;

    if (!request)
        return false;
    INIT_WORK(&request->work, serve_return_site_request);
    init_completion(&request->done);
    kref_init(&request->users);
    request->scope = called->scope;
    request->scope.is_for_one_user = true;
    request->scope.user = current_euid();
    is_probed = describe_return_site(address, request) && is_safe_to_read(request->file, called) &&
                await_return_site(address, request);
    kref_put(&request->users, free_return_site_request);
    return is_probed;
}

#endif
