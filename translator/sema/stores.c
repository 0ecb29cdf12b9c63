// SPDX-License-Identifier: GPL-2.0-only
/* Assignments to the kernel's variables, in guru mode. Their value is the one that the place then holds. */
#include "sema/lowering.h"

#include <string.h>

enum {
    WORD_BITS = 64,
    HALF_BITS = 32,
};

struct store {
    struct sema *sema;
    struct span span;
    struct object place;
    unsigned bits;
    const struct formula *holder; /* the register or the argument, for a place that is not in memory */
    bool is_verdict;
    struct node *first_step; /* computes the address, once */
};

static struct node *number(const struct store *store, uint64_t value)
{
    return build_constant(store->sema, store->span, (int64_t)value);
}

static struct node *apply(const struct store *store, struct node *left, enum operator_kind op, uint64_t right)
{
    return build_operation(store->sema, left, op, number(store, right));
}

static struct node *in_order(const struct store *store, struct node *first, struct node *second)
{
    return first ? BUILD_CALL(store->sema, store->span, "__second", first, second) : second;
}

/* Returns a local that has the value once `*steps` have run, and adds its assignment to them. */
static struct node *keep(const struct store *store, struct node **steps, struct node *value)
{
    struct sema *sema = store->sema;
    const char *name = arena_printf(sema->arena, "__stored_%u", sema->store_count++);
    *steps = in_order(store, *steps, build_local(sema, store->span, name, value));
    return build_local(sema, store->span, name, NULL);
}

/* Leaves the place in memory, or gives it a holder. False if it is neither there nor in a register. */
static bool find_piece(struct store *store)
{
    struct object *place = &store->place;
    VEC_EACH(piece, &place->variable->location.pieces) {
        if (piece->size && place->bit_offset >= 8 * piece->size) {
            place->bit_offset -= 8 * piece->size;
        } else if (piece->kind == PIECE_MEMORY) {
            place->address = build_formula(store->sema, store->span, piece->formula);
            place->variable = NULL;
            return true;
        } else {
            store->holder = piece->formula;
            return piece->formula->kind == FORMULA_REGISTER || piece->formula->kind == FORMULA_ARGUMENT;
        }
    }
    return false;
}

/* As C converts a number to the place's type. */
static struct node *convert(const struct store *store, struct node *value)
{
    const struct ctype *type = ctype_plain(store->place.type);
    if (type->name && strcmp(type->name, "_Bool") == 0)
        return apply(store, value, OP_NOT_EQUAL, 0);
    const unsigned spare = WORD_BITS - store->bits;
    return apply(store, apply(store, value, OP_SHIFT_LEFT, spare),
                 type->is_signed ? OP_SHIFT_RIGHT : OP_SHIFT_UNSIGNED, spare);
}

static struct node *write_register(const struct store *store, struct node *value)
{
    struct sema *sema = store->sema;
    const uint64_t first = store->place.bit_offset, mask = UINT64_MAX >> (WORD_BITS - store->bits) << first;
    const enum ctype_kind whole = ctype_plain(store->place.variable->type)->kind;
    if (whole == CTYPE_STRUCT || whole == CTYPE_UNION || whole == CTYPE_ARRAY) {
        struct node *others =
            apply(store, build_formula(sema, store->span, store->holder), OP_BIT_AND, ~mask);
        value = build_operation(sema, others, OP_BIT_OR,
                                apply(store, apply(store, value, OP_SHIFT_LEFT, first), OP_BIT_AND, mask));
    } else if (store->bits <= HALF_BITS) {
        /* Compiled code leaves such a number extended to 32 bits with zeros above, and may count on it. */
        value = apply(store, value, OP_BIT_AND, UINT32_MAX);
    }
    return BUILD_CALL(sema, store->span, "__set_register", number(store, (uint64_t)store->holder->number),
                      value);
}

static struct node *write_place(const struct store *store, struct node *value)
{
    struct sema *sema = store->sema;
    const struct object *place = &store->place;
    if (!store->holder)
        return BUILD_CALL(sema, store->span, place->is_user ? "__write_user" : "__write",
                          node_clone(sema->arena, place->address), number(store, place->bit_offset),
                          number(store, store->bits), value);
    if (store->holder->kind == FORMULA_REGISTER)
        return write_register(store, value);
    if (store->is_verdict)
        return BUILD_CALL(sema, store->span, "__set_verdict", value);
    return BUILD_CALL(sema, store->span, "__set_syscall_value",
                      number(store, (uint64_t)store->holder->number), value);
}

/* Returns a refusal, or NULL once the store knows where to write. */
static struct node *locate(const struct specialiser *specialiser, struct store *store)
{
    struct sema *sema = store->sema;
    struct object *place = &store->place;
    const struct cvariable *variable = place->variable;
    const struct ctype *type = ctype_plain(place->type);
    store->bits = place->bit_size ?: 8 * (unsigned)ctype_size(type);
    if (place->value || type->kind == CTYPE_ARRAY)
        return object_refuse(sema, place->span, D_NOT_ASSIGNABLE,
                             "this is a value, and not a place that holds one")
            .refused;
    if (variable && !find_piece(store))
        return object_refuse(sema, place->span, D_UNAVAILABLE,
                             "'%s' is in no register and not in memory here, so it cannot be changed",
                             variable->name)
            .refused;
    const bool is_argument = store->holder && store->holder->kind == FORMULA_ARGUMENT;
    store->is_verdict = is_argument && specialiser->site->family == PT_FAMILY_NETFILTER &&
                        store->holder->number == PT_NETFILTER_VERDICT;
    if (is_argument && !store->is_verdict && specialiser->site->family != PT_FAMILY_SYSCALL)
        return object_advise(object_refuse(sema, place->span, D_NOT_ASSIGNABLE,
                                           "this probe's arguments are copies, so they cannot be changed"),
                             "what they point at can be, as can the parameters in a function's probe")
            .refused;
    if (!store->holder) {
        place->address = keep(store, &store->first_step, object_byte_address(sema, place));
        place->bit_offset %= 8;
        place->is_per_cpu = false;
    }
    return NULL;
}

struct node *store_lower(const struct specialiser *specialiser, struct object place,
                         const struct node *change, struct node *operand)
{
    struct sema *sema = specialiser->sema;
    struct store store = {sema, change->span, .place = place};
    /* What cannot be read cannot be written either. */
    struct node *refused = object_value(sema, place);
    if (node_is_refused(refused) || (refused = locate(specialiser, &store)))
        return refused;

    struct node *steps = store.first_step, *old = NULL;
    struct node *value = keep(&store, &steps, operand);
    if (change->op != OP_NONE) {
        struct object read = store.holder ? place : store.place;
        read.address = node_clone(sema->arena, read.address);
        old = keep(&store, &steps, object_value(sema, read));
        value = build_operation(sema, node_clone(sema->arena, old), change->op, value);
    }
    value = keep(&store, &steps, convert(&store, value));
    steps = in_order(&store, steps, write_place(&store, node_clone(sema->arena, value)));
    return in_order(&store, steps, change->kind == NODE_POST_STEP ? old : value);
}
