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

/* How the structures that a call takes are laid out. */
enum pt_structure_layout {
    PT_LAYOUT_64,
    PT_LAYOUT_32,      /* each long has 4 bytes */
    PT_LAYOUT_32_WIDE, /* as for 64 bits, but the upper half of a count of nanoseconds is padding */
};

enum pt_structure_layout pt_syscall_layout(const struct pt_context *c);
