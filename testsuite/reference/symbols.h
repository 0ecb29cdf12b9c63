// SPDX-License-Identifier: GPL-2.0-only
/* The code of a guest's kernel by name, and the part that some of it has in the count. */
#pragma once

#include <stdint.h>

enum role {
    ROLE_SELECTS = 1 << 0, /* the two system calls of marks.h */
    ROLE_DESELECTS = 1 << 1,
    ROLE_SWITCHES_TASKS = 1 << 2,
    ROLE_STARTS_TASK = 1 << 3,
    ROLE_SOFTIRQ = 1 << 4,
    ROLE_INTERRUPT = 1 << 5,       /* x86: the CPU enters here */
    ROLE_INTERRUPT_STUBS = 1 << 6, /* x86: the CPU enters anywhere in it */
    ROLE_FAULT = 1 << 7,           /* x86: the CPU enters here, in place of an instruction */
    ROLE_TRAP = 1 << 8,            /* x86: the CPU enters here, after an instruction */
    ROLE_VECTORS = 1 << 9,         /* arm64: the CPU enters at each multiple of 128 bytes */
    ROLE_ENTRY_CODE_START = 1 << 10,
    ROLE_ENTRY_CODE_END = 1 << 11,
    ROLE_ENTRY_CODE = 1 << 12, /* between those two */
};

struct symbol {
    uint64_t start, end;
    char *name;     /* the last, where there are several at one address */
    char *function; /* the name without a compiler's suffix */
    unsigned roles; /* of all its names */
};

/* Reads a copy of /proc/kallsyms. */
void symbols_load(const char *path);
/* Code without a name belongs to the symbol before it. */
const struct symbol *symbols_find(uint64_t address);
