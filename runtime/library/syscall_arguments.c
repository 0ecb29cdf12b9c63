// SPDX-License-Identifier: GPL-2.0-only
/* The arguments of the probed system call, as text. */
#include "abi/script.h"
#include "library/describe.h"
#include "library/syscalls.h"

#include <linux/auxvec.h>
#include <linux/compat.h>
#include <linux/fcntl.h>
#include <linux/futex.h>
#include <linux/mman.h>
#include <linux/sched.h>
#include <linux/stat.h>
#include <linux/string.h>

/* In a draft, an argument that could not be read is MARK, its index as a digit, its text, and MARK_END. */
enum {
    MARK = '\1',
    MARK_END = '\2',
    KIND_SIZE = 24,
};

/* Each name of the list ends in a space. */
static bool is_call(const struct pt_context *c, const char *names)
{
    return pt_kind_is_among(pt_probed_syscall(c)->name, names);
}

/* False past the last argument. */
static bool kind_of_argument(const struct pt_context *c, u32 index, char kind[KIND_SIZE])
{
    const char *word = c->site->family == PT_FAMILY_SYSCALL ? pt_probed_syscall(c)->words : "";

    while (index--) {
        word += strcspn(word, " ");
        word += *word == ' ';
    }
    strscpy(kind, word, min_t(size_t, strcspn(word, ":") + 1, KIND_SIZE));
    return *word >= 'a' && *word <= 'z';
}

static bool is_device(s64 mode)
{
    return S_ISCHR(mode) || S_ISBLK(mode);
}

static bool fcntl_takes_nothing(int command)
{
    return command == F_GETFD || command == F_GETFL || command == F_GETOWN || command == F_GETSIG ||
           command == F_GETLEASE || command == F_GETPIPE_SZ || command == F_GET_SEALS;
}

/* Callers leave the rest unset. */
static u32 arguments_in_use(const struct pt_context *c)
{
    const s64 *arguments = c->arguments;

    if (c->site->family != PT_FAMILY_SYSCALL)
        return 0;
    if (is_call(c, "open mq_open ") && !(arguments[1] & PT_OPEN_CREATES))
        return 2;
    if (is_call(c, "openat ") && !(arguments[2] & PT_OPEN_CREATES))
        return 3;
    if ((is_call(c, "mknod ") && !is_device(arguments[1])) ||
        (is_call(c, "fcntl ") && fcntl_takes_nothing(arguments[1])))
        return 2;
    if (is_call(c, "mknodat ") && !is_device(arguments[2]))
        return 3;
    if (is_call(c, "mremap ") && !(arguments[3] & (MREMAP_FIXED | MREMAP_DONTUNMAP)))
        return 4;
    if (is_call(c, "futex ") && (u32)(arguments[1] & FUTEX_CMD_MASK) <= FUTEX_WAKE)
        return (u32)(arguments[1] & FUTEX_CMD_MASK) == FUTEX_WAIT ? 4 : 3;
    return PT_SYSCALL_ARGUMENTS;
}

static s64 narrowed(const char *kind, s64 value)
{
    enum pt_argument_width width = pt_kind_width(kind);

    return width == PT_WHOLE ? value : width == PT_SIGNED_HALF ? (s64)(s32)value : (s64)(u32)value;
}

static bool describe_argument(struct pt_context *c, u32 where, struct pt_sink *sink, u32 index, s64 value)
{
    char kind[KIND_SIZE];

    return !kind_of_argument(c, index, kind) ||
           pt_describe_into(c, where, sink, kind, narrowed(kind, value), c->arguments[index + 1]);
}

static void draft_argument(struct pt_context *c, u32 where, struct pt_sink *sink, u32 index)
{
    const u64 start = sink->length;

    if (describe_argument(c, where, sink, index, c->arguments[index]) || !c->arguments[index])
        return;
    sink->length = start;
    pt_sink_text(sink, (const char[]){MARK, '0' + index, 0});
    describe_argument(c, where, sink, index, c->arguments[index]);
    pt_sink_fill(sink, MARK_END, 1);
}

static void describe_arguments(struct pt_context *c, u32 where, struct pt_sink *sink, bool is_draft)
{
    const u32 count = arguments_in_use(c);
    char kind[KIND_SIZE];

    for (u32 i = 0; i < count && kind_of_argument(c, i, kind); i++) {
        pt_sink_text(sink, i ? ", " : "");
        if (is_draft)
            draft_argument(c, where, sink, i);
        else
            describe_argument(c, where, sink, i, c->arguments[i]);
    }
}

void pt_syscall_arguments_text(struct pt_context *c, pt_u32 where, char *out)
{
    struct pt_sink sink = pt_sink_open(c, out);

    describe_arguments(c, where, &sink, false);
    pt_sink_close(c, where, &sink);
}

void pt_syscall_draft(struct pt_context *c, pt_u32 where, char *out, pt_s64 index)
{
    struct pt_sink sink = pt_sink_open(c, out);

    if (index < 0)
        describe_arguments(c, where, &sink, true);
    else if (c->site->family == PT_FAMILY_SYSCALL && index < PT_SYSCALL_ARGUMENTS)
        draft_argument(c, where, &sink, index);
    pt_sink_close(c, where, &sink);
}

/* The kernel copies the name of a program to that program's stack. */
static s64 executed_name(void)
{
    const unsigned long *entry = current->mm->saved_auxv;

    for (; entry < current->mm->saved_auxv + AT_VECTOR_SIZE - 1 && entry[0] != AT_NULL; entry += 2)
        if (entry[0] == AT_EXECFN)
            return entry[1];
    return 0;
}

pt_s64 pt_syscall_kept_address(struct pt_context *c, pt_s64 index)
{
    char kind[KIND_SIZE];

    if ((u64)index >= PT_SYSCALL_ARGUMENTS || !kind_of_argument(c, index, kind))
        return 0;
    if (is_call(c, "execve execveat ") && !c->arguments[PT_SYSCALL_RESULT])
        return is_call(c, "execve ") && !index && current->mm && !in_compat_syscall() ? executed_name() : 0;
    /* The call writes back what time is left, or the clock's state. */
    if (pt_kind_is_among(kind, "timex ") ||
        (pt_kind_is_among(kind, "timespec timeval ") && is_call(c, "select pselect6 ppoll recvmmsg ")))
        return 0;
    /* An old value may be returned over the new one. */
    for (u32 later = index + 1; kind_of_argument(c, later, kind); later++)
        if (c->arguments[later] == c->arguments[index] && pt_kind_is_among(kind, "pointer "))
            return 0;
    return c->arguments[index];
}

void pt_syscall_finish_draft(struct pt_context *c, pt_u32 where, char *out, const char *draft)
{
    struct pt_sink sink = pt_sink_open(c, out);

    for (; *draft; draft++) {
        if (*draft == MARK && draft[1]) {
            const u32 index = *++draft - '0';
            const s64 address = pt_syscall_kept_address(c, index);

            if (address)
                describe_argument(c, where, &sink, index, address);
            while (address && draft[1] && *draft != MARK_END)
                draft++;
        } else if (*draft != MARK && *draft != MARK_END) {
            pt_sink_fill(&sink, *draft, 1);
        }
    }
    pt_sink_close(c, where, &sink);
}
