// SPDX-License-Identifier: GPL-2.0-only
/*
 * The state of one running handler.
 *
 * A helper that can fail takes `where`, an index into the manifest's locations. It sets `state` and returns
 * a harmless value; generated code tests pt_stopped() before it uses the value or does anything else.
 */
#pragma once

#include "abi/types.h"

#define PT_ERROR_TEXT_SIZE 512
#define PT_LEAST_STRING_SIZE 16

enum pt_handler_state {
    PT_RUNNING,
    PT_FAILED,    /* an error, which `try` may catch */
    PT_EXHAUSTED, /* a budget ran out: an error that nothing catches */
    PT_ABANDONED, /* the runtime ends this run of the handler, and counts it as a loss */
    PT_ABORTED,   /* it ends here, and nothing more is to be said or counted */
};

struct pt_context {
    union {
        struct {
            pt_u32 state;
            bool holds_locks; /* see pt_lock */
            bool has_output;  /* which a person is waiting to see */
        };
        pt_u64 needs_finishing; /* any of those three */
    };
    pt_s64 actions_left;
    pt_u32 string_size; /* MAXSTRINGLEN: the bytes of every string variable, its NUL included */
    pt_u32 calls_left;
    void *shard;             /* pt_script.shard_size bytes: this CPU's part of the sharded globals */
    char *frames;            /* free space for locals and temporaries: see pt_frame_push */
    void *scratch;           /* pt_script.scratch_size bytes for generated code, kept between handlers */
    char *entry_data;        /* the site's values from function entry: see pt_entry_block */
    void *registers;         /* struct pt_regs, or null where the probe has none */
    const pt_s64 *arguments; /* of a tracepoint or a system call */
    const struct pt_site *site;
    const struct pt_step *step;

    /* Values that did not fit, and where the first was. */
    pt_u64 strings_cut, sums_wrapped, arrays_full;
    pt_u32 first_cut, first_wrap;

    pt_u32 error_where;
    char error_text[PT_ERROR_TEXT_SIZE]; /* what `catch (message)` copies */
};

/* Context of everything in abi/: any, NMI included, unless a comment says otherwise. */

void pt_fail(struct pt_context *c, pt_u32 where, const char *message);
/* `format` is one of our own, with one conversion for `number`. */
void pt_fail_number(struct pt_context *c, pt_u32 where, const char *format, pt_s64 number);
void pt_exhaust(struct pt_context *c, pt_u32 where, const char *message);

static inline bool pt_stopped(const struct pt_context *c)
{
    return pt_unlikely(c->state != PT_RUNNING);
}

/* For `catch`: whether the error could be caught. Restore `frames` and `calls_left` if calls were left early.
 */
static inline bool pt_catch(struct pt_context *c)
{
    if (c->state == PT_FAILED)
        c->state = PT_RUNNING;
    return c->state == PT_RUNNING;
}

/* Charges statements to the budget. Every loop iteration and function call must pay at least one. */
static inline void pt_spend(struct pt_context *c, pt_u32 where, pt_u32 actions)
{
    c->actions_left -= actions;
    if (pt_unlikely(c->actions_left < 0))
        pt_exhaust(c, where, "MAXACTION exceeded: the handler ran too many statements (raise it with -D)");
}

/* Without it, a compiler keeps a long routine's values and addresses for later, on the kernel's stack. */
#define PT_FORGET(context, frame) __asm__ volatile("" : "+r"(context), "+r"(frame) : : "memory")

/* Around each call of a script function. */
static inline void pt_nesting_enter(struct pt_context *c, pt_u32 where)
{
    if (pt_unlikely(c->calls_left-- == 0))
        pt_fail(c, where, "MAXNESTING exceeded: function calls are nested too deeply (raise it with -D)");
}

static inline void pt_nesting_leave(struct pt_context *c)
{
    c->calls_left++;
}

/*
 * Strings, and numbers when there are many, live in a frame and not on the kernel's stack. A frame is not
 * cleared. `size` is a multiple of 8, and pt_script.frames_size covers the deepest nesting.
 */
static inline void *pt_frame_push(struct pt_context *c, pt_u32 size)
{
    c->frames += size;
    return c->frames - size;
}

static inline void pt_frame_pop(struct pt_context *c, void *frame)
{
    c->frames = frame;
}

static inline pt_s64 pt_divide(struct pt_context *c, pt_u32 where, pt_s64 dividend, pt_s64 divisor)
{
    if (pt_unlikely(divisor == 0)) {
        pt_fail(c, where, "division by 0");
        return 0;
    }
    if (pt_unlikely(divisor == -1 && (pt_u64)dividend == 1ULL << 63)) {
        pt_fail(c, where, "division overflow: the most negative number over -1 needs 65 bits");
        return 0;
    }
    return dividend / divisor;
}

static inline pt_s64 pt_remainder(struct pt_context *c, pt_u32 where, pt_s64 dividend, pt_s64 divisor)
{
    return divisor == -1 ? 0 : dividend - pt_divide(c, where, dividend, divisor) * divisor;
}
