// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/location.h"

#include <inttypes.h>

const struct formula *formula_new(struct arena *arena, struct formula formula)
{
    return arena_copy(arena, &formula, sizeof(formula));
}

const struct formula *formula_constant(struct arena *arena, int64_t number)
{
    return formula_new(arena, (struct formula){FORMULA_CONSTANT, .number = number});
}

const struct formula *formula_register(struct arena *arena, unsigned number)
{
    return formula_new(arena, (struct formula){FORMULA_REGISTER, .number = number});
}

const struct formula *formula_read(struct arena *arena, const struct formula *address, unsigned size)
{
    return formula_new(arena, (struct formula){FORMULA_READ, size, .left = address});
}

const struct formula *formula_operation(struct arena *arena, const struct formula *left, const char *spelling,
                                        const struct formula *right)
{
    return formula_new(arena,
                       (struct formula){FORMULA_OPERATION, .text = spelling, .left = left, .right = right});
}

const struct formula *formula_offset(struct arena *arena, const struct formula *base, int64_t offset)
{
    return offset ? formula_operation(arena, base, "+", formula_constant(arena, offset)) : base;
}

struct location location_whole(struct arena *arena, enum piece_kind kind, const struct formula *formula)
{
    struct location location = {0};
    VEC_PUSH_IN(arena, &location.pieces, (struct piece){kind, 0, formula});
    return location;
}

void formula_describe(struct strbuf *out, const struct formula *formula)
{
    if (!formula)
        return;
    strbuf_printf(out, "(%d %" PRId64 " %s %s", formula->kind, formula->number,
                  formula->text ? formula->text : "", formula->module ? formula->module : "");
    formula_describe(out, formula->left);
    formula_describe(out, formula->right);
    strbuf_putc(out, ')');
}

void location_describe(struct strbuf *out, const struct location *location)
{
    VEC_EACH(piece, &location->pieces) {
        strbuf_printf(out, "[%d %" PRIu64, piece->kind, piece->size);
        formula_describe(out, piece->formula);
        strbuf_putc(out, ']');
    }
}
