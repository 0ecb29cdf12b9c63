// SPDX-License-Identifier: GPL-2.0-only
/* Calls of builtins and of script functions. abi/call.h has the protocol of the latter. */
#include "codegen/emitter.h"

#include <ctype.h>
#include <float.h>
#include <math.h>

static const char **emit_arguments(struct emitter *e, const struct node *call)
{
    const char **values = ARENA_ARRAY(&e->arena, const char *, call->children.count);
    for (size_t i = 0; i < call->children.count; i++)
        values[i] = emit_value(e, node_child(call, i));
    return values;
}

static void emit_transfer(struct emitter *e, const struct routine *callee, const char *string_result)
{
    struct body *body = e->body;
    bool suspends = body->suspends && routine_suspends(callee);
    emit(e, "pt_invocation_prepare(&f->call, %s, %zu, %s, %s);", suspends ? "call" : "0", callee->index,
         callee->function->parameters.count ? "f->k" : "0", string_result ? string_result : "0");
    if (suspends) {
        emit(e, "call->resume = %zu;", ++body->resume_count);
        emit(e, "return &f->call;");
        strbuf_printf(&body->text, "resume_%zu:;\n", body->resume_count);
    } else if (routine_suspends(callee)) {
        emit(e, "run_calls(c, &f->call);");
        e->has_call_loop = true;
    } else {
        emit(e, "routine_%zu(c, &f->call);", callee->index);
    }
}

bool enters_shipped_code(const struct node *call)
{
    VEC_EACH(callee, &call->call->overloads)
        if (!span_is_shipped((*callee)->function->span))
            return false;
    return !span_is_shipped(call->span);
}

static void emit_function_call(struct emitter *e, const char *result, const struct node *node)
{
    const char **values = emit_arguments(e, node);
    if (inlined_body(node)) {
        emit_inlined(e, result, node, values);
        return;
    }
    uint32_t where = location_of(e, node->span);
    for (size_t i = 0; i < node->children.count; i++)
        emit(e, "f->k[%zu].%s = %s;", i, key_member(node_child(node, i)->type), values[i]);
    if (node->children.count > e->body->most_keys)
        e->body->most_keys = node->children.count;
    e->body->calls = true;

    label returned = label_new(e);
    emit(e, "pt_nesting_enter(c, %u);", where);
    emit(e, "if (pt_stopped(c)) %s", jump_to(e, returned));
    bool can_pass = false;
    VEC_EACH(callee, &node->call->overloads) {
        emit_transfer(e, *callee, node->type == TYPE_STRING ? result : NULL);
        can_pass = (*callee)->can_pass;
        if (can_pass)
            emit(e, "if (!f->call.passed) %s", jump_to(e, returned));
    }
    if (can_pass)
        emit(e, "pt_fail(c, %u, \"every function of this name ran 'next'\");", where);
    label_place(e, returned);
    emit(e, "pt_nesting_leave(c);");
    if (enters_shipped_code(node))
        emit(e, "if (pt_stopped(c)) c->error_where = %u;", where);
    emit_stop_check(e);
    if (node->type == TYPE_LONG)
        emit(e, "%s = f->call.number;", result);
}

static const char *fill_template(struct emitter *e, const char *template, const char *result,
                                 const struct node *node, const char *const *values)
{
    AUTO_STRBUF struct strbuf code = {0};
    if (node->type == TYPE_LONG)
        strbuf_printf(&code, "%s = ", result);
    for (const char *at = template; *at; at++) {
        if (*at != '$')
            strbuf_putc(&code, *at);
        else if (isdigit((unsigned char)*++at))
            strbuf_puts(&code, values[*at - '1']);
        else if (*at == 'o')
            strbuf_puts(&code, result);
        else
            strbuf_printf(&code, "%u", *at == 'w' ? location_of(e, node->span) : node->call->event);
    }
    return arena_strdup(&e->arena, code.data);
}

static void emit_plain(struct emitter *e, const char *result, const struct node *node)
{
    const struct builtin *builtin = node->call->builtin;
    const char *const *values = emit_arguments(e, node);
    const char *code = fill_template(e, builtin->code, result, node, values);
    if (builtin->stand_in && (e->program->effects & EFFECT_STANDS_IN))
        emit(e, "if (pt_stands_in(c)) %s; else %s;",
             fill_template(e, builtin->stand_in, result, node, values), code);
    else
        emit(e, "%s;", code);
    if (builtin->can_stop)
        emit_stop_check(e);
}

static void emit_event(struct emitter *e, const char *result, const struct node *node)
{
    emit_plain(e, result, node);
    int exponent;
    const double fraction = frexp(e->program->events.items[node->call->event].spec.scale, &exponent);
    if (fraction != 0)
        emit(e, "%s = pt_scaled(%s, %.0fLL, %d);", result, result, ldexp(fraction, DBL_MANT_DIG),
             DBL_MANT_DIG - exponent);
}

static void emit_extract(struct emitter *e, const char *result, const struct node *node)
{
    struct keys keys = emit_statistic_keys(e, node);
    const char *statistic = statistic_text(e, &keys);
    emit(e, "%s = pt_stat_extract(c, %u, %s, %u);", result, location_of(e, node->span), statistic,
         node->call->builtin->detail);
    emit_stop_check(e);
}

static void emit_measure(struct emitter *e, const char *result, const struct node *node)
{
    (void)result;
    if (!node->children.count) {
        emit(e, "pt_measure(c);");
        return;
    }
    const char *key = emit_value(e, node_child(node, 0));
    emit(e, "pt_measure_by_%s(c, %s);", key_member(node_child(node, 0)->type), key);
}

const char *entry_value_text(struct emitter *e, const struct node *call)
{
    const char *address = TEXT(e, "((char *)(pt_entry_block(c) + 1) + %u)", call->call->entry_offset);
    return call->type == TYPE_STRING ? address : TEXT(e, "*(pt_s64 *)%s", address);
}

static void emit_entry(struct emitter *e, const char *result, const struct node *node)
{
    emit_copy(e, node->span, node->type, result, entry_value_text(e, node));
}

static void emit_or_else(struct emitter *e, const char *result, const struct node *node)
{
    label outer = e->body->on_stop, failed = label_new(e), end = label_new(e);
    e->body->on_stop = failed;
    emit_copy(e, node->span, node->type, result, emit_value(e, node_child(node, 0)));
    e->body->on_stop = outer;
    emit(e, "%s", jump_to(e, end));
    label_place(e, failed);
    emit(e, "if (!pt_catch(c)) %s", jump_to(e, outer));
    emit_copy(e, node->span, node->type, result, emit_value(e, node_child(node, 1)));
    label_place(e, end);
}

static void emit_symbol(struct emitter *e, const char *result, const struct node *node)
{
    emit_copy(e, node->span, TYPE_STRING, result, node->call->builtin->code);
}

/* No other form gets this far. */
static void (*const forms[])(struct emitter *e, const char *result, const struct node *node) = {
    [FORM_PLAIN] = emit_plain, [FORM_PRINT] = emit_print,     [FORM_EXTRACT] = emit_extract,
    [FORM_EVENT] = emit_event, [FORM_COUNTER] = emit_event,   [FORM_MEASURE] = emit_measure,
    [FORM_ENTRY] = emit_entry, [FORM_OR_ELSE] = emit_or_else, [FORM_SYMBOL] = emit_symbol,
};

void emit_call(struct emitter *e, const char *result, const struct node *node)
{
    const struct builtin *builtin = node->call->builtin;
    (builtin ? forms[builtin->form] : emit_function_call)(e, result, node);
}
