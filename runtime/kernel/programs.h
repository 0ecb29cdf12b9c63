// SPDX-License-Identifier: GPL-2.0-only
/* From an address in a process to a place in one of the script's programs. */
#pragma once

#include "abi/programs.h"
#include "kernel/mappings.h"

struct task_struct;

struct pt_user_place {
    const struct pt_program *program; /* null if the script does not know the file, or there is none */
    u64 offset;
    struct pt_mapping mapping; /* all zero if the process has gone */
};

/* Context: process. */
int pt_programs_create(void);
void pt_programs_destroy(void);

/* Context: any. `place` must be zeroed, or be what the last call left. False if nothing is mapped there. */
bool pt_user_place_find(u64 address, struct pt_user_place *place);
/* Keeps what a script has been given the address of, so that it can be named later, in any task. */
void pt_user_place_remember(u64 address, const struct pt_user_place *place);
/* False if the address was never remembered, or was in different places in different processes. */
bool pt_user_place_recall(u64 address, struct pt_user_place *place);

/* The test of pt_task_is_of, less that of threads, for the task whose memory is the current one. */
bool pt_process_is_of(s64 program, s64 pid, struct task_struct *task);

/* The last row that starts at or before the offset, or null. Each row starts with its offset. */
const void *pt_program_row(const void *rows, u32 count, size_t row_size, u64 offset);
/* Writes FILE:LINE, or nothing if there is no such line or no program. */
void pt_program_source(char *text, size_t size, const struct pt_program *program, u64 offset);
/* Null if there is none, or no program. */
const struct pt_function_row *pt_program_function_at(const struct pt_program *program, u64 offset);
