// SPDX-License-Identifier: GPL-2.0-only
/* The system calls of 32-bit programs. A number here is without PT_SYSCALL_COMPAT_BASE. */
#pragma once

#include "library/syscalls.h"

#include <linux/ptrace.h>

/* From here on, numbers are of operations of socketcall and ipc. No program can pass one. */
#define PT_CARRIED_BASE (1ULL << 32)

enum {
    PT_COMPAT_SYSCALL_LIMIT = 512, /* above every real number that library/compat_syscall_table.h has */
    PT_COMPAT_INDEX_COUNT = PT_COMPAT_SYSCALL_LIMIT + 1 + 64,
};

/* For arrays by number. The real numbers from the limit on share one. */
static inline u32 pt_compat_index(u64 number)
{
    return number >= PT_CARRIED_BASE ? PT_COMPAT_SYSCALL_LIMIT + 1 + (u32)number
                                     : min_t(u64, number, PT_COMPAT_SYSCALL_LIMIT);
}

static inline u64 pt_compat_number_at(u32 index)
{
    return index > PT_COMPAT_SYSCALL_LIMIT ? PT_CARRIED_BASE + index - PT_COMPAT_SYSCALL_LIMIT - 1 : index;
}

/* The name of the row that describes the call, or null. */
const char *pt_compat_syscall_name(u64 number);
const struct pt_syscall *pt_compat_syscall_row(u64 number, const struct pt_syscall *otherwise);

/* These are for a call that is starting. */

/* The number of the operation that it carries, if its arguments can be read; otherwise `number`. */
u64 pt_carried_call(u32 number, struct pt_regs *registers);
/* Gives its arguments the places, widths and signs that its row has. */
void pt_syscall_widen_arguments(u64 number, const struct pt_syscall *probed, pt_s64 *arguments);
/* The register that holds that argument as it is, or -1. */
int pt_compat_argument_register(u64 number, u32 index);
