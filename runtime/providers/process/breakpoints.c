// SPDX-License-Identifier: GPL-2.0-only
/* The run's uprobes. Hits read the table without a lock, so it only grows until the run is over. */
#include "providers/process/process.h"

#include "kernel/memory.h"
#include "providers/process/instructions.h"

#include <linux/cred.h>
#include <linux/file.h>
#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#ifdef CONFIG_UPROBES

#define BREAKPOINT_HASH_BITS 12

struct pt_scope_link {
    struct pt_process_scope scope;
    struct pt_scope_link *next;
    /* The kernel looks at the running processes only as a uprobe is added. This one does nothing else. */
    struct pt_uprobe spreader;
};

static struct pt_breakpoint **breakpoint_table;
static DEFINE_MUTEX(breakpoints_lock);
static bool takes_breakpoints;

static bool runs_program(const struct mm_struct *mm, const struct dentry *wanted)
{
    const struct file *program;
    bool is_wanted;

    rcu_read_lock();
    program = rcu_dereference(mm->exe_file);
    /* A process that is starting a program maps its loader before it has a name. */
    is_wanted = !program || program->f_path.dentry == wanted;
    rcu_read_unlock();
    return is_wanted;
}

/* Null if it is not known: only some kernels keep that. Context: under rcu_read_lock. */
static const struct task_struct *known_owner(const struct mm_struct *mm)
{
    if (mm == current->mm)
        return current;
#ifdef CONFIG_MEMCG
    return rcu_dereference(mm->owner);
#else
    return NULL;
#endif
}

static noinline bool runs_as(const struct mm_struct *mm, kuid_t user)
{
    const struct task_struct *owner, *process;
    bool is_same;

    rcu_read_lock();
    owner = known_owner(mm);
    if (!owner)
        for_each_process(process)
            owner = READ_ONCE(process->mm) == mm ? process : owner;
    is_same = owner && uid_eq(__task_cred(owner)->euid, user);
    rcu_read_unlock();
    return is_same;
}

static bool scope_has(const struct pt_process_scope *scope, const struct mm_struct *mm, pid_t pid)
{
    return (!scope->program || runs_program(mm, scope->program)) &&
           (!scope->is_for_one_user || runs_as(mm, scope->user)) &&
           (!pid ||
            ((!scope->pid || pid == scope->pid) && (!scope->is_only_for_target || pt_in_target_set(pid))));
}

static bool breakpoint_has(const struct pt_breakpoint *breakpoint, const struct mm_struct *mm, pid_t pid)
{
    for (const struct pt_scope_link *link = smp_load_acquire(&breakpoint->scopes); link; link = link->next)
        if (scope_has(&link->scope, mm, pid))
            return true;
    return false;
}

bool pt_scope_has_current(const struct pt_process_scope *scope)
{
    return scope_has(scope, current->mm, current->tgid);
}

bool pt_breakpoint_has_current(const struct pt_breakpoint *breakpoint)
{
    return breakpoint_has(breakpoint, current->mm, current->tgid);
}

/* 0 if it is not known. */
static pid_t owner_of(const struct mm_struct *mm)
{
    const struct task_struct *owner;
    pid_t pid;

    rcu_read_lock();
    owner = known_owner(mm);
    pid = owner ? owner->tgid : 0;
    rcu_read_unlock();
    return pid;
}

/* Whether the kernel should put a breakpoint in that process. */
static bool on_filter(struct uprobe_consumer *consumer, PT_UPROBE_FILTER_CONTEXT struct mm_struct *mm)
{
    return breakpoint_has(container_of(consumer, struct pt_breakpoint, uprobe.consumer), mm, owner_of(mm));
}

static bool on_spreader_filter(struct uprobe_consumer *consumer,
                               PT_UPROBE_FILTER_CONTEXT struct mm_struct *mm)
{
    return scope_has(&container_of(consumer, struct pt_scope_link, spreader.consumer)->scope, mm,
                     owner_of(mm));
}

static int on_spreader_hit(struct uprobe_consumer *consumer, struct pt_regs *registers PT_UPROBE_SESSION)
{
    return 0;
}

static struct pt_breakpoint **breakpoint_chain(const struct inode *inode, loff_t offset)
{
    return &breakpoint_table[hash_64((u64)inode + offset, BREAKPOINT_HASH_BITS)];
}

struct pt_breakpoint *pt_breakpoint_find(const struct inode *inode, loff_t offset)
{
    struct pt_breakpoint *breakpoint = smp_load_acquire(breakpoint_chain(inode, offset));

    while (breakpoint && (breakpoint->uprobe.inode != inode || breakpoint->uprobe.offset != offset))
        breakpoint = breakpoint->next;
    return breakpoint;
}

static void *allocate_charged(size_t size)
{
    return pt_memory_charge(size) ? NULL : kzalloc(size, GFP_KERNEL);
}

static struct pt_breakpoint *add_breakpoint(struct inode *inode, loff_t offset, u64 code)
{
    struct pt_breakpoint **chain = breakpoint_chain(inode, offset);
    struct pt_breakpoint *breakpoint = allocate_charged(sizeof(*breakpoint));

    if (!breakpoint)
        return NULL;
    breakpoint->uprobe.consumer.handler = pt_breakpoint_handle;
    breakpoint->uprobe.consumer.filter = on_filter;
    breakpoint->uprobe.inode = inode;
    breakpoint->uprobe.offset = offset;
    breakpoint->next = *chain;
    breakpoint->code = code;
    breakpoint->kind = pt_instruction_kind(code);
    breakpoint->has_unknown_cost = pt_instruction_may_be_optimised(code);
    breakpoint->refusal = pt_instruction_takes_probe(code) ? 0 : -ENOTSUPP;
    smp_store_release(chain, breakpoint);
    return breakpoint;
}

static struct pt_scope_link *link_of(const struct pt_breakpoint *breakpoint,
                                     const struct pt_process_scope *scope)
{
    for (struct pt_scope_link *link = breakpoint->scopes; link; link = link->next)
        if (link->scope.program == scope->program && link->scope.pid == scope->pid &&
            link->scope.is_only_for_target == scope->is_only_for_target &&
            link->scope.is_for_one_user == scope->is_for_one_user && uid_eq(link->scope.user, scope->user))
            return link;
    return NULL;
}

static bool widen_breakpoint(struct pt_breakpoint *breakpoint, const struct pt_process_scope *scope)
{
    struct pt_scope_link *link;

    if (link_of(breakpoint, scope))
        return true;
    link = allocate_charged(sizeof(*link));
    if (link) {
        link->scope = *scope;
        link->next = breakpoint->scopes;
        smp_store_release(&breakpoint->scopes, link);
    }
    return link;
}

struct pt_breakpoint *pt_breakpoint_get(struct inode *inode, loff_t offset, u64 code,
                                        const struct pt_process_scope *scope)
{
    struct pt_breakpoint *breakpoint = ERR_PTR(-ESHUTDOWN);

    mutex_lock(&breakpoints_lock);
    if (takes_breakpoints) {
        breakpoint = pt_breakpoint_find(inode, offset) ?: add_breakpoint(inode, offset, code);
        if (!breakpoint || !widen_breakpoint(breakpoint, scope))
            breakpoint = ERR_PTR(-ENOMEM);
    }
    mutex_unlock(&breakpoints_lock);
    return breakpoint;
}

static int spread_breakpoint(const struct pt_breakpoint *breakpoint, struct pt_uprobe *spreader)
{
    int error;

    if (spreader->is_registered)
        return 0;
    spreader->consumer.handler = on_spreader_hit;
    spreader->consumer.filter = on_spreader_filter;
    spreader->inode = breakpoint->uprobe.inode;
    spreader->offset = breakpoint->uprobe.offset;
    error = PT_FALLIBLE(pt_uprobe_register(spreader, breakpoint->semaphore_offset));
    spreader->is_registered = !error;
    return error;
}

int pt_breakpoint_place(struct pt_breakpoint *breakpoint, const struct pt_process_scope *added)
{
    struct pt_uprobe *uprobe = &breakpoint->uprobe;
    int error;

    mutex_lock(&breakpoints_lock);
    error = takes_breakpoints ? breakpoint->refusal : -ESHUTDOWN;
    if (!error && !uprobe->is_registered) {
        error = PT_FALLIBLE(pt_uprobe_register(uprobe, breakpoint->semaphore_offset));
        WRITE_ONCE(uprobe->is_registered, !error);
        WRITE_ONCE(breakpoint->refusal, error);
    } else if (!error && added) {
        error = spread_breakpoint(breakpoint, &link_of(breakpoint, added)->spreader);
    }
    mutex_unlock(&breakpoints_lock);
    return error;
}

int pt_breakpoints_open(void)
{
    breakpoint_table = kvcalloc(BIT(BREAKPOINT_HASH_BITS), sizeof(*breakpoint_table), GFP_KERNEL);
    takes_breakpoints = breakpoint_table;
    return breakpoint_table ? pt_return_sites_open() : -ENOMEM;
}

static void unregister_breakpoints(struct pt_breakpoint *breakpoint)
{
    for (; breakpoint; breakpoint = breakpoint->next) {
        for (struct pt_scope_link *link = breakpoint->scopes; link; link = link->next)
            if (link->spreader.is_registered)
                pt_uprobe_unregister(&link->spreader);
        if (breakpoint->uprobe.is_registered)
            pt_uprobe_unregister(&breakpoint->uprobe);
    }
}

static void free_breakpoints(struct pt_breakpoint *breakpoint)
{
    for (struct pt_breakpoint *next; breakpoint; breakpoint = next) {
        for (struct pt_scope_link *link = breakpoint->scopes, *later; link; link = later) {
            later = link->next;
            kfree(link);
        }
        if (breakpoint->file)
            fput(breakpoint->file);
        next = breakpoint->next;
        kfree(breakpoint);
    }
}

void pt_breakpoints_close(void)
{
    if (!breakpoint_table)
        return;
    /* The lock is not kept, since a handler may be waiting for work that takes it. */
    mutex_lock(&breakpoints_lock);
    takes_breakpoints = false;
    mutex_unlock(&breakpoints_lock);
    for (size_t chain = 0; chain < BIT(BREAKPOINT_HASH_BITS); chain++)
        unregister_breakpoints(breakpoint_table[chain]);
    pt_uprobes_await_handlers();
    pt_return_sites_close();
    for (size_t chain = 0; chain < BIT(BREAKPOINT_HASH_BITS); chain++)
        free_breakpoints(breakpoint_table[chain]);
    kvfree(breakpoint_table);
    breakpoint_table = NULL;
}

#endif
