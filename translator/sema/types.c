// SPDX-License-Identifier: GPL-2.0-only
/*
 * Type inference by union-find. Every variable, key and result has a slot, and each place where two things
 * must agree joins their slots. The code is walked once, so the pass always ends. What nothing decides is a
 * number.
 */
#include "debuginfo/ctype.h"
#include "sema/passes.h"

struct typed_node {
    struct node *node;
    struct type_slot *slot;
};

struct typer {
    struct sema *sema;
    struct diagnostics *diags;
    struct routine *routine;
    VEC(struct typed_node) nodes;
};

static struct type_slot *infer(struct typer *typer, struct node *node);
static void infer_statement(struct typer *typer, struct node *node);

static struct type_slot *root_of(struct type_slot *slot)
{
    for (; slot->parent; slot = slot->parent)
        if (slot->parent->parent)
            slot->parent = slot->parent->parent;
    return slot;
}

static enum value_type settled_type(const struct type_slot *slot)
{
    while (slot->parent)
        slot = slot->parent;
    return slot->type == TYPE_UNKNOWN ? TYPE_LONG : slot->type;
}

enum value_type variable_type(const struct variable *variable)
{
    return variable->is_statistic ? TYPE_STATS : settled_type(&variable->value);
}

enum value_type variable_key_type(const struct variable *variable, size_t key)
{
    return settled_type(&variable->keys[key]);
}

enum value_type routine_result_type(const struct routine *routine)
{
    return routine->returns_value ? settled_type(&routine->result) : TYPE_VOID;
}

static struct type_slot *new_slot(struct typer *typer, enum value_type type, struct span origin)
{
    return arena_copy(typer->sema->arena, &(struct type_slot){.type = type, .origin = origin},
                      sizeof(struct type_slot));
}

static const char *describe(enum value_type type)
{
    return type == TYPE_STRING ? "a string" : "a number";
}

static bool same_start(struct span a, struct span b)
{
    return a.source == b.source && a.offset == b.offset;
}

/* The expression at `where`, which has the type `found`, stands where `wanted` is called for. */
static void unify(struct typer *typer, struct type_slot *wanted, struct type_slot *found, struct span where)
{
    wanted = root_of(wanted);
    found = root_of(found);
    if (wanted == found)
        return;
    if (found->type == TYPE_UNKNOWN) {
        found->parent = wanted;
    } else if (wanted->type == TYPE_UNKNOWN) {
        wanted->type = found->type;
        wanted->origin = where;
    } else if (wanted->type != found->type) {
        diag_error(typer->diags, where, D_TYPE, "type mismatch: expected %s, found %s",
                   describe(wanted->type), describe(found->type));
        const struct type_slot *reason = same_start(wanted->origin, where) ? found : wanted;
        if (!same_start(reason->origin, where))
            diag_note(typer->diags, reason->origin, "this calls for %s", describe(reason->type));
    }
}

/* A number or a string. After an error, a slot that agrees with anything. */
static struct type_slot *infer_value(struct typer *typer, struct node *node)
{
    struct type_slot *slot = infer(typer, node);
    if (slot->type == TYPE_VOID) {
        diag_error(typer->diags, node->span, D_NO_VALUE, "%s gives no value",
                   node->text ? node->text : "'<<<'");
    } else if (slot->type == TYPE_HISTOGRAM) {
        diag_error(typer->diags, node->span, D_HISTOGRAM, "a histogram is not a value");
        diag_fix(typer->diags, "print it alone, take one [bucket], or walk its buckets with foreach");
    } else {
        return slot;
    }
    return new_slot(typer, TYPE_UNKNOWN, node->span);
}

static void infer_as(struct typer *typer, struct node *node, struct type_slot *wanted)
{
    unify(typer, wanted, infer_value(typer, node), node->span);
}

static void require_slot(struct typer *typer, struct type_slot *slot, enum value_type type, struct span where)
{
    struct type_slot *root = root_of(slot);
    if (root->type != type)
        unify(typer, new_slot(typer, type, where), root, where);
}

static void require(struct typer *typer, struct node *node, enum value_type type)
{
    if (node)
        require_slot(typer, infer_value(typer, node), type, node->span);
}

static void infer_keys(struct typer *typer, struct variable *array, const struct node *list, size_t first)
{
    for (size_t i = first; i < list->children.count; i++)
        if (node_child(list, i)->kind != NODE_WILDCARD)
            infer_as(typer, node_child(list, i), &array->keys[i - first]);
}

static struct variable *infer_place(struct typer *typer, const struct node *place)
{
    struct variable *variable = place_variable(place);
    infer_keys(typer, variable, place, 1);
    return variable;
}

static struct type_slot *value_of(struct typer *typer, struct variable *variable, struct span where)
{
    if (!variable->is_statistic)
        return &variable->value;
    diag_error(typer->diags, where, D_TYPE, "type mismatch: '%s' is a statistic, not a number or a string",
               variable->name);
    diag_fix(typer->diags, "add to it with <<<, and read it with @count, @sum, @min, @max or @avg");
    return new_slot(typer, TYPE_UNKNOWN, where);
}

static enum value_type operand_type(enum operator_kind op)
{
    return op == OP_CONCATENATE ? TYPE_STRING : TYPE_LONG;
}

static const char *operand_advice(const struct node *operand, enum operator_kind op)
{
    if (op == OP_ADD)
        return "strings are joined with '.'";
    if (op != OP_CONCATENATE)
        return NULL;
    return operand->ctype && ctype_plain(operand->ctype)->kind == CTYPE_POINTER
               ? "'.' joins strings; a member is always reached with '->'"
               : "'.' joins strings; sprint() makes one of a number";
}

static void require_operand(struct typer *typer, struct node *operand, enum operator_kind op)
{
    struct type_slot *slot = infer_value(typer, operand);
    const size_t errors = typer->diags->error_count;
    require_slot(typer, slot, operand_type(op), operand->span);
    if (typer->diags->error_count > errors && operand_advice(operand, op))
        diag_fix(typer->diags, "%s", operand_advice(operand, op));
}

static struct type_slot *infer_chain(struct typer *typer, struct node *chain)
{
    struct node *first = node_child(chain, 0);
    enum operator_kind op = node_child(chain, 1)->op;
    size_t next = 1;
    if (operator_compares(op))
        infer_as(typer, node_child(node_child(chain, next++), 0), infer_value(typer, first));
    else
        require_operand(typer, first, op);
    for (; next < chain->children.count; next++)
        require_operand(typer, node_child(node_child(chain, next), 0), node_child(chain, next)->op);
    return new_slot(typer, operand_type(op), chain->span);
}

static struct type_slot *infer_change(struct typer *typer, struct node *node)
{
    struct node *place = node_child(node, 0), *value = node->children.count > 1 ? node_child(node, 1) : NULL;
    if (node->kind == NODE_AGGREGATE) {
        infer_place(typer, place);
        require(typer, value, TYPE_LONG);
        return new_slot(typer, TYPE_VOID, node->span);
    }
    struct type_slot *slot = infer(typer, place);
    if (node->op == OP_NONE) {
        infer_as(typer, node_child(node, 1), slot);
    } else {
        require_slot(typer, slot, operand_type(node->op), place->span);
        require(typer, value, operand_type(node->op));
    }
    return slot;
}

static void require_histogram(struct typer *typer, struct node *call)
{
    if (infer(typer, call)->type != TYPE_HISTOGRAM)
        diag_error(typer->diags, call->span, D_TYPE, "type mismatch: expected an array or a histogram");
}

static struct type_slot *infer_index(struct typer *typer, struct node *node)
{
    if (node_child(node, 0)->kind == NODE_NAME)
        return value_of(typer, infer_place(typer, node), node->span);
    require_histogram(typer, node_child(node, 0));
    if (node->children.count > 2)
        diag_error(typer->diags, node->span, D_KEY_COUNT, "a bucket has one number");
    require(typer, node_child(node, 1), TYPE_LONG);
    return new_slot(typer, TYPE_LONG, node->span);
}

static struct type_slot *infer_function_call(struct typer *typer, struct node *node)
{
    struct type_slot *result = NULL;
    for (size_t i = 0; i < node->children.count; i++) {
        struct type_slot *argument = infer_value(typer, node_child(node, i));
        VEC_EACH(callee, &node->call->overloads)
            unify(typer, &(*callee)->locals.items[i]->value, argument, node_child(node, i)->span);
    }
    VEC_EACH(callee, &node->call->overloads) {
        if (!(*callee)->returns_value)
            continue;
        if (result)
            unify(typer, result, &(*callee)->result, (*callee)->function->span);
        result = &(*callee)->result;
    }
    return result ? result : new_slot(typer, TYPE_VOID, node->span);
}

static void infer_printed(struct typer *typer, struct node *node)
{
    const struct builtin *builtin = node->call->builtin;
    if (builtin->code || (builtin->detail & PRINT_FORMATTED)) {
        format_read(typer->sema, node);
        VEC_EACH(value, &node->call->values)
            require(typer, value->node, value->type);
    } else if (prints_histogram(node)) {
        infer(typer, node_child(node, 0));
    } else {
        VEC_EACH(argument, &node->children)
            infer_value(typer, *argument);
    }
}

static struct type_slot *infer_builtin_call(struct typer *typer, struct node *node)
{
    const struct builtin *builtin = node->call->builtin;
    if (builtin->form == FORM_ENTRY)
        return infer_value(typer, node_child(node, 0));
    if (builtin->form == FORM_OR_ELSE) {
        struct type_slot *slot = infer_value(typer, node_child(node, 1));
        infer_as(typer, node_child(node, 0), slot);
        return slot;
    }
    if (builtin->form == FORM_PRINT)
        infer_printed(typer, node);
    else if (builtin->form == FORM_EXTRACT || builtin->form == FORM_HISTOGRAM)
        infer_place(typer, node_child(node, 0));
    else if (builtin->form == FORM_MEASURE && node->children.count)
        infer_value(typer, node_child(node, 0));
    else
        for (size_t i = 0; i < node->children.count; i++)
            require(typer, node_child(node, i), builtin->parameters[i] == 's' ? TYPE_STRING : TYPE_LONG);
    return new_slot(typer, builtin->result, node->span);
}

static struct type_slot *infer_conditional(struct typer *typer, struct node *node)
{
    require(typer, node_child(node, 0), TYPE_LONG);
    struct type_slot *slot = infer_value(typer, node_child(node, 1));
    infer_as(typer, node_child(node, 2), slot);
    return slot;
}

static struct type_slot *slot_of(struct typer *typer, struct node *node)
{
    switch (node->kind) {
    case NODE_STRING:
        return new_slot(typer, TYPE_STRING, node->span);
    case NODE_EMBEDDED_C:
        return new_slot(typer, embedded_is_marked(node, "string") ? TYPE_STRING : TYPE_LONG, node->span);
    case NODE_NAME:
        return value_of(typer, node->variable, node->span);
    case NODE_INDEX:
        return infer_index(typer, node);
    case NODE_CALL:
        return node->call->builtin ? infer_builtin_call(typer, node) : infer_function_call(typer, node);
    case NODE_CHAIN:
        return infer_chain(typer, node);
    case NODE_CONDITIONAL:
        return infer_conditional(typer, node);
    case NODE_IN:
        if (node_child(node, 0)->kind == NODE_CALL)
            return infer_index(typer, node);
        infer_place(typer, node);
        break;
    case NODE_MATCH:
        require(typer, node_child(node, 0), TYPE_STRING);
        break;
    case NODE_UNARY:
        require(typer, node_child(node, 0), TYPE_LONG);
        break;
    default:
        if (node_changes_place(node))
            return infer_change(typer, node);
    }
    return new_slot(typer, TYPE_LONG, node->span);
}

static struct type_slot *infer(struct typer *typer, struct node *node)
{
    struct type_slot *slot = slot_of(typer, node);
    VEC_PUSH(&typer->nodes, (struct typed_node){node, slot});
    return slot;
}

static void infer_foreach(struct typer *typer, struct node *loop)
{
    struct node *array = node_child(loop, FOREACH_ARRAY), *value = node_child(loop, FOREACH_VALUE);
    const struct node *keys = node_child(loop, FOREACH_KEYS);
    if (array->kind == NODE_CALL) {
        require_histogram(typer, array);
        require(typer, node_child(keys, 0), TYPE_LONG);
        require(typer, value, TYPE_LONG);
    } else {
        infer_keys(typer, array->variable, keys, 0);
        if (node_child(loop, FOREACH_SLICE))
            infer_keys(typer, array->variable, node_child(loop, FOREACH_SLICE), 0);
        if (value)
            infer_as(typer, value, value_of(typer, array->variable, value->span));
        if (loop->text && !array->variable->is_statistic)
            diag_error(typer->diags, array->span, D_TYPE,
                       "type mismatch: '%s' holds no statistics to sort by %s", array->text, loop->text);
    }
    require(typer, node_child(loop, FOREACH_LIMIT), TYPE_LONG);
    infer_statement(typer, node_child(loop, FOREACH_BODY));
}

static void infer_effect(struct typer *typer, struct node *node)
{
    if (node)
        (node_is_builtin(node, FORM_HISTOGRAM) ? infer_value : infer)(typer, node);
}

static void infer_statement(struct typer *typer, struct node *node)
{
    switch (node->kind) {
    case NODE_EXPRESSION:
        infer_effect(typer, node_child(node, 0));
        break;
    case NODE_IF:
        for (size_t i = 0; i < node->children.count; i++) {
            if (if_child_is_condition(node, i))
                require(typer, node_child(node, i), TYPE_LONG);
            else
                infer_statement(typer, node_child(node, i));
        }
        break;
    case NODE_LOOP:
        infer_effect(typer, node_child(node, LOOP_START));
        require(typer, node_child(node, LOOP_CONDITION), TYPE_LONG);
        infer_effect(typer, node_child(node, LOOP_STEP));
        infer_statement(typer, node_child(node, LOOP_BODY));
        break;
    case NODE_FOREACH:
        infer_foreach(typer, node);
        break;
    case NODE_RETURN:
        if (node_child(node, 0))
            infer_as(typer, node_child(node, 0), &typer->routine->result);
        break;
    case NODE_DELETE:
        infer_place(typer, node_child(node, 0));
        break;
    case NODE_EMBEDDED_C:
        break;
    case NODE_TRY:
        infer_statement(typer, node_child(node, 0));
        require(typer, node_child(node, 1), TYPE_STRING);
        infer_statement(typer, node_child(node, 2));
        break;
    default:
        VEC_EACH(statement, &node->children)
            infer_statement(typer, *statement);
    }
}

static void infer_routine(struct typer *typer, struct routine *routine)
{
    typer->routine = routine;
    if (routine->kind == ROUTINE_CONDITION)
        require(typer, routine->body, TYPE_LONG);
    else if (routine->kind != ROUTINE_ENTRY) /* whose values are also part of its handler */
        infer_statement(typer, routine->body);
}

static void infer_initial_values(struct typer *typer)
{
    VEC_EACH(each, &typer->sema->program->globals) {
        struct node *initial = (*each)->global->initial;
        if (initial)
            infer_as(typer, initial, value_of(typer, *each, initial->span));
    }
}

/* The library goes first and the handlers last, so that a mismatch is shown where a function is misused. */
static int typing_round(const struct routine *routine)
{
    return !routine->function ? 2 : span_in_library(routine->function->span) ? 0 : 1;
}

void types_infer(struct sema *sema)
{
    struct typer typer = {.sema = sema, .diags = sema->diags};
    const routine_vec *routines = &sema->program->routines;
    size_t first = sema->routines_typed;
    sema->routines_typed = routines->count;
    if (!first)
        infer_initial_values(&typer);
    for (int round = 0; round < 3; round++)
        for (size_t i = first; i < routines->count; i++)
            if (typing_round(routines->items[i]) == round)
                infer_routine(&typer, routines->items[i]);
    if (!first)
        globals_apply_settings(sema);

    VEC_EACH(typed, &typer.nodes)
        typed->node->type = settled_type(root_of(typed->slot));
    VEC_EACH(typed, &typer.nodes)
        if (node_is_builtin(typed->node, FORM_PRINT) && !typed->node->call->format)
            format_make(sema, typed->node);
    VEC_FREE(&typer.nodes);
}

enum value_type type_suggest(struct type_slot *slot, enum value_type type)
{
    slot = root_of(slot);
    if (slot->type == TYPE_UNKNOWN)
        slot->type = type;
    return slot->type;
}
