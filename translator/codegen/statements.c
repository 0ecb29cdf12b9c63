// SPDX-License-Identifier: GPL-2.0-only
/*
 * Only code that can repeat, in a loop or a function, is charged to the budget of actions: the rest is
 * bounded by the length of the script.
 */
#include "codegen/emitter.h"

struct loop {
    label top, next, end;
    label outer_break, outer_continue;
    bool outer_is_metered;
};

static void emit_statements(struct emitter *e, const struct node *block)
{
    VEC_EACH(statement, &block->children)
        emit_statement(e, *statement);
}

/* A loop's body or a function's. It costs at least one action, even if it is empty. */
void emit_repeated(struct emitter *e, struct span where, const struct node *body)
{
    bool is_block = body->kind == NODE_BLOCK;
    emit_charge(e, where, is_block && body->children.count ? body->children.count : 1);
    (is_block ? emit_statements : emit_statement)(e, body);
}

static void emit_block(struct emitter *e, const struct node *block)
{
    /* The statement that holds the block has paid for one. */
    if (e->body->is_metered && block->children.count > 1)
        emit_charge(e, block->span, block->children.count - 1);
    emit_statements(e, block);
}

static void emit_jump_unless(struct emitter *e, const struct node *condition, label target)
{
    struct frame_use mark = e->body->used;
    const char *value = emit_full_value(e, condition);
    emit(e, "if (!%s) %s", value, jump_to(e, target));
    e->body->used = mark;
}

static void emit_if(struct emitter *e, const struct node *node)
{
    label end = label_new(e);
    size_t i = 0;
    for (; if_child_is_condition(node, i); i += 2) {
        label otherwise = label_new(e);
        emit_jump_unless(e, node_child(node, i), otherwise);
        emit_statement(e, node_child(node, i + 1));
        if (i + 2 < node->children.count)
            emit(e, "%s", jump_to(e, end));
        label_place(e, otherwise);
    }
    if (i < node->children.count)
        emit_statement(e, node_child(node, i));
    label_place(e, end);
}

static struct loop open_loop(struct emitter *e)
{
    struct body *body = e->body;
    struct loop loop = {.outer_break = body->on_break, .outer_continue = body->on_continue, body->is_metered};
    loop.top = label_new(e);
    body->on_continue = loop.next = label_new(e);
    body->on_break = loop.end = label_new(e);
    body->is_metered = true;
    jump_to(e, loop.top);
    label_place(e, loop.top);
    return loop;
}

static void close_loop(struct emitter *e, const struct loop *loop)
{
    emit(e, "%s", jump_to(e, loop->top));
    label_place(e, loop->end);
    e->body->on_break = loop->outer_break;
    e->body->on_continue = loop->outer_continue;
    e->body->is_metered = loop->outer_is_metered;
}

static void emit_loop(struct emitter *e, const struct node *node)
{
    emit_full_effect(e, node_child(node, LOOP_START));
    struct loop loop = open_loop(e);
    if (node_child(node, LOOP_CONDITION))
        emit_jump_unless(e, node_child(node, LOOP_CONDITION), loop.end);
    emit_repeated(e, node->span, node_child(node, LOOP_BODY));
    label_place(e, loop.next);
    emit_full_effect(e, node_child(node, LOOP_STEP));
    close_loop(e, &loop);
}

/* What a foreach evaluates once, before its first turn. */
struct walk {
    struct keys keys; /* of the slice, or of the statistic whose buckets are walked */
    const char *turns_left;
};

static struct walk emit_walk_start(struct emitter *e, const struct node *node)
{
    const struct node *array = node_child(node, FOREACH_ARRAY), *slice = node_child(node, FOREACH_SLICE);
    struct walk walk = {0};
    /* The loop's body may change any variable. */
    e->body->copies_locals = e->body->copies_globals = true;
    if (array->kind == NODE_CALL)
        walk.keys = emit_statistic_keys(e, array);
    else
        walk.keys = slice ? emit_keys(e, array->variable, slice, 0) : (struct keys){.array = array->variable};
    if (node_child(node, FOREACH_LIMIT)) {
        walk.turns_left = take_word(e);
        emit_copy(e, node->span, TYPE_LONG, walk.turns_left,
                  emit_full_value(e, node_child(node, FOREACH_LIMIT)));
    }
    return walk;
}

static void emit_turn_limit(struct emitter *e, const struct walk *walk, const struct loop *loop)
{
    if (!walk->turns_left)
        return;
    emit(e, "if (%s <= 0) %s", walk->turns_left, jump_to(e, loop->end));
    emit(e, "%s--;", walk->turns_left);
}

static void emit_set(struct emitter *e, const struct node *name, const char *value)
{
    emit_copy(e, name->span, name->type, variable_text(e, name->variable), value);
}

static void emit_bucket_walk(struct emitter *e, const struct node *node)
{
    struct walk walk = emit_walk_start(e, node);
    const struct variable *statistic = walk.keys.array;
    const char *bucket = take_word(e);
    emit(e, "%s = 0;", bucket);
    struct loop loop = open_loop(e);
    emit(e, "if (%s == %u) %s", bucket, statistic->stat.buckets, jump_to(e, loop.end));
    emit_turn_limit(e, &walk, &loop);
    emit_set(e, node_child(node_child(node, FOREACH_KEYS), 0), bucket);
    if (node_child(node, FOREACH_VALUE))
        emit_set(e, node_child(node, FOREACH_VALUE),
                 TEXT(e, "pt_stat_bucket(c, 0, %s, &shape_%zu.stat, %s)", statistic_text(e, &walk.keys),
                      statistic->index, bucket));
    emit_repeated(e, node->span, node_child(node, FOREACH_BODY));
    label_place(e, loop.next);
    emit(e, "%s++;", bucket);
    close_loop(e, &loop);
}

static size_t sort_of(struct emitter *e, const struct node *node)
{
    struct pt_sort sort = {
        .column = node->number ? (pt_u32)node->number - 1 : PT_SORT_BY_VALUE,
        .extractor = node->text ? builtin_find(node->text)->detail : PT_COUNT,
        .descending = node->op == OP_SUBTRACT,
    };
    return table_sort(e, node_child(node, FOREACH_ARRAY)->variable, sort);
}

static void emit_row_variables(struct emitter *e, const struct node *node, const char *map, const char *row)
{
    const struct node *keys = node_child(node, FOREACH_KEYS), *value = node_child(node, FOREACH_VALUE);
    for (size_t i = 0; i < keys->children.count; i++)
        emit_set(e, node_child(keys, i),
                 TEXT(e, "pt_map_key(&%s, (pt_u32)%s, %zu).%s", map, row, i,
                      key_member(node_child(keys, i)->type)));
    if (value)
        emit_set(e, value,
                 TEXT(e, "%spt_map_value(&%s, (pt_u32)%s)", value->type == TYPE_LONG ? "*(pt_s64 *)" : "",
                      map, row));
}

static void emit_array_walk(struct emitter *e, const struct node *node)
{
    if (node->means_builtin) {
        emit_print_rows(e, node, sort_of(e, node));
        return;
    }
    struct walk walk = emit_walk_start(e, node);
    const struct variable *array = walk.keys.array;
    const char *map = TEXT(e, "global_%zu", array->index), *row = take_word(e), *rank = take_word(e);
    const char *order = node->op != OP_NONE ? take_word(e) : NULL;
    if (order || node_child(node, FOREACH_SLICE))
        emit_walk_charge(e, node->span, array);
    if (order)
        emit(e, "%s = (pt_s64)pt_map_sort(&%s, &sort_%zu_%zu);", order, map, array->index, sort_of(e, node));
    emit(e, "%s = %s = 0;", row, rank);

    struct loop loop = open_loop(e);
    emit(e, "if (%s == %s.count) %s", rank, map, jump_to(e, loop.end));
    if (order)
        emit(e, "%s = ((const pt_u32 *)%s)[%s];", row, order, rank);
    else
        emit(e, "%s = %s ? pt_map_next(&%s, (pt_u32)%s) : %s.oldest;", row, rank, map, row, map);
    if (node_child(node, FOREACH_SLICE)) {
        emit_key_array(e, &walk.keys);
        emit(e, "if (!pt_map_row_matches(&%s, (pt_u32)%s, f->k, %u)) %s", map, row, walk.keys.wildcards,
             jump_to(e, loop.next));
    }
    emit_turn_limit(e, &walk, &loop);
    emit_row_variables(e, node, map, row);
    emit_repeated(e, node->span, node_child(node, FOREACH_BODY));
    label_place(e, loop.next);
    emit(e, "%s++;", rank);
    close_loop(e, &loop);
}

static void emit_try(struct emitter *e, const struct node *node)
{
    label outer = e->body->on_stop, caught = label_new(e), end = label_new(e);
    e->body->on_stop = caught;
    emit_statement(e, node_child(node, 0));
    e->body->on_stop = outer;
    emit(e, "%s", jump_to(e, end));
    label_place(e, caught);
    emit(e, "if (!pt_catch(c)) %s", jump_to(e, outer));
    if (node_child(node, 1))
        emit_set(e, node_child(node, 1), "c->error_text");
    emit_statement(e, node_child(node, 2));
    label_place(e, end);
}

static void emit_return(struct emitter *e, const struct node *value)
{
    if (value)
        emit_copy(e, value->span, value->type, value->type == TYPE_STRING ? "call->string" : "call->number",
                  emit_full_value(e, value));
    emit(e, "%s", jump_to(e, e->body->done));
}

void emit_statement(struct emitter *e, const struct node *node)
{
    struct body *body = e->body;
    struct frame_use mark = body->used;
    switch (node->kind) {
    case NODE_BLOCK:
        emit_block(e, node);
        break;
    case NODE_EXPRESSION:
        emit_full_effect(e, node_child(node, 0));
        break;
    case NODE_IF:
        emit_if(e, node);
        break;
    case NODE_LOOP:
        emit_loop(e, node);
        break;
    case NODE_FOREACH:
        (node_child(node, FOREACH_ARRAY)->kind == NODE_CALL ? emit_bucket_walk : emit_array_walk)(e, node);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
        emit(e, "%s", jump_to(e, node->kind == NODE_BREAK ? body->on_break : body->on_continue));
        break;
    case NODE_NEXT:
        if (body->routine->function)
            emit(e, "call->passed = 1;");
        emit_return(e, NULL);
        break;
    case NODE_RETURN:
        emit_return(e, node_child(node, 0));
        break;
    case NODE_DELETE:
        begin_full_expression(e, node);
        emit_delete(e, node_child(node, 0));
        break;
    case NODE_TRY:
        emit_try(e, node);
        break;
    case NODE_EMBEDDED_C:
        emit_embedded(e, NULL, node);
        break;
    default:
        break;
    }
    body->used = mark;
}

void emit_lock(struct emitter *e)
{
    emit(e, "if (!pt_lock(c)) %s", jump_to(e, e->body->done));
}

/* A handler that finds a lock taken is skipped as a whole, so it must have had no effect by then. */
static bool follows_lock(const struct node *node)
{
    if (node->kind == NODE_NAME)
        return node->variable && (node->variable->needs_lock || node->variable->is_sharded);
    if (node->kind == NODE_EMBEDDED_C)
        return !embedded_is_marked(node, "pure");
    if (node->kind != NODE_CALL)
        return false;
    return node_transfers(node) || node->type == TYPE_VOID ||
           (node->call->builtin && node->call->builtin->needs_guru);
}

void emit_locking(struct emitter *e, const struct node *statement)
{
    const bool is_block = statement->kind == NODE_BLOCK;
    const size_t count = is_block ? statement->children.count : 1;
    bool is_locked = false;
    for (size_t i = 0; i < count; i++) {
        const struct node *node = is_block ? node_child(statement, i) : statement;
        if (is_locked || !node_contains(node, follows_lock)) {
            emit_statement(e, node);
        } else if (i + 1 == count && node->kind == NODE_IF && node->children.count == 2 &&
                   !node_contains(node_child(node, 0), follows_lock)) {
            emit_jump_unless(e, node_child(node, 0), e->body->done);
            emit_locking(e, node_child(node, 1));
        } else {
            emit_lock(e);
            emit_statement(e, node);
            is_locked = true;
        }
    }
}
