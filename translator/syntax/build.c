// SPDX-License-Identifier: GPL-2.0-only
/* The grammar's longer actions. */
#include "base/number.h"
#include "syntax/limits.h"
#include "syntax/parse.h"

#include <string.h>

struct node *build_number(struct parser *parser, const struct token *token)
{
    int64_t value = 0;
    if (!number_parse(token->text, &value)) {
        diag_error(parser->diags, token->span, D_BAD_NUMBER, "'%s' is not a 64-bit number", token->text);
        diag_fix(parser->diags, "numbers are decimal, octal after 0, or hexadecimal after 0x");
        parser->failed = true;
    }
    return node_number(parser->arena, token->span, value);
}

struct node *build_unary(struct parser *parser, const struct token *op, struct node *operand)
{
    struct span span = span_join(op->span, operand->span);
    if (op->op == OP_SUBTRACT && operand->kind == NODE_NUMBER)
        return node_number(parser->arena, span, (int64_t)(0 - (uint64_t)operand->number));
    struct node *node = NODE_NEW(parser->arena, NODE_UNARY, span, operand);
    node->op = op->op;
    return node;
}

struct node *build_call(const struct token *name, struct span span, struct node *arguments)
{
    arguments->kind = NODE_CALL;
    arguments->text = name->text;
    arguments->span = span;
    return arguments;
}

struct node *build_access(struct parser *parser, struct node *base, const struct token *name)
{
    size_t length = strlen(name->text);
    for (int dollars = 0; dollars < 2 && name->text[length - 1] == '$'; dollars++)
        length--;
    struct node *node = base ? NODE_NEW(parser->arena, NODE_MEMBER, span_join(base->span, name->span), base)
                             : node_leaf(parser->arena, NODE_CONTEXT, name->span, NULL);
    node->text = arena_strndup(parser->arena, name->text, length);
    if (!name->text[length])
        return node;
    struct node *pretty = NODE_NEW(parser->arena, NODE_PRETTY, node->span, node);
    pretty->text = name->text + length;
    return pretty;
}

/* Moves the "+" or "-" that the grammar left on `marked` to the loop. */
static void take_order(struct parser *parser, struct node *loop, struct node *marked, size_t column)
{
    if (!marked || marked->op == OP_NONE)
        return;
    if (loop->op != OP_NONE) {
        diag_error(parser->diags, marked->span, D_SYNTAX, "a foreach sorts by one thing only");
        parser->failed = true;
    }
    loop->op = marked->op;
    loop->number = (int64_t)column;
    marked->op = OP_NONE;
}

struct node *build_foreach(struct parser *parser, struct span span, struct node *const children[6],
                           struct node *order)
{
    struct node *loop = node_with_children(parser->arena, NODE_FOREACH, span, children, FOREACH_BODY + 1);
    const struct node *keys = children[FOREACH_KEYS];
    take_order(parser, loop, children[FOREACH_VALUE], 0);
    for (size_t i = 0; i < keys->children.count; i++)
        take_order(parser, loop, node_child(keys, i), i + 1);
    take_order(parser, loop, order, 0);
    loop->text = order ? order->text : NULL;
    return loop;
}

enum value_type build_type(struct parser *parser, const struct token *name)
{
    for (enum value_type type = TYPE_LONG; type <= TYPE_STRING; type++)
        if (strcmp(name->text, type_name(type)) == 0)
            return type;
    diag_error(parser->diags, name->span, D_SYNTAX, "expected 'long' or 'string', found '%s'", name->text);
    parser->failed = true;
    return TYPE_UNKNOWN;
}

struct node *build_root(struct parser *parser, struct node *root)
{
    if (!root || root->height <= MAX_SYNTAX_DEPTH)
        return root;
    report_too_deep(parser, root->span);
    return NULL;
}

point_vec build_component(struct parser *parser, const struct token *name, struct node *argument,
                          struct span span)
{
    struct point_component component = {name->text, argument, span};
    struct probe_point point = {.span = span};
    point.components.items = arena_copy(parser->arena, &component, sizeof(component));
    point.components.count = point.components.capacity = 1;
    return (point_vec){arena_copy(parser->arena, &point, sizeof(point)), 1, 1};
}

static struct node *both(struct parser *parser, struct node *first, struct node *second)
{
    if (!first || !second)
        return first ? first : second;
    return build_root(
        parser, node_binary(parser->arena, node_clone(parser->arena, first), OP_AND, second->span, second));
}

static struct probe_point join_points(struct parser *parser, const struct probe_point *head,
                                      const struct probe_point *tail)
{
    struct probe_point point = {
        .optional = head->optional || tail->optional,
        .sufficient = head->sufficient || tail->sufficient,
        .condition = both(parser, head->condition, tail->condition),
        .span = span_join(head->span, tail->span),
    };
    point.components.capacity = head->components.count + tail->components.count;
    point.components.items = ARENA_ARRAY(parser->arena, struct point_component, point.components.capacity);
    VEC_EACH(component, &head->components)
        VEC_PUSH_IN(parser->arena, &point.components, *component);
    VEC_EACH(component, &tail->components)
        VEC_PUSH_IN(parser->arena, &point.components, *component);
    return point;
}

point_vec build_product(struct parser *parser, point_vec heads, point_vec tails)
{
    if (parser->failed)
        return heads;
    if (heads.count * tails.count > MAX_POINTS_PER_PATTERN ||
        heads.items[0].components.count >= MAX_POINT_COMPONENTS) {
        diag_error(parser->diags, heads.items[0].span, D_TOO_LONG,
                   "this probe point is over the limit of %d parts or %d alternatives", MAX_POINT_COMPONENTS,
                   MAX_POINTS_PER_PATTERN);
        parser->failed = true;
        return heads;
    }
    point_vec points = {.capacity = heads.count * tails.count};
    points.items = ARENA_ARRAY(parser->arena, struct probe_point, points.capacity);
    VEC_EACH(head, &heads)
        VEC_EACH(tail, &tails)
            VEC_PUSH_IN(parser->arena, &points, join_points(parser, head, tail));
    return points;
}

point_vec build_point_list(struct parser *parser, point_vec first, point_vec more)
{
    VEC_EACH(point, &more)
        VEC_PUSH_IN(parser->arena, &first, *point);
    return first;
}

point_vec build_point_flags(struct parser *parser, point_vec points, int mark, struct node *condition)
{
    VEC_EACH(point, &points) {
        point->optional |= mark != 0;
        point->sufficient |= mark == '!';
        point->condition = both(parser, point->condition, condition);
    }
    return points;
}

void build_probe(struct parser *parser, struct probe_decl probe)
{
    probe.body = build_root(parser, probe.body);
    probe.epilogue = build_root(parser, probe.epilogue);
    VEC_PUSH_IN(parser->arena, &parser->script->probes, arena_copy(parser->arena, &probe, sizeof(probe)));
}
