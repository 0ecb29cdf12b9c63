// SPDX-License-Identifier: GPL-2.0-only
/*
 * Nothing tells of a call that a program skips, or copies away and back. So each task has a stack of frames
 * here, which is kept in step by the stack pointer, and a return must show that it belongs to its frame.
 */
#include "providers/process/frames.h"

#include "kernel/hooks.h"
#include "kernel/memory.h"
#include "kernel/task_slots.h"

#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>

#ifdef CONFIG_UPROBES

/* What a return pops of the stack. */
#define RETURN_ADDRESS_SIZE (IS_ENABLED(CONFIG_X86_64) ? sizeof(long) : 0)
#define MOST_USER_FRAMES 1024
#define SKIPPED_CALL_BITS 12

struct user_stack {
    u64 exec_id;
    struct user_frame *top; /* null if there is none */
    u32 depth;
    bool skips_returns; /* so another call may come to lie where a frame's did */
};

/* These are the same as a call starts, as it makes a tail call, and as it returns. */
struct call_identity {
    unsigned long stack_pointer, return_address;
    u64 preserved; /* a hash of the registers that a function must preserve */
};

struct user_frame {
    struct call_identity identity;
    unsigned long function;
    const struct pt_process_probe *probe;
    const struct pt_breakpoint *jumps_to; /* until that entry is hit */
    struct user_frame *caller;
    bool is_followed, is_tail_call, has_jumped;
    bool may_be_skipped; /* by a longjmp whose target is not known */
    struct pt_pair pair; /* last: its data follows */
};

/* A task's stack is under the task's own address, and its frames under those that follow. */
static struct pt_task_slots user_slots;
static_assert(MOST_USER_FRAMES < sizeof(struct task_struct));

/* Hashes of recent calls that were given up. If one returns after all, that is a loss. */
static u64 *skipped_calls;

/* `popped` is what the return has taken off the stack. */
static struct call_identity identify_call(const struct pt_regs *registers, unsigned long popped)
{
#ifdef CONFIG_X86_64
    const u64 preserved[] = {registers->bx,  registers->bp,  registers->r12,
                             registers->r13, registers->r14, registers->r15};
    const u32 count = ARRAY_SIZE(preserved);
    struct call_identity identity = {registers->sp - popped};
    const unsigned long __user *slot = (const void __user *)identity.stack_pointer;

    /* This is a fraction of the cost of copy_from_user_nofault. It gives 0 on a fault. */
    pagefault_disable();
    get_user(identity.return_address, slot);
    pagefault_enable();
#else
    const u64 *preserved = registers->regs + 19;
    const u32 count = 11;
    struct call_identity identity = {registers->sp, registers->regs[30]};
#endif

    for (u32 i = 0; i < count; i++)
        identity.preserved = (identity.preserved ^ preserved[i]) * GOLDEN_RATIO_64;
    return identity;
}

/* Another tool's return probe puts the start of a page in the place of a return address. */
static bool has_same_return(const struct call_identity *now, const struct user_frame *frame)
{
    return now->return_address == frame->identity.return_address || PAGE_ALIGNED(now->return_address);
}

/* Some languages preserve no register, so those are compared only where there is cause for doubt. */
static bool is_same_call(const struct user_stack *stack, const struct call_identity *now,
                         const struct user_frame *frame)
{
    return has_same_return(now, frame) &&
           (now->preserved == frame->identity.preserved || !(stack->skips_returns || frame->has_jumped));
}

/* A call that has jumped would come back at its return site, and any other by one of its exits. */
static u64 hash_of_call(const struct call_identity *identity, bool has_jumped)
{
    return ((identity->preserved ^ identity->stack_pointer) + has_jumped) * GOLDEN_RATIO_64 +
           identity->return_address;
}

static u64 *place_of_skipped(u64 hash)
{
    return &skipped_calls[hash_64(hash, SKIPPED_CALL_BITS)];
}

/* Returns whether it was among them. */
static noinline bool forget_skipped_call(const struct call_identity *identity, bool has_jumped)
{
    const u64 hash = hash_of_call(identity, has_jumped);

    return cmpxchg(place_of_skipped(hash), hash, 0) == hash;
}

static void pop_frame(struct user_stack *stack)
{
    struct user_frame *frame = stack->top;

    stack->top = frame->caller;
    pt_task_slot_release(&user_slots, frame);
    stack->depth--;
}

enum abandonment {
    WAS_UNWOUND, /* by a longjmp or an exception that was seen */
    WAS_SKIPPED, /* in some other way */
    IS_LOST,     /* it may well return, or have returned */
};

/* Those that lie below this stack pointer will not be seen to return. */
static noinline void abandon_frames(struct pt_user_hit *hit, struct user_stack *stack,
                                    unsigned long stack_pointer, enum abandonment cause)
{
    struct user_frame *frame;

    pt_user_hit_arrive(hit);
    while ((frame = stack->top) && frame->identity.stack_pointer < stack_pointer) {
        if (frame->is_followed) {
            const u64 hash = hash_of_call(&frame->identity, frame->has_jumped);

            pt_call_abandon(hit->cpu, &frame->pair);
            /* Other calls come back to a return site too, and may look the same. */
            if (cause == WAS_SKIPPED || (cause == WAS_UNWOUND && !frame->has_jumped))
                WRITE_ONCE(*place_of_skipped(hash), hash);
            hit->cpu->worker.losses[PT_LOSS_UNPAIRED] += cause == IS_LOST;
        }
        stack->skips_returns |= cause != IS_LOST;
        pop_frame(stack);
    }
}

static void release_if_idle(struct user_stack *stack)
{
    if (stack && !stack->depth && !stack->skips_returns)
        pt_task_slot_release(&user_slots, stack);
}

/* Null if the task has none. */
static struct user_stack *current_stack(struct pt_user_hit *hit)
{
    struct user_stack *stack = pt_task_slot_find(&user_slots, current);

    if (likely(!stack || stack->exec_id == current->self_exec_id))
        return stack;
    abandon_frames(hit, stack, ULONG_MAX, WAS_SKIPPED);
    pt_task_slot_release(&user_slots, stack);
    return NULL;
}

static void on_task_freed(void *data, struct task_struct *task)
{
    struct user_stack *stack = pt_task_slot_find(&user_slots, task);

    while (stack && stack->top)
        pop_frame(stack);
    if (stack)
        pt_task_slot_release(&user_slots, stack);
}

static struct pt_hook free_hook = {.name = "sched_process_free", .callback = on_task_freed};

int pt_user_calls_create(size_t pair_size)
{
    skipped_calls = pt_reserve(BIT(SKIPPED_CALL_BITS), sizeof(*skipped_calls));
    if (!skipped_calls)
        return -ENOMEM;
    return pt_task_slots_create(&user_slots, offsetof(struct user_frame, pair) + pair_size)
               ?: pt_own_stacks_create() ?: pt_hooks_attach(&free_hook, 1);
}

void pt_user_calls_destroy(void)
{
    pt_hooks_detach(&free_hook, 1);
}

/* The innermost at that stack pointer, or null. Any that lie below it were skipped. */
static struct user_frame *frame_at(struct pt_user_hit *hit, struct user_stack *stack,
                                   unsigned long stack_pointer)
{
    struct user_frame *frame = stack ? stack->top : NULL;

    while (frame && frame->identity.stack_pointer < stack_pointer)
        frame = frame->caller;
    if (!frame || frame->identity.stack_pointer != stack_pointer)
        return NULL;
    if (unlikely(frame != stack->top))
        abandon_frames(hit, stack, stack_pointer, WAS_SKIPPED);
    return frame;
}

/* For a frame that has jumped to code that is not followed: whether this comes from there. If not, it is
 * given up. */
static bool resumes_frame(struct pt_user_hit *hit, struct user_stack *stack, const struct call_identity *now)
{
    const struct user_frame *frame = stack->top;

    if (is_same_call(stack, now, frame) && !frame->may_be_skipped)
        return true;
    abandon_frames(hit, stack, now->stack_pointer + 1, has_same_return(now, frame) ? IS_LOST : WAS_SKIPPED);
    return false;
}

static noinline enum pt_arrival arrive_at_frame(struct pt_user_hit *hit, struct user_stack *stack)
{
    const struct call_identity now = identify_call(hit->registers, 0);
    struct user_frame *frame = frame_at(hit, stack, now.stack_pointer);

    if (!frame || !frame->has_jumped) {
        abandon_frames(hit, stack, now.stack_pointer + 1, WAS_SKIPPED);
        return PT_BY_CALL;
    }
    if (frame->jumps_to != hit->breakpoint && !resumes_frame(hit, stack, &now))
        return PT_BY_CALL;
    frame->jumps_to = NULL;
    if (frame->probe->breakpoint != hit->breakpoint || !frame->probe->loops)
        return PT_BY_TAIL_CALL;
    frame->has_jumped = false;
    return PT_BY_TURN;
}

enum pt_arrival pt_user_calls_arrive(struct pt_user_hit *hit)
{
    struct user_stack *stack = current_stack(hit);
    enum pt_arrival arrival;

    if (!stack || !stack->top || stack->top->identity.stack_pointer > user_stack_pointer(hit->registers))
        return PT_BY_CALL;
    arrival = arrive_at_frame(hit, stack);
    release_if_idle(stack);
    return arrival;
}

static struct user_stack *claim_stack(void)
{
    struct user_stack *stack = pt_task_slot_claim(&user_slots, current);

    if (stack)
        *stack = (struct user_stack){.exec_id = current->self_exec_id};
    return stack;
}

/* Null if there is no room. */
static struct user_frame *push_frame(struct user_stack *stack, struct pt_regs *registers,
                                     const struct pt_process_probe *probe, bool is_tail_call)
{
    struct user_frame *frame = stack && stack->depth < MOST_USER_FRAMES
                                   ? pt_task_slot_claim(&user_slots, (const void *)current + stack->depth + 1)
                                   : NULL;

    if (!frame)
        return NULL;
    *frame = (struct user_frame){identify_call(registers, 0), instruction_pointer(registers), probe,
                                 .caller = stack->top, .is_tail_call = is_tail_call};
    /* Another tool's return probe may have replaced it since. */
    if (is_tail_call)
        frame->identity.return_address = stack->top->identity.return_address;
    stack->top = frame;
    stack->depth++;
    return frame;
}

bool pt_user_call_enter(struct pt_user_hit *hit, const struct pt_process_probe *probe, bool is_tail_call)
{
    struct user_stack *stack = pt_task_slot_find(&user_slots, current) ?: claim_stack();
    struct user_frame *frame = push_frame(stack, hit->registers, probe, is_tail_call);

    if (frame)
        frame->is_followed = pt_call_enter(hit->cpu, probe->live, hit->registers, &frame->pair);
    else
        pt_call_miss(hit->cpu, probe->live, hit->registers, PT_LOSS_MISSED_RETURNS);
    if (frame && (frame->is_followed || probe->loops))
        return true;
    /* Its return must not pass for that of an earlier call. */
    if (frame && stack->skips_returns)
        forget_skipped_call(&frame->identity, false);
    if (frame)
        pop_frame(stack);
    release_if_idle(stack);
    return false;
}

noinline void pt_user_calls_catch(struct pt_user_hit *hit)
{
    struct user_stack *stack = current_stack(hit);

    if (stack)
        abandon_frames(hit, stack, user_stack_pointer(hit->registers) + 1, WAS_UNWOUND);
}

noinline void pt_user_calls_long_jump(struct pt_user_hit *hit, unsigned long jump_buffer)
{
    struct user_stack *stack = current_stack(hit);
    unsigned long target;

    if (!stack)
        return;
    stack->skips_returns = true;
    target = pt_jump_buffer_target(jump_buffer);
    if (target)
        abandon_frames(hit, stack, target + 1, WAS_UNWOUND);
    /* The place after a setjmp may be a return site too, where nothing would show the difference. */
    for (struct user_frame *frame = stack->top; frame && !target; frame = frame->caller)
        frame->may_be_skipped = frame->has_jumped;
}

static void close_user_call(struct pt_user_hit *hit, struct user_frame *frame, bool is_before_return)
{
    struct pt_trap *trap = pt_user_hit_trap(hit);

    if (trap && is_before_return && !hit->has_closed_at_return) {
        for (u32 i = 0; i < pt_config.call_counters; i++)
            trap->columns[i].before -= pt_user_traps.instruction[i];
        hit->has_closed_at_return = true;
    }
    pt_set_user_context(hit->cpu, frame->probe, frame->function);
    pt_call_return(hit->cpu, trap ?: &pt_user_traps.blank, hit->registers, &frame->pair);
}

/* A caller that jumped to its callee returns with it. */
static void close_user_calls(struct pt_user_hit *hit, struct user_stack *stack, bool is_before_return)
{
    bool has_more;

    do {
        has_more = stack->top->is_tail_call;
        if (stack->top->is_followed)
            close_user_call(hit, stack->top, is_before_return);
        pop_frame(stack);
    } while (has_more);
}

/* The frame of the call that is at one of its function's exits, or null. */
static struct user_frame *exiting_frame(struct pt_user_hit *hit, struct user_stack *stack)
{
    struct user_frame *frame = frame_at(hit, stack, user_stack_pointer(hit->registers));
    struct call_identity now;

    if (!frame && !stack->skips_returns)
        return NULL;
    now = identify_call(hit->registers, 0);
    if (likely(frame && is_same_call(stack, &now, frame)))
        return frame;
    if (frame)
        abandon_frames(hit, stack, now.stack_pointer + 1, IS_LOST);
    hit->cpu->worker.losses[PT_LOSS_UNPAIRED] += forget_skipped_call(&now, false);
    return NULL;
}

void pt_user_calls_leave_at_return(struct pt_user_hit *hit)
{
    struct pt_regs *registers = hit->registers;
    const unsigned long address = instruction_pointer(registers);
    struct user_stack *stack = current_stack(hit);
    const struct user_frame *frame = stack ? exiting_frame(hit, stack) : NULL;

    if (frame) {
        /* A handler sees the registers as they are after the return. */
        instruction_pointer_set(registers, frame->identity.return_address);
        registers->sp += RETURN_ADDRESS_SIZE;
        close_user_calls(hit, stack, true);
        registers->sp -= RETURN_ADDRESS_SIZE;
        instruction_pointer_set(registers, address);
    }
    release_if_idle(stack);
}

noinline void pt_user_calls_leave_at_return_site(struct pt_user_hit *hit)
{
    const unsigned long address = instruction_pointer(hit->registers);
    struct user_stack *stack = current_stack(hit);
    struct call_identity now;
    struct user_frame *frame;

    if (!stack)
        return;
    now = identify_call(hit->registers, RETURN_ADDRESS_SIZE);
    /* The kernel's own call has overwritten the return address. */
    if (hit->breakpoint->has_unknown_cost)
        now.return_address = address;
    frame = frame_at(hit, stack, now.stack_pointer);
    if (frame && frame->has_jumped && frame->identity.return_address == address) {
        if (resumes_frame(hit, stack, &now))
            close_user_calls(hit, stack, false);
    } else if (frame) {
        abandon_frames(hit, stack, now.stack_pointer + 1, WAS_SKIPPED);
    } else if (stack->skips_returns && now.return_address == address) {
        hit->cpu->worker.losses[PT_LOSS_UNPAIRED] += forget_skipped_call(&now, true);
    }
    release_if_idle(stack);
}

noinline unsigned long pt_user_calls_jump(struct pt_user_hit *hit, const struct pt_breakpoint *target,
                                          const struct pt_process_probe **called)
{
    struct user_stack *stack = current_stack(hit);
    struct user_frame *frame = stack ? exiting_frame(hit, stack) : NULL;

    if (!frame) {
        release_if_idle(stack);
        return 0;
    }
    frame->has_jumped = true;
    frame->may_be_skipped = false;
    frame->jumps_to = target;
    *called = frame->probe;
    return target ? 0 : frame->identity.return_address;
}

noinline void pt_user_calls_lose(struct pt_user_hit *hit)
{
    struct user_stack *stack = current_stack(hit);

    if (stack)
        abandon_frames(hit, stack, user_stack_pointer(hit->registers) + 1, IS_LOST);
    release_if_idle(stack);
}

#endif
