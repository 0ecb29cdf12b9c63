// SPDX-License-Identifier: GPL-2.0-only
/* System calls as a handler sees them. abi/syscall_table.h has their names and arguments. */
#pragma once

#include "abi/context.h"

/* Numbers in that table that are no call's. */
enum {
    PT_SYSCALL_NONE = -1,
    PT_SYSCALL_UNKNOWN = 1022, /* stands for each 64-bit call that the table lacks */
    PT_SYSCALL_COMPAT,         /* stands for each 32-bit call that no other site takes */
    PT_SYSCALL_LIMIT,
};

/* Added to the number of a 32-bit call, so that nothing can take it for the 64-bit call of that number. */
#define PT_SYSCALL_COMPAT_BASE (1LL << 32)

/* O_CREAT and the bit of O_TMPFILE, on both architectures. */
#define PT_OPEN_CREATES 020000100U

/* What c->arguments holds at both ends of a call, after its arguments. */
enum {
    PT_SYSCALL_ARGUMENTS = 6,
    PT_SYSCALL_RESULT = PT_SYSCALL_ARGUMENTS,
    PT_SYSCALL_NUMBER,
};

/* "compat_N" for a 32-bit call that is not decoded, and "unknown_N" for one that the table lacks. */
void pt_syscall_name(struct pt_context *c, pt_u32 where, char *out, pt_s64 number);
/* -1 if this architecture has no such call. */
pt_s64 pt_syscall_number(const char *name);

/* The rest are for a system call's probe. */
void pt_syscall_arguments_text(struct pt_context *c, pt_u32 where, char *out);
/*
 * The text that a return shows is made at the entry, since by then the memory may have changed or be gone.
 * But a page may be absent until the call itself reads it. So a draft, of one argument or with -1 of all,
 * marks those that it could not read, and at the return they are read again. A mark starts with "\1".
 */
void pt_syscall_draft(struct pt_context *c, pt_u32 where, char *out, pt_s64 index);
void pt_syscall_finish_draft(struct pt_context *c, pt_u32 where, char *out, const char *draft);
/* At the return, the address of what that argument pointed at, or 0 if it is lost. */
pt_s64 pt_syscall_kept_address(struct pt_context *c, pt_s64 index);
/* The format of its result, as return_str() numbers them. */
pt_s64 pt_syscall_result_format(struct pt_context *c);

/* How an argument of this kind is made from its register. */
enum pt_argument_width {
    PT_WHOLE,
    PT_SIGNED_HALF,
    PT_UNSIGNED_HALF,
};

/* Each word of the list ends in a space. */
static inline bool pt_kind_is_among(const char *kind, const char *list)
{
    while (*list) {
        pt_u32 same = 0;
        while (kind[same] && kind[same] == list[same])
            same++;
        if (!kind[same] && list[same] == ' ')
            return 1;
        while (*list++ != ' ')
            continue;
    }
    return 0;
}

/* The kinds that are shown by what they point at. */
#define PT_MEMORY_KINDS                                                                    \
    "string buffer strings environment timespec timeval limits sigset sigaction sockaddr " \
    "itimerval itimerspec timezone timex siginfo sched_attr signal_stack user_desc "

static inline enum pt_argument_width pt_kind_width(const char *kind)
{
    if (pt_kind_is_among(kind, "long ulong hex pointer notify_mask " PT_MEMORY_KINDS))
        return PT_WHOLE;
    return pt_kind_is_among(kind, "uint bits mode clone_flags mount_flags map_flags message_flags quota ")
               ? PT_UNSIGNED_HALF
               : PT_SIGNED_HALF;
}
