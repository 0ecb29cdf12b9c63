// SPDX-License-Identifier: GPL-2.0-only
/* Between the files that attach sites to the wrapper, run its hits, and calibrate it. See arch/wrapper.h. */
#pragma once

#include "arch/wrapper.h"
#include "providers/function/returns.h"

#ifdef PT_HAS_WRAPPER

/*
 * The wrapper makes frames only in the first so many bytes of a task's stack, and only so many bytes of them
 * on all of a CPU's other stacks. A call beyond that gets a kretprobe's instance, which takes no stack.
 */
#define PT_TASK_STACK_FOR_FRAMES 3072
#define PT_OTHER_STACKS_FOR_FRAMES 1024
#define PT_LARGEST_FRAME 512

struct pt_wrapped_site {
    struct pt_wrapped_site *next; /* in its chain */
    struct pt_wrapper_way way;
    struct pt_live_site *live;
    const struct pt_pool *pool; /* null if its return is never wanted */
    u32 trap_offset;            /* in a CPU's traps, of its entry's */
    /* Its handlers read no register, and it is no part of a function. Either it has a pool, or it has none.
     */
    bool is_plain_entry, is_plain_pair;
    bool has_frames; /* the wrapper may call its body */
    /* But not on the stack of a task with one of these flags, nor so deep in it. */
    u32 unfit_tasks;
    unsigned long unfit_depth;
    unsigned long quick_depth; /* the same if it has quick calls and they are calibrated, or else 0 */
    unsigned long quick_trap_offset;
    struct pt_quick_entry quick_entry;
};

/* What stays on the stack while the body runs. */
struct pt_wrapper_frame {
    unsigned long seal;  /* on a task's stack, pt_frame_seal; elsewhere 0 */
    struct pt_pair pair; /* last: its data follows */
};

extern struct pt_wrapper_state {
    struct pt_wrapped_site **chains; /* by the address of the body; read with interrupts off */
    unsigned long chain_mask;
    unsigned long seal_key;
} pt_wrapper;

/* As pt_cpus, until the run is over. Then each seems busy, so that a return touches nothing that is freed. */
DECLARE_PER_CPU(struct pt_cpu *, pt_returning_cpus);

static __always_inline struct pt_wrapped_site **pt_wrapper_chain(unsigned long body)
{
    return &pt_wrapper.chains[body / 16 & pt_wrapper.chain_mask];
}

/* A word that has this value is the start of a frame whose call has not returned. */
static __always_inline unsigned long pt_frame_seal(const void *frame)
{
    return (unsigned long)frame ^ pt_wrapper.seal_key;
}

/* Context: any. */
bool pt_wrapper_owns(const struct ftrace_ops *ops);

/* Context: process. */

/* Before any site is linked, and once the run has stopped. */
void pt_wrapper_open(void);
void pt_wrapper_close(void);

/* Sets the site's trap offsets too. */
void pt_wrapper_link(struct pt_wrapped_site *site);
/* The site may be used again after a grace period. */
void pt_wrapper_unlink(struct pt_wrapped_site *site);

/* Makes the site one that calibration can use. */
void pt_wrapper_init_specimen(struct pt_wrapped_site *site);
void pt_wrapper_calibrate(struct pt_wrapped_site *specimen);

/* Once no frame can be made any more: keeps the module loaded until the last call in a frame has returned. */
void pt_wrapper_await_frames(void);
/* Before the module goes. */
void pt_wrapper_exit(void);

#else

static inline bool pt_wrapper_owns(const struct ftrace_ops *ops)
{
    return false;
}

static inline void pt_wrapper_exit(void)
{
}

#endif
