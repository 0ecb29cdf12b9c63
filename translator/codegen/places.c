// SPDX-License-Identifier: GPL-2.0-only
/* Reading and changing variables, elements of arrays and statistics. `p` points at a row's value. */
#include "codegen/emitter.h"

enum {
    ROWS_PER_ACTION = 32
};

struct keys emit_keys(struct emitter *e, const struct variable *array, const struct node *list, size_t first)
{
    struct keys keys = {.array = array};
    for (size_t i = first; i < list->children.count; i++) {
        if (node_child(list, i)->kind == NODE_WILDCARD)
            keys.wildcards |= 1U << (i - first);
        else
            keys.values[i - first] = emit_value(e, node_child(list, i));
    }
    return keys;
}

static struct keys emit_place_keys(struct emitter *e, const struct node *place)
{
    return emit_keys(e, place_variable(place), place, 1);
}

void emit_key_array(struct emitter *e, const struct keys *keys)
{
    for (size_t i = 0; i < keys->array->key_count; i++)
        if (keys->values[i])
            emit(e, "f->k[%zu].%s = %s;", i, key_member(variable_key_type(keys->array, i)), keys->values[i]);
    if (keys->array->key_count > e->body->most_keys)
        e->body->most_keys = keys->array->key_count;
}

const char *key_member(enum value_type type)
{
    return type == TYPE_STRING ? "string" : "number";
}

void emit_walk_charge(struct emitter *e, struct span where, const struct variable *array)
{
    if (!e->body->is_metered)
        return;
    emit(e, "pt_spend(c, %u, global_%zu.count / %d);", location_of(e, where), array->index, ROWS_PER_ACTION);
    emit_stop_check(e);
}

const char *statistic_text(struct emitter *e, const struct keys *keys)
{
    if (!keys->array->key_count)
        return TEXT(e, "(struct pt_stat *)global_%zu", keys->array->index);
    emit_key_array(e, keys);
    return TEXT(e, "pt_map_find(&global_%zu, f->k)", keys->array->index);
}

struct keys emit_statistic_keys(struct emitter *e, const struct node *call)
{
    return emit_place_keys(e, node_child(call, 0));
}

static void emit_bucket(struct emitter *e, const char *result, const struct node *node)
{
    struct keys keys = emit_statistic_keys(e, node_child(node, 0));
    const char *bucket = emit_value(e, node_child(node, 1));
    const char *statistic = statistic_text(e, &keys);
    emit(e, "%s = pt_stat_bucket(c, %u, %s, &shape_%zu.stat, %s);", result, location_of(e, node->span),
         statistic, keys.array->index, bucket);
    emit_stop_check(e);
}

void emit_element(struct emitter *e, const char *result, const struct node *node)
{
    if (node_child(node, 0)->kind == NODE_CALL) {
        emit_bucket(e, result, node);
        return;
    }
    struct keys keys = emit_place_keys(e, node);
    emit_key_array(e, &keys);
    emit(e, "p = pt_map_find(&global_%zu, f->k);", keys.array->index);
    emit_copy(e, node->span, node->type, result,
              node->type == TYPE_STRING ? "p ? p : \"\"" : "p ? *(pt_s64 *)p : 0");
}

void emit_membership(struct emitter *e, const char *result, const struct node *node)
{
    if (node_child(node, 0)->kind == NODE_CALL) {
        const struct variable *statistic = emit_statistic_keys(e, node_child(node, 0)).array;
        emit(e, "%s = (pt_u64)%s < %u;", result, emit_value(e, node_child(node, 1)), statistic->stat.buckets);
        return;
    }
    struct keys keys = emit_place_keys(e, node);
    if (keys.wildcards)
        emit_walk_charge(e, node->span, keys.array);
    emit_key_array(e, &keys);
    emit(e, "%s = pt_map_contains(&global_%zu, f->k, %u);", result, keys.array->index, keys.wildcards);
}

static bool is_fixed_for_site(const struct node *key)
{
    return node_is_builtin(key, FORM_SYMBOL) || (inlined_body(key) && is_fixed_for_site(inlined_body(key)));
}

/* The place as something that C can assign to, or a pointer to a statistic. A missing row is added. */
static const char *emit_writable(struct emitter *e, const struct node *place, const struct keys *keys)
{
    const struct variable *variable = keys->array;
    const char *part = variable->is_sharded && e->body->routine->is_hot
                           ? TEXT(e, "((struct shard *)c->shard)->part_%zu", variable->index)
                           : NULL;
    if (!variable->key_count && part)
        return variable->is_statistic ? TEXT(e, "(struct pt_stat *)%s", part) : part;
    if (!variable->key_count)
        return variable->is_statistic ? statistic_text(e, keys) : variable_text(e, variable);
    emit_key_array(e, keys);
    const uint32_t where = location_of(e, place->span);
    if (part && variable->key_count == 1 && is_fixed_for_site(node_child(place, 1))) {
        e->knows_rows[variable->index] = true;
        emit(e,
             "p = pt_shard_insert_known(c, %u, &global_%zu, f->k, &%s, &%s_rows[c->site - pt_script.sites]);",
             where, variable->index, part, part);
    } else if (part)
        emit(e, "p = pt_shard_insert(c, %u, &global_%zu, f->k, &%s);", where, variable->index, part);
    else
        emit(e, "p = pt_map_insert(c, %u, &global_%zu, f->k);", where, variable->index);
    emit_stop_check(e);
    return variable_type(variable) == TYPE_LONG ? "*(pt_s64 *)p" : "p";
}

static const char *emit_new_value(struct emitter *e, const struct node *node)
{
    if (node->children.count == 1)
        return "1";
    const struct node *value = node_child(node, 1);
    const char *text = emit_value(e, value);
    if (node->op == OP_CONCATENATE && value->kind == NODE_NAME &&
        value->variable == place_variable(node_child(node, 0))) {
        /* `s .= s` would chase its own end. */
        const char *copy = take_string(e);
        emit_copy(e, value->span, TYPE_STRING, copy, text);
        return copy;
    }
    if ((node->op == OP_DIVIDE || node->op == OP_REMAINDER) && node_child(node, 0)->kind == NODE_INDEX) {
        /* Fails, if it will, before it has added a row. */
        emit_arithmetic(e, node->span, "q", "0", node->op, text);
    }
    return text;
}

/* The keys are evaluated first, then the right side; only then is the place read and written. */
const char *emit_change(struct emitter *e, const struct node *node, bool value_is_used)
{
    const char *result = value_is_used ? take_temporary(e, node->type) : NULL;
    struct frame_use mark = e->body->used;
    const struct node *place = node_child(node, 0);
    struct keys keys = emit_place_keys(e, place);
    const char *value = emit_new_value(e, node);
    const char *target = emit_writable(e, place, &keys);

    if (result && node->kind == NODE_POST_STEP)
        emit_copy(e, node->span, TYPE_LONG, result, target);
    if (node->kind == NODE_AGGREGATE)
        emit(e, "pt_stat_add(%s, &shape_%zu.stat, %s);", target, keys.array->index, value);
    else if (node->op == OP_NONE)
        emit_copy(e, node->span, node->type, target, value);
    else if (node->op == OP_CONCATENATE)
        emit(e, "pt_string_concat(c, %u, %s, %s, %s);", location_of(e, node->span), target, target, value);
    else
        emit_arithmetic(e, node->span, target, target, node->op, value);
    if (result && node->kind != NODE_POST_STEP)
        emit_copy(e, node->span, node->type, result, target);
    e->body->used = mark;
    return result;
}

void emit_delete(struct emitter *e, const struct node *place)
{
    struct keys keys = emit_place_keys(e, place);
    const struct variable *variable = keys.array;
    if (place->kind == NODE_INDEX) {
        if (keys.wildcards)
            emit_walk_charge(e, place->span, variable);
        emit_key_array(e, &keys);
        emit(e, "pt_map_delete(&global_%zu, f->k, %u);", variable->index, keys.wildcards);
    } else if (variable->key_count) {
        emit(e, "pt_map_clear(&global_%zu);", variable->index);
    } else if (variable->is_statistic) {
        emit(e, "pt_stat_clear(%s, &shape_%zu.stat);", statistic_text(e, &keys), variable->index);
    } else {
        emit(e, "%s%s = 0;", variable_text(e, variable), variable_type(variable) == TYPE_STRING ? "[0]" : "");
    }
}
