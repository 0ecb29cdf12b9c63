// SPDX-License-Identifier: GPL-2.0-only
/*
 * Follows each path from the start of each function, and notes what it does to the stack pointer and where it
 * saves x29 and x30. Frame records would not do: they do not tell a caller's stack pointer, and a function
 * has none at its start and its end. Code that no path reaches gets no rule, and a stack is cut short there.
 */
#include "target/vdso_frames.h"

#include <dwarf.h>
#include <string.h>

enum {
    FRAME_POINTER = 29,
    LINK_REGISTER,
    STACK_POINTER,
    PROGRAM_COUNTER,
    /* x0 to x30, sp and pc, in the struct rt_sigframe at the stack pointer. */
    SIGNAL_REGISTERS_OFFSET = 312,
};

/* Before an instruction runs. Depths are in bytes below the stack pointer of the function's entry. */
struct frame_state {
    bool is_reached;
    int32_t depth;
    int32_t saved_at[2]; /* x29 and x30; 0 while the register has its own value */
};

struct code_path {
    size_t index;
    struct frame_state state;
};

typedef VEC(struct code_path) code_path_vec;

static int32_t signed_bits(uint32_t code, unsigned lowest, unsigned count)
{
    return (int32_t)(code << (32 - lowest - count)) >> (32 - count);
}

static void note_transfer(struct frame_state *state, uint32_t code, uint32_t number, int32_t offset)
{
    const bool is_load = code >> 22 & 1;
    if (number != FRAME_POINTER && number != LINK_REGISTER)
        return;
    int32_t *saved_at = &state->saved_at[number - FRAME_POINTER];
    if (!is_load && !*saved_at)
        *saved_at = state->depth - offset;
    else if (is_load && *saved_at == state->depth - offset)
        *saved_at = 0;
}

/* For a load or a store whose base is the stack pointer. */
static void follow_transfer(struct frame_state *state, uint32_t code)
{
    const bool is_pair = (code & 0x3a000000) == 0x28000000, is_vector = code >> 26 & 1;
    const bool is_indexed = (code & 0x3b200400) == 0x38000400;
    const unsigned size = code >> 30;
    int32_t offset;
    if (is_pair)
        offset = signed_bits(code, 15, 7) * (4 << (is_vector ? size : size >> 1));
    else if (is_indexed)
        offset = signed_bits(code, 12, 9);
    else if ((code & 0x3b000000) == 0x39000000)
        offset = (int32_t)(code >> 10 & 0xfff) << size;
    else
        return;
    const bool moves = is_pair ? code >> 23 & 1 : is_indexed;
    const bool moves_afterwards = moves && !(code >> (is_pair ? 24 : 11) & 1);
    if (!is_vector && size == (is_pair ? 2 : 3)) {
        note_transfer(state, code, code & 31, moves_afterwards ? 0 : offset);
        if (is_pair)
            note_transfer(state, code, code >> 10 & 31, (moves_afterwards ? 0 : offset) + 8);
    }
    state->depth -= moves ? offset : 0;
}

static void add_branch(code_path_vec *paths, size_t index, int32_t distance, struct frame_state state)
{
    VEC_PUSH(paths, {index + (size_t)distance, state});
}

/* Adds the paths that go on from one instruction. */
static void follow(code_path_vec *paths, struct code_path from, uint32_t code)
{
    struct frame_state state = from.state;
    const bool is_from_stack = (code >> 5 & 31) == STACK_POINTER, is_to_stack = (code & 31) == STACK_POINTER;
    if ((code & 0x7c000000) == 0x14000000) { /* b, bl */
        const bool is_call = code >> 31;
        add_branch(paths, from.index, signed_bits(code, 0, 26), is_call ? (struct frame_state){0} : state);
        if (!is_call)
            return;
    } else if ((code & 0xff000000) == 0x54000000 || (code & 0x7e000000) == 0x34000000) { /* b.cond, cbz */
        add_branch(paths, from.index, signed_bits(code, 5, 19), state);
    } else if ((code & 0x7e000000) == 0x36000000) { /* tbz */
        add_branch(paths, from.index, signed_bits(code, 5, 14), state);
    } else if ((code & 0xbf800000) == 0x91000000 && is_from_stack && is_to_stack) { /* add, sub */
        const int32_t amount = (int32_t)(code >> 10 & 0xfff) << (code >> 22 & 1 ? 12 : 0);
        state.depth += code >> 30 & 1 ? amount : -amount;
    } else if ((code & 0x0a000000) == 0x08000000 && is_from_stack) {
        follow_transfer(&state, code);
    } else if ((code & 0xfe200000) == 0xd6000000 || (code & 0xffe00000) == 0xd4200000 || /* br, ret; brk */
               (is_to_stack && ((code & 0x3f800000) == 0x11000000 || (code & 0x3fe00000) == 0x0b200000))) {
        return; /* the last two set the stack pointer from a register */
    }
    if (state.depth >= 0)
        add_branch(paths, from.index, 1, state);
}

#define PUT_BYTES(out, ...) \
    strbuf_append(out, (const uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

static void put_number(struct strbuf *out, uint32_t number)
{
    for (; number >= 0x40; number >>= 7) /* so that it reads the same as a signed one */
        strbuf_putc(out, (char)(number | 0x80));
    strbuf_putc(out, (char)number);
}

static void put_entry(struct strbuf *frames, uint32_t id, struct strbuf *body)
{
    while (body->length % sizeof(id))
        strbuf_putc(body, DW_CFA_nop);
    const uint32_t head[] = {(uint32_t)(sizeof(id) + body->length), id};
    strbuf_append(frames, head, sizeof(head));
    strbuf_append(frames, body->data, body->length);
}

/* A common entry that has the rules, and an entry that applies it to some code. */
static void put_rules(struct strbuf *frames, size_t index, size_t count, bool is_signal,
                      const struct strbuf *rules)
{
    AUTO_STRBUF struct strbuf common = {0}, range = {0};
    const size_t start = frames->length;
    const uint64_t bounds[] = {index * sizeof(uint32_t), count * sizeof(uint32_t)};
    /* Version 1 and its letters; the factors of code (1) and data (-1); and no data for the letters. */
    strbuf_puts(&common, is_signal ? "\1zS" : "\1z");
    PUT_BYTES(&common, 0, 1, 0x7f, is_signal ? PROGRAM_COUNTER : LINK_REGISTER, 0);
    strbuf_append(&common, rules->data, rules->length);
    put_entry(frames, 0, &common);
    strbuf_append(&range, bounds, sizeof(bounds));
    strbuf_putc(&range, '\0');
    put_entry(frames, (uint32_t)(frames->length + sizeof(uint32_t) - start), &range);
}

static void put_state(struct strbuf *frames, size_t index, size_t count, const struct frame_state *state)
{
    AUTO_STRBUF struct strbuf rules = {0};
    PUT_BYTES(&rules, DW_CFA_def_cfa, STACK_POINTER);
    put_number(&rules, (uint32_t)state->depth);
    for (uint8_t i = 0; i < 2; i++) {
        PUT_BYTES(&rules, state->saved_at[i] ? DW_CFA_offset_extended : DW_CFA_same_value, FRAME_POINTER + i);
        if (state->saved_at[i])
            put_number(&rules, (uint32_t)state->saved_at[i]);
    }
    put_rules(frames, index, count, false, &rules);
}

/* It starts an instruction early, since an unwinder looks up the byte before a return address. */
static void put_signal_return(struct strbuf *frames, size_t index)
{
    AUTO_STRBUF struct strbuf rules = {0};
    for (uint8_t number = 0; number <= (uint8_t)PROGRAM_COUNTER; number++) {
        /* The offset takes two bytes. */
        if (number == STACK_POINTER)
            PUT_BYTES(&rules, DW_CFA_def_cfa_expression, 4, DW_OP_breg31);
        else
            PUT_BYTES(&rules, DW_CFA_expression, number, 3, DW_OP_breg31);
        put_number(&rules, SIGNAL_REGISTERS_OFFSET + number * 8U);
        if (number == STACK_POINTER)
            strbuf_putc(&rules, DW_OP_deref);
    }
    put_rules(frames, index - 1, 3, true, &rules);
}

static bool is_same_state(const struct frame_state *a, const struct frame_state *b)
{
    return a->is_reached == b->is_reached && a->depth == b->depth && a->saved_at[0] == b->saved_at[0] &&
           a->saved_at[1] == b->saved_at[1];
}

void vdso_frames_write(const struct program_image *image, const struct strbuf *file, struct strbuf *frames)
{
    AUTO_ARENA struct arena arena = {0};
    AUTO_VEC code_path_vec paths = {0};
    const size_t count = file->length / sizeof(uint32_t);
    const uint32_t *code = arena_copy(&arena, file->data, file->length);
    struct frame_state *states = ARENA_ARRAY(&arena, struct frame_state, count);
    VEC_EACH(function, &image->functions) {
        if (strcmp(function->symbol, SIGNAL_RETURN_SYMBOL) == 0)
            put_signal_return(frames, function->address / sizeof(*code));
        else
            VEC_PUSH(&paths, {.index = function->address / sizeof(*code)});
    }
    while (paths.count) {
        struct code_path path = paths.items[--paths.count];
        if (path.index >= count || states[path.index].is_reached)
            continue;
        path.state.is_reached = true;
        states[path.index] = path.state;
        follow(&paths, path, code[path.index]);
    }
    for (size_t start = 0, end = 1; end <= count; end++) {
        if (end < count && is_same_state(&states[start], &states[end]))
            continue;
        if (states[start].is_reached)
            put_state(frames, start, end - start, &states[start]);
        start = end;
    }
}
