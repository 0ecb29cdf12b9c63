// SPDX-License-Identifier: GPL-2.0-only
#include "syntax/printer.h"

#include <inttypes.h>

void print_string_literal(struct strbuf *out, const char *text)
{
    strbuf_putc(out, '"');
    for (const char *at = text; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        bool may_be_trigraph = byte == '?' && at[1] == '?';
        if (byte == '"' || byte == '\\')
            strbuf_printf(out, "\\%c", byte);
        else if (byte == '\n' || byte == '\t')
            strbuf_puts(out, byte == '\n' ? "\\n" : "\\t");
        else if (byte < ' ' || byte > '~' || may_be_trigraph)
            strbuf_printf(out, "\\%03o", byte);
        else
            strbuf_putc(out, *at);
    }
    strbuf_putc(out, '"');
}

static bool is_postfix(const struct node *node)
{
    return node->kind == NODE_NAME || node->kind == NODE_CONTEXT || node->kind == NODE_CALL ||
           node->kind == NODE_INDEX || node->kind == NODE_MEMBER || node->kind == NODE_PRETTY;
}

static void print_wrapped(struct strbuf *out, const struct node *node, bool parentheses)
{
    strbuf_puts(out, parentheses ? "(" : "");
    print_expression(out, node);
    strbuf_puts(out, parentheses ? ")" : "");
}

/* Parentheses around every compound operand show how the script was read. */
static void print_operand(struct strbuf *out, const struct node *node)
{
    print_wrapped(out, node, !is_postfix(node) && node->kind != NODE_NUMBER && node->kind != NODE_STRING);
}

static void print_base(struct strbuf *out, const struct node *node)
{
    print_wrapped(out, node, !is_postfix(node));
}

static void print_list(struct strbuf *out, const char *brackets, const struct node *node, size_t first)
{
    strbuf_putc(out, brackets[0]);
    for (size_t i = first; i < node->children.count; i++) {
        strbuf_puts(out, i > first ? ", " : "");
        print_expression(out, node_child(node, i));
    }
    strbuf_putc(out, brackets[1]);
}

static void print_infix(struct strbuf *out, const struct node *node, const char *suffix)
{
    print_operand(out, node_child(node, 0));
    strbuf_printf(out, " %s%s ", operator_spelling(node->op), suffix);
    if (node->kind == NODE_MATCH)
        print_operand(out, node_child(node, 1));
    else
        print_expression(out, node_child(node, 1));
}

void print_expression(struct strbuf *out, const struct node *node)
{
    const char *op = operator_spelling(node->op);
    const struct node *first = node->children.count ? node_child(node, 0) : node;
    switch (node->kind) {
    case NODE_NUMBER:
        strbuf_printf(out, "%" PRId64, node->number);
        break;
    case NODE_STRING:
        print_string_literal(out, node->text);
        break;
    case NODE_EMBEDDED_C:
        strbuf_printf(out, "%%{%s%%}", node->text);
        break;
    case NODE_WILDCARD:
        strbuf_putc(out, '*');
        break;
    case NODE_CALL:
        strbuf_puts(out, node->text);
        print_list(out, "()", node, 0);
        break;
    case NODE_INDEX:
        print_wrapped(out, first,
                      !is_postfix(first) || (first->kind == NODE_NAME && first->is_parenthesised));
        print_list(out, "[]", node, 1);
        break;
    case NODE_IN:
        print_list(out, "[]", node, 1);
        strbuf_puts(out, " in ");
        print_expression(out, first);
        break;
    case NODE_MEMBER:
        print_base(out, first);
        strbuf_printf(out, "->%s", node->text);
        break;
    case NODE_PRETTY:
        print_wrapped(out, first,
                      !is_postfix(first) || first->kind == NODE_NAME || first->kind == NODE_PRETTY);
        strbuf_puts(out, node->text);
        break;
    case NODE_ADDRESS:
        strbuf_putc(out, '&');
        print_base(out, first);
        break;
    case NODE_UNARY:
        strbuf_puts(out, op);
        print_operand(out, first);
        break;
    case NODE_PRE_STEP:
        strbuf_printf(out, "%s%s", op, op);
        print_base(out, first);
        break;
    case NODE_POST_STEP:
        print_wrapped(out, first, !is_postfix(first) || first->kind == NODE_CALL);
        strbuf_printf(out, "%s%s", op, op);
        break;
    case NODE_CHAIN:
        print_operand(out, first);
        for (size_t i = 1; i < node->children.count; i++) {
            strbuf_printf(out, " %s ", operator_spelling(node_child(node, i)->op));
            print_operand(out, node_child(node_child(node, i), 0));
        }
        break;
    case NODE_CONDITIONAL:
        for (size_t i = 0; i < 3; i++) {
            strbuf_puts(out, i == 1 ? " ? " : i == 2 ? " : " : "");
            print_operand(out, node_child(node, i));
        }
        break;
    case NODE_MATCH:
        print_infix(out, node, "");
        break;
    case NODE_ASSIGN:
        print_infix(out, node, "=");
        break;
    case NODE_AGGREGATE:
        print_infix(out, node, "<<<");
        break;
    default:
        strbuf_puts(out, node->text);
    }
}

static void new_line(struct strbuf *out, unsigned depth)
{
    strbuf_putc(out, '\n');
    strbuf_repeat(out, ' ', 2 * (size_t)depth);
}

static void print_optional(struct strbuf *out, const char *before, const struct node *node)
{
    if (!node)
        return;
    strbuf_puts(out, before);
    print_expression(out, node);
}

static void print_block(struct strbuf *out, const struct node *block, unsigned depth)
{
    strbuf_putc(out, '{');
    VEC_EACH(statement, &block->children) {
        new_line(out, depth + 1);
        print_statement(out, *statement, depth + 1);
    }
    new_line(out, depth);
    strbuf_putc(out, '}');
}

static void print_if(struct strbuf *out, const struct node *node, unsigned depth)
{
    for (size_t i = 0; i < node->children.count; i++) {
        if (i) {
            new_line(out, depth);
            strbuf_puts(out, "else ");
        }
        if (i + 1 < node->children.count) {
            print_optional(out, "if (", node_child(node, i++));
            strbuf_puts(out, ") ");
        }
        print_statement(out, node_child(node, i), depth);
    }
}

static void print_loop(struct strbuf *out, const struct node *node, unsigned depth)
{
    strbuf_printf(out, "%s (", node->text);
    if (node->text[0] == 'w') {
        print_expression(out, node_child(node, LOOP_CONDITION));
    } else {
        print_optional(out, "", node_child(node, LOOP_START));
        strbuf_putc(out, ';');
        print_optional(out, " ", node_child(node, LOOP_CONDITION));
        strbuf_putc(out, ';');
        print_optional(out, " ", node_child(node, LOOP_STEP));
    }
    strbuf_puts(out, ") ");
    print_statement(out, node_child(node, LOOP_BODY), depth);
}

static void print_foreach(struct strbuf *out, const struct node *node, unsigned depth)
{
    const struct node *keys = node_child(node, FOREACH_KEYS);
    const char *direction = operator_spelling(node->op);
    strbuf_puts(out, "foreach (");
    if (node_child(node, FOREACH_VALUE))
        strbuf_printf(out, "%s = ", node_child(node, FOREACH_VALUE)->text);
    for (size_t i = 0; i < keys->children.count; i++)
        strbuf_printf(out, "%s%s%s", i ? ", " : "[", node_child(keys, i)->text,
                      (size_t)node->number == i + 1 ? direction : "");
    print_optional(out, "] in ", node_child(node, FOREACH_ARRAY));
    if (node_child(node, FOREACH_SLICE))
        print_list(out, "[]", node_child(node, FOREACH_SLICE), 0);
    if (node->text)
        strbuf_printf(out, " %s", node->text);
    strbuf_puts(out, node->number == 0 ? direction : "");
    print_optional(out, " limit ", node_child(node, FOREACH_LIMIT));
    strbuf_puts(out, ") ");
    print_statement(out, node_child(node, FOREACH_BODY), depth);
}

static void print_try(struct strbuf *out, const struct node *node, unsigned depth)
{
    strbuf_puts(out, "try ");
    print_block(out, node_child(node, 0), depth);
    strbuf_puts(out, " catch ");
    if (node_child(node, 1))
        strbuf_printf(out, "(%s) ", node_child(node, 1)->text);
    print_block(out, node_child(node, 2), depth);
}

static void print_simple_statement(struct strbuf *out, const struct node *node)
{
    if (node->kind == NODE_EXPRESSION) {
        print_expression(out, node_child(node, 0));
    } else if (node->kind == NODE_RETURN) {
        strbuf_puts(out, "return");
        print_optional(out, " ", node_child(node, 0));
    } else if (node->kind == NODE_DELETE) {
        strbuf_puts(out, "delete ");
        print_base(out, node_child(node, 0));
    } else if (node->kind != NODE_EMPTY) {
        strbuf_puts(out, node->text);
    }
    strbuf_putc(out, ';');
}

void print_statement(struct strbuf *out, const struct node *node, unsigned depth)
{
    switch (node->kind) {
    case NODE_BLOCK:
        print_block(out, node, depth);
        break;
    case NODE_IF:
        print_if(out, node, depth);
        break;
    case NODE_LOOP:
        print_loop(out, node, depth);
        break;
    case NODE_FOREACH:
        print_foreach(out, node, depth);
        break;
    case NODE_TRY:
        print_try(out, node, depth);
        break;
    case NODE_EMBEDDED_C:
        print_expression(out, node);
        break;
    default:
        print_simple_statement(out, node);
    }
}

void print_point_name(struct strbuf *out, const struct probe_point *point)
{
    VEC_EACH(component, &point->components) {
        strbuf_printf(out, "%s%s", component == point->components.items ? "" : ".", component->name);
        print_optional(out, "(", component->argument);
        strbuf_puts(out, component->argument ? ")" : "");
    }
}

static void print_points(struct strbuf *out, const point_vec *points)
{
    VEC_EACH(point, points) {
        strbuf_puts(out, point == points->items ? "" : ", ");
        print_point_name(out, point);
        strbuf_puts(out, point->sufficient ? "!" : point->optional ? "?" : "");
        print_optional(out, " if (", point->condition);
        strbuf_puts(out, point->condition ? ")" : "");
    }
}

static void print_probe(struct strbuf *out, const struct probe_decl *probe)
{
    strbuf_puts(out, "probe ");
    if (probe->alias_names.count) {
        print_points(out, &probe->alias_names);
        strbuf_puts(out, probe->body ? " = " : " += ");
    }
    print_points(out, &probe->points);
    strbuf_putc(out, ' ');
    if (probe->body)
        print_block(out, probe->body, 0);
    strbuf_puts(out, probe->body && probe->epilogue ? ", " : "");
    if (probe->epilogue)
        print_block(out, probe->epilogue, 0);
    strbuf_putc(out, '\n');
}

static void print_annotated(struct strbuf *out, const char *name, enum value_type type)
{
    strbuf_puts(out, name);
    if (type != TYPE_UNKNOWN)
        strbuf_printf(out, ":%s", type_name(type));
}

static void print_function(struct strbuf *out, const struct function_decl *function)
{
    strbuf_puts(out, function->is_private ? "private function " : "function ");
    print_annotated(out, function->name, function->type);
    strbuf_putc(out, '(');
    VEC_EACH(parameter, &function->parameters) {
        strbuf_puts(out, parameter == function->parameters.items ? "" : ", ");
        print_annotated(out, parameter->name, parameter->type);
    }
    strbuf_putc(out, ')');
    if (function->priority)
        strbuf_printf(out, ":%" PRIu64, (uint64_t)function->priority->number);
    strbuf_putc(out, ' ');
    print_statement(out, function->body, 0);
    strbuf_putc(out, '\n');
}

static void print_global(struct strbuf *out, const struct global_decl *global)
{
    strbuf_printf(out, "%sglobal %s%s", global->is_private ? "private " : "", global->name,
                  global->wraps ? "%" : "");
    if (global->size)
        strbuf_printf(out, "[%" PRIu64 "]", (uint64_t)global->size->number);
    print_optional(out, " = ", global->initial);
    strbuf_putc(out, '\n');
}

void print_script(struct strbuf *out, const struct script *script)
{
    VEC_EACH(code, &script->embedded_c) {
        print_expression(out, *code);
        strbuf_putc(out, '\n');
    }
    VEC_EACH(global, &script->globals)
        print_global(out, *global);
    VEC_EACH(function, &script->functions)
        print_function(out, *function);
    VEC_EACH(probe, &script->probes)
        print_probe(out, *probe);
}
