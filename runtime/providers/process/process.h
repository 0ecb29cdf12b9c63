// SPDX-License-Identifier: GPL-2.0-only
/*
 * Between the files that probe programs.
 *
 * The kernel's own return probe replaces a return address, which crashes any program that reads, copies or
 * moves its stack. So pmtap never writes to a program's stack. It sees a call end by a breakpoint on each of
 * the function's exits. Where the exit is a tail call, it adds one where that call will return: the return
 * site.
 */
#pragma once

#include "abi/user_instructions.h"
#include "compat/uprobes.h"
#include "kernel/call.h"
#include "kernel/program_files.h"

#include <linux/uaccess.h>

#ifdef CONFIG_UPROBES

/* Which processes something is for. */
struct pt_process_scope {
    const struct dentry *program; /* null for any; it is only ever compared */
    pid_t pid;                    /* 0 for any */
    bool is_only_for_target;
    /* A process may forge a return address. The breakpoint that this leads to must not reach another user. */
    bool is_for_one_user;
    kuid_t user;
};

/* A site, as it is attached. */
struct pt_process_probe {
    struct pt_live_site *live;
    struct pt_breakpoint *breakpoint;
    struct pt_process_probe *next; /* at the same breakpoint */
    struct pt_process_scope scope;
    struct path file, program; /* each is held, or has a null dentry */
    enum pt_skipping skipping;
    bool follows_calls, has_unknown_exits, loops;
};

/* All that is wanted of one instruction, so that it takes one trap and one handler. */
struct pt_breakpoint {
    struct pt_uprobe uprobe;
    struct pt_breakpoint *next; /* with the same hash */
    struct pt_scope_link *scopes;
    struct pt_process_probe *probes;
    const struct pt_breakpoint *target; /* of an exit that jumps, if that has one */
    struct file *file;                  /* held, if it was made for a return site */
    u64 code;
    loff_t semaphore_offset;
    enum pt_instruction_kind kind;
    u32 specimen; /* an enum pt_user_specimen, if it is one */
    int refusal;
    bool is_exit, is_return_site, is_no_return_site, is_specimen, needs_own_stack, has_unknown_cost;
};

/* The same on every CPU. The way to a handler counts as part of the hit before, but for the kernel's search.
 */
extern struct pt_user_traps {
    struct pt_trap kinds[PT_INSTRUCTION_KINDS];
    /* A call closes before its last instruction runs. So that is added to the call, and taken from the
     * caller. */
    struct pt_trap closing_return;
    struct pt_trap blank; /* costs nothing */
    struct pt_trap wait;  /* what the way out gains when the task has been off its CPU */
    s64 instruction[PT_MAX_EVENTS];
} pt_user_traps;

/* A bit for each counter that counts the kernel's work too. */
extern u32 pt_kernel_mode_counters;

/* breakpoints.c. Context: process, unless it says otherwise. */
int pt_breakpoints_open(void);
/* No handler runs after this, and all breakpoints are freed. */
void pt_breakpoints_close(void);
/* Finds or makes it, and widens it to that scope. The inode must be held. An error pointer on failure. */
struct pt_breakpoint *pt_breakpoint_get(struct inode *inode, loff_t offset, u64 code,
                                        const struct pt_process_scope *scope);
/* Puts it in the processes of its scopes. `added` is null, or a scope that it may have gained since it was
 * placed. */
int pt_breakpoint_place(struct pt_breakpoint *breakpoint, const struct pt_process_scope *added);
/* These three may be called in a hit. The last two ask about the current process. */
struct pt_breakpoint *pt_breakpoint_find(const struct inode *inode, loff_t offset);
bool pt_scope_has_current(const struct pt_process_scope *scope);
bool pt_breakpoint_has_current(const struct pt_breakpoint *breakpoint);

/* hits.c */
int pt_breakpoint_handle(struct uprobe_consumer *consumer, struct pt_regs *registers PT_UPROBE_SESSION);

/* frames.c. Context: process. */
int pt_user_calls_create(size_t pair_size);
void pt_user_calls_destroy(void);

/* return_sites.c. Context: process, or a hit for the third. The last two are about the current process. */
int pt_return_sites_open(void);
/* Once no handler runs. */
void pt_return_sites_close(void);
bool pt_return_site_is_probed(unsigned long address);
bool pt_return_site_probe(unsigned long address, const struct pt_process_probe *called);

/* search_cost.c. Context: process, or a hit that has begun for the last. */
int pt_search_cost_start(void);
void pt_search_cost_stop(void);
/* Sets what the kernel's search for it cost, as the trap's `before`. */
void pt_search_cost_take(struct pt_cpu *cpu, const struct pt_breakpoint *breakpoint, struct pt_trap_sum *sum);

/* specimens.c. The first is called in a hit of a specimen, and says whether the trap is to sleep. The second
 * ends the calibration. */
bool pt_user_specimen_log(struct pt_cpu *cpu, const struct pt_breakpoint *breakpoint, bool is_clean);
void pt_user_specimens_finish(void);

/* jump_buffers.c, in a hit. The stack pointer that a longjmp will set, or 0 if it is not on the thread's own
 * stack.
 */
unsigned long pt_jump_buffer_target(unsigned long buffer);

/* own_stack.c, for the current task. Only the second may be called in a hit, and it is false if it has no
 * answer. */
int pt_own_stacks_create(void);
bool pt_own_stack_recall(unsigned long stack_pointer, bool *is_own);
bool pt_own_stack_has(unsigned long stack_pointer);

#endif
