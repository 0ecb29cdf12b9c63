// SPDX-License-Identifier: GPL-2.0-only
/* The print family. With a `result` the text is made in the module, and otherwise in user space. */
#include "codegen/emitter.h"
#include "portable/format.h"

static void emit_histogram(struct emitter *e, const char *result, const struct node *node)
{
    struct keys keys = emit_statistic_keys(e, node_child(node, 0));
    const char *statistic = statistic_text(e, &keys);
    bool ends_line = node->call->builtin->detail & PRINT_LINE;
    if (result) {
        uint32_t where = location_of(e, node->span);
        emit(e, "pt_sprint_histogram(c, %u, %s, %s, &shape_%zu.stat);", where, result, statistic,
             keys.array->index);
        if (ends_line)
            emit(e, "pt_string_concat(c, %u, %s, %s, \"\\n\");", where, result, result);
        return;
    }
    emit(e, "pt_print_histogram(c, %s, &shape_%zu.stat);", statistic, keys.array->index);
    if (ends_line)
        emit(e, "pt_print(c, %u, 0, 0);", format_index(e, "\n"));
}

/* The initialiser of a struct pt_argument. `*latest` is the value before this one, and then this one. */
static const char *emit_argument(struct emitter *e, const struct print_value *value, const char **latest)
{
    const char *size = value->size == PT_FIELD_STAR ? *latest : number_text(e, value->size);
    *latest = emit_value(e, value->node);
    if (value->pads) {
        emit(e,
             "if (%s <= -%d || %s >= %d) pt_fail_number(c, %u, \"a field of %%d is too wide: it must be "
             "under %d\", %s);",
             *latest, PT_MAX_FIELD, *latest, PT_MAX_FIELD, location_of(e, value->node->span), PT_MAX_FIELD,
             *latest);
        emit_stop_check(e);
    }
    if (!value->is_memory)
        return TEXT(e, "PT_%s_ARGUMENT(%s)", value->type == TYPE_STRING ? "STRING" : "NUMBER", *latest);
    const char *bytes = take_string(e);
    emit(e, "pt_read_bytes(c, %u, %s, %s, %s, %s);", location_of(e, value->node->span), bytes,
         value->is_of_task ? "PT_USER_SPACE" : "PT_KERNEL_SPACE", *latest, size);
    emit_stop_check(e);
    return TEXT(e, "{%s, %s}", bytes, size);
}

static void reserve_arguments(struct emitter *e, size_t count)
{
    if (count > e->body->most_arguments)
        e->body->most_arguments = count;
    if (count > e->most_printed)
        e->most_printed = count;
}

void emit_print_rows(struct emitter *e, const struct node *loop, size_t sort)
{
    const size_t array = node_child(loop, FOREACH_ARRAY)->variable->index;
    const struct call *print = node_child(node_child(loop, FOREACH_BODY), 0)->call;
    reserve_arguments(e, print->values.count);
    emit(e, "pt_print_rows(c, %u, &global_%zu, &sort_%zu_%zu, %u, f->a);", location_of(e, loop->span), array,
         array, sort, format_index(e, print->format));
    emit_stop_check(e);
}

void emit_print(struct emitter *e, const char *result, const struct node *node)
{
    const struct call *call = node->call;
    if (!call->format) {
        emit_histogram(e, result, node);
        return;
    }
    size_t count = call->values.count;
    const char **arguments = ARENA_ARRAY(&e->arena, const char *, count), *latest = NULL;
    for (size_t i = 0; i < count; i++)
        arguments[i] = emit_argument(e, &call->values.items[i], &latest);
    for (size_t i = 0; i < count; i++)
        emit(e, "f->a[%zu] = (struct pt_argument)%s;", i, arguments[i]);
    reserve_arguments(e, count);

    if (result)
        emit(e, "pt_sprintf(c, %u, %s, %s, %s, %zu);", location_of(e, node->span), result,
             string_text(e, call->format), count ? "f->a" : "0", count);
    else
        emit(e, "pt_print(c, %u, %s, %zu);", format_index(e, call->format), count ? "f->a" : "0", count);
}
