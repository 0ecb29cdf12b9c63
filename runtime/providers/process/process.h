// SPDX-License-Identifier: GPL-2.0-only
/* Between the files that probe programs. */
#pragma once

#include "compat/uprobes.h"
#include "kernel/call.h"
#include "kernel/program_files.h"

#include <linux/uaccess.h>

#ifdef CONFIG_UPROBES

struct pt_process_probe {
    struct pt_uprobe uprobe;
    struct pt_live_site *live;
    enum pt_instruction_kind kind;
    u32 code;                  /* the instruction's first bytes */
    struct path file, program; /* each is held, or has a null dentry */
    pid_t pid;                 /* 0 for any */
    bool is_specimen, is_only_for_target, unwinds, lists_files, loops;
};

/* The kernel's way differs with whether it has a return to probe, and whether it has others already. */
enum pt_user_call {
    PT_ENTRY_ONLY,
    PT_OUTERMOST,
    PT_NESTED,
    PT_USER_CALL_KINDS,
};

/* The same on every CPU. The way to an entry's handler counts as part of the hit before. */
extern struct pt_user_traps {
    struct pt_trap entries[PT_USER_CALL_KINDS][PT_INSTRUCTION_KINDS], exits[PT_USER_CALL_KINDS];
    struct pt_trap
        between_hits; /* costs nothing: where a trap has several hits, the way out follows only the last */
} pt_user_traps;

struct pt_stack_layout {
    unsigned long trampoline; /* what replaces a return address; 0 before the process has one */
    bool is_own;              /* the stack is the thread's own, and its calls stay where they are */
};

struct pt_user_entry {
    unsigned long stack_pointer, return_address, frame_pointer, function;
};

static inline unsigned long pt_user_return_address(struct pt_regs *registers)
{
#ifdef CONFIG_X86_64
    unsigned long address = 0;

    copy_from_user_nofault(&address, (const void __user *)registers->sp, sizeof(address));
    return address;
#else
    return registers->regs[30];
#endif
}

/* Context: process. */

/* frames.c */
int pt_user_calls_create(size_t pair_size);
void pt_user_calls_destroy(void);

/* hits.c. Once the probe's inode, offset, site and filter are set. */
int pt_process_probe_register(struct pt_process_probe *probe, enum pt_instruction_kind kind,
                              loff_t semaphore_offset);
/* No handler of these runs after the first. The second lets go of their files too. */
void pt_process_probes_disarm(struct pt_process_probe *probes, size_t count);
void pt_process_probes_unregister(struct pt_process_probe *probes, size_t count);

/* specimens.c. The first is called in a hit of a specimen, and the second ends the calibration. */
void pt_user_specimen_log(struct pt_cpu *cpu, const struct pt_process_probe *probe, bool is_return,
                          bool is_clean);
void pt_user_specimens_finish(void);

/* stack_layout.c, for the current task. Only the second may be called in a hit, and it is false if it has no
 * answer. */
int pt_stack_layouts_create(void);
bool pt_stack_layout_recall(unsigned long stack_pointer, struct pt_stack_layout *layout);
void pt_stack_layout_find(unsigned long stack_pointer, struct pt_stack_layout *layout);
unsigned long pt_trampoline_find(void);

/* declining.c. The first is called last in an entry's handler, and the second once no handler runs. */
void pt_return_decline(struct pt_regs *registers);
void pt_declines_await(void);

/* It runs in the task's memory, and must not sleep. */
typedef bool pt_function_filter(unsigned long function);

/* open_at_end.c. As pt_restore_calls, for every task. */
void pt_restore_all_calls(pt_function_filter *is_wanted);

/* unwinding.c */
bool pt_has_open_calls(const struct task_struct *task);
/* Puts true return addresses back. The task's memory must be the current one. A null filter wants all. */
void pt_restore_calls(struct task_struct *task, unsigned long trampoline, pt_function_filter *is_wanted);
/* In a hit, for a call that the kernel forgets. It is alive if the program has another stack inside its own.
 */
void pt_restore_dropped_call(const struct pt_user_entry *entry, unsigned long trampoline);

#endif
