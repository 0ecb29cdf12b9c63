// SPDX-License-Identifier: GPL-2.0-only
/* Between the files that probe programs. */
#pragma once

#include "compat/uprobes.h"
#include "kernel/call.h"
#include "kernel/program_files.h"

#ifdef CONFIG_UPROBES

struct pt_process_probe {
    struct pt_uprobe uprobe;
    struct pt_live_site *live;
    enum pt_instruction_kind kind;
    struct path file, program; /* each is held, or has a null dentry */
    pid_t pid;                 /* 0 for any */
    bool is_specimen, is_only_for_target, unwinds, loops;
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
    struct pt_trap between_returns; /* costs nothing: after a tail call, the way out follows only the last */
} pt_user_traps;

/* Context: process. */

/* hits.c */
int pt_user_calls_create(size_t pair_size);
void pt_user_calls_destroy(void);
/* Once the probe's inode, offset, site and filter are set. */
int pt_process_probe_register(struct pt_process_probe *probe, enum pt_instruction_kind kind,
                              loff_t semaphore_offset);
void pt_process_probes_unregister(struct pt_process_probe *probes, size_t count);

/* specimens.c. The first is called in a hit of a specimen, and the second ends the calibration. */
void pt_user_specimen_log(struct pt_cpu *cpu, const struct pt_process_probe *probe, bool is_return,
                          bool is_clean);
void pt_user_specimens_finish(void);

/* unwinding.c: puts the running task's own return addresses back on its stack. */
void pt_restore_return_addresses(const struct pt_regs *registers);
/* The same for the stack that a signal has left, if this is a handler on an alternate stack. */
void pt_restore_interrupted_addresses(const struct pt_regs *registers);

#endif
