// SPDX-License-Identifier: GPL-2.0-only
/* The plain code that stands for a read of the kernel. */
#include "sema/lowering.h"

#include <string.h>

enum {
    MOST_NAMES_LISTED = 400
};

struct node *build_builtin_call(struct node *call, const char *name)
{
    call->text = name;
    call->means_builtin = true;
    return call;
}

struct node *build_constant(struct sema *sema, struct span span, int64_t number)
{
    return node_number(sema->arena, span, number);
}

struct node *build_operation(struct sema *sema, struct node *left, enum operator_kind op, struct node *right)
{
    if (left->kind == NODE_NUMBER && right->kind == NODE_NUMBER && (op == OP_ADD || op == OP_MULTIPLY)) {
        uint64_t a = (uint64_t)left->number, b = (uint64_t)right->number;
        return build_constant(sema, left->span, (int64_t)(op == OP_ADD ? a + b : a * b));
    }
    struct node *link = NODE_NEW(sema->arena, NODE_LINK, right->span, right);
    link->op = op;
    return NODE_NEW(sema->arena, NODE_CHAIN, left->span, left, link);
}

static enum operator_kind operator_spelt(const char *spelling)
{
    enum operator_kind op = OP_OR;
    while (op < OP_REMAINDER && strcmp(operator_spelling(op), spelling) != 0)
        op++;
    return op;
}

static size_t module_symbol_index(struct sema *sema, const struct formula *formula)
{
    VEC_EACH(symbol, &sema->program->module_symbols)
        if (strcmp(symbol->module, formula->module) == 0 && strcmp(symbol->name, formula->text) == 0)
            return (size_t)(symbol - sema->program->module_symbols.items);
    VEC_PUSH_IN(sema->arena, &sema->program->module_symbols,
                (struct pt_symbol){formula->module, formula->text});
    return sema->program->module_symbols.count - 1;
}

struct node *build_formula(struct sema *sema, struct span span, const struct formula *formula)
{
    struct node *number = build_constant(sema, span, formula->number);
    switch (formula->kind) {
    case FORMULA_REGISTER:
        return BUILD_CALL(sema, span, "__dwarf_register", number);
    case FORMULA_ARGUMENT:
        return BUILD_CALL(sema, span, "__tracepoint_argument", number);
    case FORMULA_KERNEL_ADDRESS:
        return BUILD_CALL(sema, span, "__kernel_address", number);
    case FORMULA_PROGRAM_ADDRESS:
        return BUILD_CALL(sema, span, "__program_address", number);
    case FORMULA_MODULE_ADDRESS:
        return BUILD_CALL(sema, span, "__module_address",
                          build_constant(sema, span, (int64_t)module_symbol_index(sema, formula)), number);
    case FORMULA_READ:
        return BUILD_CALL(sema, span, "__read", build_formula(sema, span, formula->left), number);
    case FORMULA_OPERATION:
        return build_operation(sema, build_formula(sema, span, formula->left), operator_spelt(formula->text),
                               build_formula(sema, span, formula->right));
    default:
        return number;
    }
}

struct node *build_local(struct sema *sema, struct span span, const char *name, struct node *value)
{
    struct node *local = node_leaf(sema->arena, NODE_NAME, span, name);
    return value ? NODE_NEW(sema->arena, NODE_ASSIGN, span, local, value) : local;
}

bool node_is_refused(const struct node *node)
{
    return node->kind == NODE_CONTEXT && node->refusal;
}

const char *list_names(struct sema *sema, const char *prefix, const string_vec *names)
{
    AUTO_STRBUF struct strbuf text = {0};
    for (size_t i = 0; i < names->count && i < MOST_NAMES_LISTED; i++)
        strbuf_printf(&text, "%s%s%s", i ? ", " : "", prefix, names->items[i]);
    if (names->count > MOST_NAMES_LISTED)
        strbuf_printf(&text, " and %zu more", names->count - MOST_NAMES_LISTED);
    return names->count ? arena_strdup(sema->arena, text.data) : "none";
}
