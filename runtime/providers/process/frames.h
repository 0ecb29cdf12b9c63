// SPDX-License-Identifier: GPL-2.0-only
/* A task's open calls in its program. Context: a hit of a breakpoint. */
#pragma once

#include "providers/process/user_hit.h"

#ifdef CONFIG_UPROBES

/* How a function's first instruction was reached. */
enum pt_arrival {
    PT_BY_CALL,
    PT_BY_TAIL_CALL,
    PT_BY_TURN, /* of its own loop */
};

/* These four come after pt_user_hit_arrive. The first three are for a hit on the thread's own stack. */
enum pt_arrival pt_user_calls_arrive(struct pt_user_hit *hit);
/* False if the call is not kept. */
bool pt_user_call_enter(struct pt_user_hit *hit, const struct pt_process_probe *probe, bool is_tail_call);
/* In a function that an exception's handler calls first. */
void pt_user_calls_catch(struct pt_user_hit *hit);
void pt_user_calls_long_jump(struct pt_user_hit *hit, unsigned long jump_buffer);

void pt_user_calls_leave_at_return(struct pt_user_hit *hit);
void pt_user_calls_leave_at_return_site(struct pt_user_hit *hit);

/*
 * For a jump that may leave the function. `target` is null unless the calls are followed there. Returns the
 * address of the return site that the innermost call now needs, and sets its probe; or else 0.
 */
unsigned long pt_user_calls_jump(struct pt_user_hit *hit, const struct pt_breakpoint *target,
                                 const struct pt_process_probe **called);
/* Gives up the calls that needed that return site. */
void pt_user_calls_lose(struct pt_user_hit *hit);

#endif
