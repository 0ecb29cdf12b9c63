// SPDX-License-Identifier: GPL-2.0-only
/* The statements, labels and temporaries of the routine that is being written. */
#include "codegen/emitter.h"
#include "syntax/printer.h"

#include <inttypes.h>

enum {
    LINES_BETWEEN_FORGETTING = 40
};

void emit(struct emitter *e, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    strbuf_puts(&e->body->text, "    ");
    strbuf_vprintf(&e->body->text, format, args);
    strbuf_putc(&e->body->text, '\n');
    va_end(args);
    if (++e->body->lines % LINES_BETWEEN_FORGETTING == 0)
        strbuf_puts(&e->body->text, "    PT_FORGET(c, f);\n");
}

label label_new(struct emitter *e)
{
    VEC_PUSH_IN(&e->arena, &e->body->label_is_used, false);
    return e->body->label_is_used.count - 1;
}

const char *jump_to(struct emitter *e, label target)
{
    e->body->label_is_used.items[target] = true;
    return TEXT(e, "goto l%zu;", target);
}

void label_place(struct emitter *e, label target)
{
    if (e->body->label_is_used.items[target])
        strbuf_printf(&e->body->text, "l%zu:;\n", target);
}

void emit_stop_check(struct emitter *e)
{
    emit(e, "if (pt_stopped(c)) %s", jump_to(e, e->body->on_stop));
}

void emit_charge(struct emitter *e, struct span where, size_t actions)
{
    emit(e, "pt_spend(c, %u, %zu);", location_of(e, where), actions);
    emit_stop_check(e);
}

static size_t take(size_t *used, size_t *most)
{
    if (++*used > *most)
        *most = *used;
    return *used - 1;
}

const char *take_word(struct emitter *e)
{
    struct body *body = e->body;
    size_t index = take(&body->used.words, &body->most.words);
    return index < body->c_variables ? TEXT(e, "n%zu", index)
                                     : TEXT(e, "f->n[%zu]", index - body->c_variables);
}

const char *take_string(struct emitter *e)
{
    return TEXT(e, "f->s[%zu]", take(&e->body->used.strings, &e->body->most.strings));
}

const char *take_temporary(struct emitter *e, enum value_type type)
{
    return type == TYPE_STRING ? take_string(e) : type == TYPE_LONG ? take_word(e) : NULL;
}

const char *number_text(struct emitter *e, int64_t number)
{
    if (number == INT64_MIN)
        return "PT_S64_MIN";
    return number < 0 ? TEXT(e, "(%" PRId64 "LL)", number) : TEXT(e, "%" PRId64 "LL", number);
}

const char *string_text(struct emitter *e, const char *text)
{
    if (!text)
        return "0";
    AUTO_STRBUF struct strbuf literal = {0};
    print_string_literal(&literal, text);
    return arena_strdup(&e->arena, literal.data);
}

const char *value_text(struct emitter *e, const char *text)
{
    return TEXT(e, "PT_TEXT(%s)", string_text(e, text));
}

const char *variable_text(struct emitter *e, const struct variable *variable)
{
    return variable->global ? TEXT(e, "global_%zu", variable->index) : e->body->locals[variable->index];
}

void emit_copy(struct emitter *e, struct span where, enum value_type type, const char *to, const char *from)
{
    if (type == TYPE_STRING)
        emit(e, "pt_string_copy(c, %u, %s, %s);", location_of(e, where), to, from);
    else
        emit(e, "%s = %s;", to, from);
}
