// SPDX-License-Identifier: GPL-2.0-only
/*
 * Calls of script functions. They nest in frames and not on the kernel's stack, however deep they go: a
 * function that calls another returns that call to a loop in the generated code, and is resumed afterwards.
 */
#pragma once

#include "abi/map.h"

/* A size too large for pt_script.frames_size must fail to be allocated, never wrap. */
#define PT_FRAMES_SIZE(size) ((pt_u32)((size) < 0xfffffff8U ? (size) : 0xfffffff8U))

/* Lives in the caller's frame. */
struct pt_invocation {
    struct pt_invocation *caller; /* null when a handler made the call */
    pt_u32 function;
    pt_u32 resume; /* 0 to start; else the callee's own number for where it goes on */
    void *frame;   /* the callee's */
    const union pt_key *arguments;
    char *string; /* room for a result of that type */
    pt_s64 number;
    bool passed; /* the function ran `next`, so the call falls to the following overload */
};

static inline void pt_invocation_prepare(struct pt_invocation *call, struct pt_invocation *caller,
                                         pt_u32 function, const union pt_key *arguments, char *string)
{
    call->caller = caller;
    call->function = function;
    call->resume = 0;
    call->arguments = arguments;
    call->string = string;
    call->number = 0;
    call->passed = 0;
    if (string)
        string[0] = '\0';
}

/* Brings a probe's condition up to date, even if the handler stopped after it wrote a global. */
static inline void pt_condition_refresh(struct pt_context *c, void (*evaluate)(struct pt_context *c))
{
    const pt_u32 state = c->state;
    c->state = PT_RUNNING;
    evaluate(c);
    if (c->state == PT_RUNNING)
        c->state = state;
}
