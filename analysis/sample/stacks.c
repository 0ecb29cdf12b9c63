// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/sample/stacks.h"

#include "abi/library.h"
#include "analysis/flow.h"
#include "analysis/frame.h"

#include <fnmatch.h>
#include <string.h>

/* The frames outside one of these belong to whatever was interrupted. */
static const char *const interrupt_entries[] = {
    "el1h_64_irq*", "el1h_64_fiq*", "el0t_64_irq*",    "asm_common_interrupt",
    "asm_sysvec_*", "__do_softirq", "handle_softirqs",
};

static bool enters_interrupt(const struct function *function)
{
    for (size_t i = 0; function && i < COUNT_OF(interrupt_entries); i++)
        if (fnmatch(interrupt_entries[i], function->name, 0) == 0)
            return true;
    return false;
}

static void add_caller(const struct symtab *symtab, struct stack *stack, uint64_t return_address)
{
    struct function *inner = stack->frames.items[stack->frames.count - 1],
                    *caller = symtab_function_at(symtab, return_address - 1);
    const struct instruction *call = caller ? flow_call_before(caller, return_address) : NULL;
    struct function *called = call ? symtab_callee(symtab, call) : NULL;
    /* The address in an interrupt's frame is no return address, and a thunk is no caller. */
    if (called && inner && called != inner && !enters_interrupt(inner) && !strstr(called->name, "_thunk"))
        VEC_PUSH_IN(symtab->arena, &stack->frames, called);
    VEC_PUSH_IN(symtab->arena, &stack->frames, caller);
}

/* The return address that a walk by frame pointers skips while the sampled function has no frame; or 0. */
static uint64_t skipped_caller(const struct symtab *symtab, const struct hist_entry *hist,
                               const struct function *leaf)
{
    uint64_t address = hist->link_register;
    static const uint64_t nothing[PT_STACK_TOP_WORDS];
    if (leaf && memcmp(hist->stack_top, nothing, sizeof(nothing)) != 0) {
        const size_t pushed = frame_words_pushed(leaf, hist->ip);
        address = pushed < PT_STACK_TOP_WORDS ? hist->stack_top[pushed] : 0;
    }
    const struct function *caller = address ? symtab_function_at(symtab, address - 1) : NULL;
    const bool was_walked = hist->callers.count && hist->callers.items[0] == address;
    /* Once a function has made a call of its own, the link register points into that function. */
    return caller && caller != leaf && !was_walked && flow_call_before(caller, address) ? address : 0;
}

static struct stack kernel_stack(const struct symtab *symtab, const struct hist_entry *hist)
{
    struct stack stack = {.is_cut = hist->callers.count + 1 >= PT_MAX_STACK_DEPTH};
    struct function *leaf = symtab_function_at(symtab, hist->ip);
    VEC_PUSH_IN(symtab->arena, &stack.frames, leaf);
    const uint64_t skipped = skipped_caller(symtab, hist, leaf);
    if (skipped)
        add_caller(symtab, &stack, skipped);
    VEC_EACH(caller, &hist->callers)
        add_caller(symtab, &stack, *caller);
    return stack;
}

struct stack stack_resolve(const struct symtab *symtab, const struct hist_entry *hist)
{
    struct stack stack = hist->is_in_user ? (struct stack){0} : kernel_stack(symtab, hist);
    VEC_EACH(frame, &hist->user.frames)
        VEC_PUSH_IN(symtab->arena, &stack.frames, *frame);
    stack.is_cut |= hist->user.is_cut;
    while (stack.own_frames < stack.frames.count && !enters_interrupt(stack.frames.items[stack.own_frames++]))
        continue;
    return stack;
}

bool function_is_requested(const function_request_vec *requests, const struct function *function)
{
    VEC_EACH(request, requests)
        if (function && function_name_matches(request->name, function->name) &&
            (function->program ? request->module && strcmp(request->module, function->module) == 0
                               : !request->module || fnmatch(request->module, function->module, 0) == 0))
            return true;
    return false;
}
