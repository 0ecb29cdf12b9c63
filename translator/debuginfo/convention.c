// SPDX-License-Identifier: GPL-2.0-only
/* The System V convention of x86-64 and AAPCS64, as far as the kernel uses them: it has no floating point. */
#include "debuginfo/convention.h"

#include <string.h>

enum {
    WORD = 8,
    PAIR = 16,
    MOST_NESTING = 16,
};

static const struct convention conventions[] = {
    {
        .arch = "x86_64",
        .argument_registers = {5, 4, 1, 2, 8, 9},
        .argument_register_count = 6,
        .result_registers = {0, 1},
        .stack_pointer = 7,
        .register_count = 16,
        .return_address_is_pushed = true,
        .large_result_takes_argument = true,
        .packed_records_are_large = true,
    },
    {
        .arch = "arm64",
        .argument_registers = {0, 1, 2, 3, 4, 5, 6, 7},
        .argument_register_count = 8,
        .result_registers = {0, 1},
        .stack_pointer = 31,
        .register_count = 32,
        .link_register = 30,
        .large_records_by_reference = true,
        .pairs_start_even = true,
        .stack_ends_registers = true,
    },
};

const struct convention *convention_of(const char *arch)
{
    for (size_t i = 0; i < COUNT_OF(conventions); i++)
        if (strcmp(conventions[i].arch, arch) == 0)
            return &conventions[i];
    return NULL;
}

/* What decides how a value is passed. */
struct shape {
    uint64_t size;
    bool is_large, is_unclear;
    bool has_unaligned_field, has_wide_field;
    bool fills_word[2];
};

static void survey(struct shape *shape, const struct ctype *type, uint64_t offset, unsigned depth)
{
    type = ctype_plain(type);
    uint64_t size = ctype_size(type);
    if (depth > MOST_NESTING || type->is_declaration || type->kind == CTYPE_FLOAT ||
        type->kind == CTYPE_UNKNOWN || offset > PAIR || size > PAIR - offset) {
        shape->is_unclear = true;
    } else if (type->kind == CTYPE_ARRAY) {
        for (uint64_t i = 0; size && i < type->count; i++)
            survey(shape, type->target, offset + i * ctype_size(type->target), depth + 1);
    } else if (ctype_is_record(type)) {
        VEC_EACH(member, ctype_members(type)) {
            uint64_t start = offset + member->bit_offset / 8;
            if (member->bit_size)
                shape->fills_word[start >= WORD] = true;
            else
                survey(shape, member->type, start, depth + 1);
        }
    } else if (size) {
        shape->has_unaligned_field |= offset % size != 0;
        shape->has_wide_field |= size == PAIR;
        shape->fills_word[offset >= WORD] = shape->fills_word[offset + size > WORD] = true;
    }
}

static struct shape shape_of(const struct convention *convention, const struct ctype *type)
{
    struct shape shape = {.size = ctype_size(type)};
    if (shape.size <= PAIR)
        survey(&shape, type, 0, 0);
    shape.is_large = shape.size > PAIR || (shape.has_unaligned_field && convention->packed_records_are_large);
    /* A word of padding comes from an alignment attribute, which BTF does not record. */
    shape.is_unclear |= !shape.is_large && shape.size > WORD && !(shape.fills_word[0] && shape.fills_word[1]);
    return shape;
}

static struct location in_registers(struct arena *arena, const unsigned *registers, uint64_t size)
{
    struct location location = {.lack = "is empty"};
    for (uint64_t done = 0; done < size; done += WORD)
        VEC_PUSH_IN(arena, &location.pieces,
                    (struct piece){PIECE_VALUE, WORD, formula_register(arena, registers[done / WORD])});
    return location;
}

const struct formula *convention_call_frame(struct arena *arena, const struct convention *convention)
{
    return formula_offset(arena, formula_register(arena, convention->stack_pointer),
                          convention->return_address_is_pushed ? WORD : 0);
}

const struct formula *convention_return_address(struct arena *arena, const struct convention *convention)
{
    return convention->return_address_is_pushed
               ? formula_read(arena, formula_register(arena, convention->stack_pointer), WORD)
               : formula_register(arena, convention->link_register);
}

struct allocator {
    struct arena *arena;
    const struct convention *convention;
    unsigned next_register;
    uint64_t stack_used;
    bool is_lost, stack_is_lost;
};

static const struct location unclear = {.lack =
                                            "is passed in a way that its function's type does not settle"};

static struct location on_stack(struct allocator *allocator, const struct shape *shape)
{
    if (shape->has_wide_field)
        allocator->stack_used += allocator->stack_used % PAIR;
    else if (shape->is_large && shape->size % PAIR == 0 && allocator->stack_used)
        allocator->stack_is_lost = true; /* it may be aligned to more than a word */
    if (allocator->stack_is_lost)
        return unclear;
    struct arena *arena = allocator->arena;
    const struct formula *address = formula_offset(arena, convention_call_frame(arena, allocator->convention),
                                                   (int64_t)allocator->stack_used);
    allocator->stack_used += (shape->size + WORD - 1) / WORD * WORD;
    return location_whole(arena, PIECE_MEMORY, address);
}

static struct location allocate(struct allocator *allocator, const struct shape *shape)
{
    const struct convention *convention = allocator->convention;
    allocator->is_lost |= shape->is_unclear;
    if (allocator->is_lost)
        return unclear;
    if (shape->is_large && convention->large_records_by_reference) {
        const struct piece *pointer = allocate(allocator, &(struct shape){.size = WORD}).pieces.items;
        return location_whole(allocator->arena, PIECE_MEMORY,
                              pointer->kind == PIECE_VALUE
                                  ? pointer->formula
                                  : formula_read(allocator->arena, pointer->formula, WORD));
    }
    if (shape->is_large)
        return on_stack(allocator, shape);

    if (shape->has_wide_field && convention->pairs_start_even)
        allocator->next_register += allocator->next_register % 2;
    unsigned first = allocator->next_register, words = (unsigned)(shape->size + WORD - 1) / WORD;
    if (first + words <= convention->argument_register_count) {
        allocator->next_register += words;
        return in_registers(allocator->arena, convention->argument_registers + first, shape->size);
    }
    if (convention->stack_ends_registers)
        allocator->next_register = convention->argument_register_count;
    return on_stack(allocator, shape);
}

static struct allocator allocate_all(struct arena *arena, const struct convention *convention,
                                     const struct ctype *function, cvariable_vec *parameters)
{
    struct allocator allocator = {.arena = arena, .convention = convention};
    if (convention->large_result_takes_argument) {
        struct shape result = shape_of(convention, function->target);
        allocator.next_register = result.is_large;
        allocator.is_lost = result.is_unclear && !result.size;
    }
    VEC_EACH(parameter, ctype_members(function)) {
        struct shape shape = shape_of(convention, parameter->type);
        struct location location = allocate(&allocator, &shape);
        if (parameter->name)
            VEC_PUSH_IN(arena, parameters,
                        (struct cvariable){parameter->name, parameter->type, location, true});
    }
    return allocator;
}

void convention_parameters(struct arena *arena, const struct convention *convention,
                           const struct ctype *function, cvariable_vec *parameters)
{
    allocate_all(arena, convention, function, parameters);
}

bool convention_uses_only_registers(struct arena *arena, const struct convention *convention,
                                    const struct ctype *function)
{
    const struct allocator allocator = allocate_all(arena, convention, function, &(cvariable_vec){0});
    return !function->is_variadic && !allocator.is_lost && !allocator.stack_is_lost && !allocator.stack_used;
}

struct location convention_result(struct arena *arena, const struct convention *convention,
                                  const struct ctype *type)
{
    struct shape shape = shape_of(convention, type);
    if (shape.is_unclear)
        return unclear;
    if (!shape.is_large)
        return in_registers(arena, convention->result_registers, shape.size);
    if (convention->large_result_takes_argument)
        return location_whole(arena, PIECE_MEMORY, formula_register(arena, convention->result_registers[0]));
    return (struct location){.lack = "is returned in memory, at an address that the function need not keep"};
}
