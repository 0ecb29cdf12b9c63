// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/sample/stacks.h"

#include "abi/library.h"
#include "analysis/lines.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* The frames outside one of these belong to whatever was interrupted. */
static const char *const interrupt_entries[] = {
    "el1h_64_irq*", "el1h_64_fiq*", "asm_common_interrupt", "asm_sysvec_*", "__do_softirq", "handle_softirqs",
};

static bool enters_interrupt(const struct function *function)
{
    for (size_t i = 0; function && i < COUNT_OF(interrupt_entries); i++)
        if (fnmatch(interrupt_entries[i], function->name, 0) == 0)
            return true;
    return false;
}

static bool is_arm64(const struct symtab *symtab)
{
    return strcmp(symtab->target->arch, "arm64") == 0;
}

/* Whether an arm64 bl or blr comes just before the address. */
static bool follows_call(const struct function *function, uint64_t address)
{
    uint32_t word = 0;
    uint64_t offset = address - function->start;
    if (offset >= sizeof(word) && offset <= function->code.count)
        memcpy(&word, function->code.items + offset - sizeof(word), sizeof(word));
    return (word & 0xfc000000) == 0x94000000 || (word & 0xfffffc1f) == 0xd63f0000;
}

static void add_caller(struct symtab *symtab, struct stack *stack, uint64_t return_address)
{
    struct function *inner = stack->frames.items[stack->frames.count - 1];
    struct function *called = symtab_target_of(symtab, return_address - (is_arm64(symtab) ? 4 : 5));
    /* The address in an interrupt's frame is no return address, and a thunk is no caller. */
    if (called && inner && called != inner && !enters_interrupt(inner) && !strstr(called->name, "_thunk"))
        VEC_PUSH_IN(symtab->arena, &stack->frames, called);
    VEC_PUSH_IN(symtab->arena, &stack->frames, symtab_function_at(symtab, return_address - 1));
}

/* The callers are printed as they lie in memory, since formatting each would take most of a handler's time.
 */
static uint64_t next_caller(const char **line)
{
    char digits[2 * sizeof(uint64_t) + 1] = "";
    size_t length = strnlen(*line, sizeof(digits) - 1);
    memcpy(digits, *line, length);
    *line += length;
    return __builtin_bswap64(strtoull(digits, NULL, 16));
}

struct stack stack_read(struct symtab *symtab, const struct hist_entry *hist)
{
    const char *line = hist->where;
    struct stack stack = {.ip = line_take_hex(&line)};
    uint64_t link = line_take_hex(&line), next = next_caller(&line);
    struct function *leaf = symtab_function_at(symtab, stack.ip),
                    *linked = link ? symtab_function_at(symtab, link - 1) : NULL;
    VEC_PUSH_IN(symtab->arena, &stack.frames, leaf);
    /* Once a function has made a call of its own, the register points into that function. */
    if (linked && linked != leaf && link != next && follows_call(linked, link))
        add_caller(symtab, &stack, link);
    size_t depth = 1;
    for (; next; next = next_caller(&line), depth++)
        add_caller(symtab, &stack, next);
    stack.is_cut = depth >= PT_MAX_STACK_DEPTH;
    while (stack.own_frames < stack.frames.count && !enters_interrupt(stack.frames.items[stack.own_frames++]))
        continue;
    return stack;
}

bool function_is_requested(const function_request_vec *requests, const struct function *function)
{
    VEC_EACH(request, requests)
        if (function && function_name_matches(request->name, function->name) &&
            (!request->module || fnmatch(request->module, function->module, 0) == 0))
            return true;
    return false;
}
