// SPDX-License-Identifier: GPL-2.0-only
/* Where a variable is when a probe fires, in terms that a handler can compute. */
#pragma once

#include "base/strbuf.h"
#include "debuginfo/ctype.h"

enum formula_kind {
    FORMULA_CONSTANT,        /* `number` */
    FORMULA_REGISTER,        /* `number`, as DWARF counts them */
    FORMULA_ARGUMENT,        /* of a tracepoint or a system call: `number`, from 0 */
    FORMULA_KERNEL_ADDRESS,  /* `number` bytes from PT_ANCHOR_SYMBOL, which moves with the rest of vmlinux */
    FORMULA_MODULE_ADDRESS,  /* `number` bytes from the symbol `text` of `module` */
    FORMULA_PROGRAM_ADDRESS, /* `number`, as the probed program or library was linked */
    FORMULA_READ,            /* `number` bytes at `left`, not sign-extended */
    FORMULA_OPERATION,       /* `left`, `right` and the operator that a script spells `text` */
};

/* A number of 64 bits. */
struct formula {
    enum formula_kind kind;
    int64_t number;
    const char *text, *module;
    const struct formula *left, *right;
};

enum piece_kind {
    PIECE_MISSING,
    PIECE_VALUE,  /* the formula gives its bytes, the first in the lowest bits */
    PIECE_MEMORY, /* the formula gives its address */
};

struct piece {
    enum piece_kind kind;
    uint64_t size; /* in bytes; 0 for the whole variable */
    const struct formula *formula;
};

struct location {
    VEC(struct piece) pieces; /* in the order of the variable's bytes; none if it cannot be had */
    const char *lack;         /* why not, worded to follow its name */
    bool is_per_cpu;          /* each CPU's copy is at its own offset from the address */
};

struct cvariable {
    const char *name;
    const struct ctype *type; /* NULL for a symbol whose type is not known */
    struct location location;
    bool is_parameter;
};

typedef VEC(struct cvariable) cvariable_vec;

const struct formula *formula_new(struct arena *arena, struct formula formula);
const struct formula *formula_constant(struct arena *arena, int64_t number);
const struct formula *formula_register(struct arena *arena, unsigned number);
const struct formula *formula_read(struct arena *arena, const struct formula *address, unsigned size);
const struct formula *formula_operation(struct arena *arena, const struct formula *left, const char *spelling,
                                        const struct formula *right);
const struct formula *formula_offset(struct arena *arena, const struct formula *base, int64_t offset);

struct location location_whole(struct arena *arena, enum piece_kind kind, const struct formula *formula);

/* Text that is the same only for the same computation. */
void formula_describe(struct strbuf *out, const struct formula *formula);
void location_describe(struct strbuf *out, const struct location *location);
