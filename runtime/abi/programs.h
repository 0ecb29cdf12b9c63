// SPDX-License-Identifier: GPL-2.0-only
/*
 * The programs and libraries that a script knows, and their stacks. A script may keep a stack as a key or
 * compare a name, so both are worked out in the handler, from tables that the translator makes. Each table
 * is in order of offset in the file, and a row holds until the next.
 */
#pragma once

#include "abi/context.h"

#if defined(__x86_64__)
#define PT_USER_FRAME_POINTER 6
#define PT_USER_STACK_POINTER 7
#else
#define PT_USER_FRAME_POINTER 29
#define PT_USER_STACK_POINTER 31
#endif

/* Below these, a base is a register by DWARF's number. */
enum pt_unwind_base {
    PT_BASE_FRAME = 253, /* the stack pointer before the call: DWARF's canonical frame address */
    PT_BASE_NONE,        /* the outermost function has no return address */
    PT_BASE_UNKNOWN,
};

/* base + offset, or the word at that address. */
struct pt_unwind_value {
    pt_s32 offset;
    pt_u16 base, is_loaded;
};

/* How to get from a function's registers to its caller's. */
struct pt_unwind_rule {
    struct pt_unwind_value frame, return_address, frame_pointer;
    pt_u32 is_signal_frame; /* the caller was interrupted, so its address follows no call */
};

struct pt_unwind_row {
    pt_u32 offset, rule;
};

/* `name` and `file` are offsets in the program's `texts`. */
struct pt_function_row {
    pt_u32 offset, size, name;
};

struct pt_line_row {
    pt_u32 offset, line, file; /* line 0 is none */
};

/* What tells one version of a file from another: its size, and the word at that offset. */
struct pt_file_version {
    pt_u64 size, offset;
    pt_u32 word;
};

struct pt_program {
    const char *path;               /* absolute, or "[vdso]" */
    struct pt_file_version version; /* that the tables describe */
    bool is_needed;                 /* a probe point names it, so the run cannot do without */
    const struct pt_unwind_rule *rules;
    const struct pt_unwind_row *frames;
    const struct pt_function_row *functions;
    const struct pt_line_row *lines;
    const char *texts;
    pt_u32 frame_count, function_count, line_count;
};

/* In the table of the kernel's lines, the offset of PT_ANCHOR. */
#define PT_ANCHOR_OFFSET 0x80000000u

/* "fs/open.c:12", or "" if that table does not have the address. */
void pt_kernel_source(struct pt_context *c, char *out, pt_s64 address);

#define PT_MAX_USER_STACK_DEPTH 256

/* Walks the current task's stack in user space, and returns its depth. */
pt_s64 pt_user_stack_take(struct pt_context *c);
/* The same, from other registers. */
pt_s64 pt_user_stack_take_from(struct pt_context *c, pt_s64 address, pt_s64 stack_pointer,
                               pt_s64 frame_pointer);
/* From the latest walk; 0 past its end. */
pt_s64 pt_user_stack_address(struct pt_context *c, pt_s64 level);
pt_s64 pt_user_stack_is_cut(struct pt_context *c);

/* Returns the address, which can then be named later, in any task. */
pt_s64 pt_user_address_keep(pt_s64 address);

/* The library's scripts have these numbers. */
enum pt_user_name {
    PT_NAME_FUNCTION, /* "f" */
    PT_NAME_BRIEF,    /* "f+0x4" */
    PT_NAME_SHORT,    /* "f+0x4 [/bin/work]" */
    PT_NAME_FULL,     /* "f+0x4/0x20 [/bin/work]" */
    PT_NAME_MODULE,   /* "/bin/work" */
    PT_NAME_SOURCE,   /* "work.c:12" */
};

/* The first four are in hex where no function is known, and the others "". */
void pt_user_name(struct pt_context *c, pt_u32 where, char *out, pt_s64 form, pt_s64 address,
                  pt_s64 follows_call);

enum pt_threads {
    PT_FIRST_THREAD = 1,
    PT_OTHER_THREADS = 2,
    PT_ALL_THREADS = PT_FIRST_THREAD | PT_OTHER_THREADS,
};

/*
 * Whether the current task is one of those threads of a process in this scope.
 * `program` is 0 for any, or a number from 1. `pid` is 0 for any, and -1 for the run's target if it has one.
 */
pt_s64 pt_task_is_of(pt_s64 program, pt_s64 pid, pt_s64 threads);
