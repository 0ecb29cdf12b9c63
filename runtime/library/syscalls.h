// SPDX-License-Identifier: GPL-2.0-only
/* This architecture's view of abi/syscall_table.h, in the table's order. */
#pragma once

#include "abi/context.h"
#include "abi/syscalls.h"

struct pt_syscall {
    const char *name;
    int number;
    const char *words;
};

extern const struct pt_syscall pt_syscalls[];
extern const unsigned int pt_syscall_count;

/* The table's first row in a probe of another family. */
const struct pt_syscall *pt_probed_syscall(const struct pt_context *c);

/* Above every number that library/compat_syscall_table.h has. */
#define PT_COMPAT_SYSCALL_LIMIT 512

/* The name of the row that describes a 32-bit call, or null. */
const char *pt_compat_syscall_name(pt_u64 number);
/* Gives a 32-bit call's arguments the width and the sign that the row has for them. */
void pt_syscall_widen_arguments(const struct pt_syscall *call, pt_s64 *arguments);
