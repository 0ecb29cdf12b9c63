// SPDX-License-Identifier: GPL-2.0-only
/* Embedded C: a function for each piece, in a file of its own. runtime/library/embedded.h has what they use.
 */
#include "codegen/emitter.h"

#include <stdlib.h>
#include <string.h>

/* The C of one piece, and what must be undefined after it. */
struct piece_text {
    struct emitter *e;
    struct strbuf text, ending;
};

/* So that the compiler's messages have the script's own line and column. */
static void write_in_place(struct emitter *e, struct strbuf *out, const struct node *code)
{
    const struct position position = span_position(code->span);
    strbuf_printf(out, "#line %u %s\n%*s", position.line, string_text(e, code->span.source->name),
                  (int)(position.column - 1 + strlen("%{")), "");
    const char *rest = code->text;
    /* Before SystemTap 1.8, the parameters and the result were members of THIS. */
    for (const char *old; embedded_is_marked(code, "unmangled") && (old = strstr(rest, "THIS->"));) {
        strbuf_printf(out, "%.*sSTAP_ARG_", (int)(old - rest), rest);
        rest = old + strlen("THIS->");
    }
    strbuf_printf(out, "%s\n", rest);
}

static void define(struct piece_text *piece, const char *name, const char *rest)
{
    strbuf_printf(&piece->text, "#define %s%s\n", name, rest);
    strbuf_printf(&piece->ending, "#undef %s\n", name);
}

static const char *as_type(struct emitter *e, enum value_type type, const char *address)
{
    return TEXT(e, "PT_AS_%s(%s)", type == TYPE_STRING ? "STRING" : "NUMBER", address);
}

static const char *assignment(struct emitter *e, enum value_type type, const char *place)
{
    return type == TYPE_STRING ? TEXT(e, "PT_COPY_STRING(%s, value)", place)
                               : TEXT(e, "(%s = (int64_t)(value))", place);
}

static void define_array(struct piece_text *piece, const struct variable *array, const char *map)
{
    struct emitter *e = piece->e;
    const enum value_type type = variable_type(array);
    const char *names = "", *rooms = "", *keys = "";
    for (size_t i = 0; i < array->key_count; i++) {
        names = TEXT(e, "%s%sk%zu", names, i ? ", " : "", i);
        if (variable_key_type(array, i) == TYPE_STRING) {
            rooms = TEXT(e, "%schar *pt_room%zu = CONTEXT->text + %zu * MAXSTRINGLEN; ", rooms, i, i);
            keys = TEXT(e, "%sPT_STRING_KEY(pt_room%zu, k%zu), ", keys, i, i);
        } else {
            keys = TEXT(e, "%s{.number = (k%zu)}, ", keys, i);
        }
    }
    const char *start = TEXT(e, "({ %sconst union pt_key pt_keys[] = {%s}; void *pt_row =", rooms, keys);
    define(piece, TEXT(e, "STAP_GLOBAL_GET_%s", array->name),
           TEXT(e, "(%s) %s pt_map_find(%s, pt_keys); pt_row ? %s : %s; })", names, start, map,
                as_type(e, type, "pt_row"), type == TYPE_STRING ? "\"\"" : "0"));
    /* The value comes first, since a new row is not to be seen by it. */
    define(piece, TEXT(e, "STAP_GLOBAL_SET_%s", array->name),
           TEXT(e,
                "(%s, v) ({ __auto_type pt_new = (v); %s pt_map_insert(CONTEXT->context, CONTEXT->where, %s, "
                "pt_keys); if (pt_row) %s; }); })",
                names, start, map,
                type == TYPE_STRING ? "PT_COPY_STRING(pt_row, pt_new)"
                                    : "PT_AS_NUMBER(pt_row) = (int64_t)pt_new"));
}

static void define_variable(struct piece_text *piece, const struct variable *variable, size_t index)
{
    struct emitter *e = piece->e;
    const enum value_type type = variable_type(variable);
    const char *address = TEXT(e, "PT_VARIABLE(%zu)", index), *place = as_type(e, type, address);
    if (!variable->global) {
        define(piece, TEXT(e, "STAP_ARG_%s", variable->name), TEXT(e, " %s", place));
    } else if (variable->key_count) {
        define_array(piece, variable, address);
    } else {
        define(piece, TEXT(e, "STAP_GLOBAL_GET_%s", variable->name), TEXT(e, "() %s", place));
        define(piece, TEXT(e, "STAP_GLOBAL_SET_%s", variable->name),
               TEXT(e, "(value) %s", assignment(e, type, place)));
    }
}

static void define_result(struct piece_text *piece, enum value_type type)
{
    struct emitter *e = piece->e;
    if (type == TYPE_VOID) {
        define(piece, "STAP_RETURN", "() goto out");
        return;
    }
    define(piece, "STAP_RETVALUE",
           TEXT(e, " %s",
                as_type(e, type, type == TYPE_STRING ? "PT_INVOCATION->string" : "&PT_INVOCATION->number")));
    define(piece, "STAP_ARG___retvalue", " STAP_RETVALUE");
    const bool may_be_mistaken = type == TYPE_LONG && e->body->routine->function->type == TYPE_UNKNOWN;
    define(piece, "STAP_RETURN",
           TEXT(e, "(value) do { %s%s; goto out; } while (0)",
                may_be_mistaken ? "PT_REFUSE_TEXT(value); " : "", assignment(e, type, "STAP_RETVALUE")));
}

/* Returns the name of the function. The handlers of many sites may have one piece, and then share it. */
static const char *write_piece(struct emitter *e, const struct node *code, bool is_body)
{
    const enum value_type type = is_body ? routine_result_type(e->body->routine) : code->type;
    struct piece_text piece = {.e = e};
    for (size_t i = 0; i < code->children.count; i++)
        define_variable(&piece, node_child(code, i)->variable, i);
    if (is_body)
        define_result(&piece, type);
    strbuf_puts(&piece.text, is_body               ? "{\n"
                             : type == TYPE_STRING ? "const char *pt_value = (\n"
                                                   : "int64_t pt_value = (int64_t)(\n");
    write_in_place(e, &piece.text, code);
    strbuf_puts(&piece.text, is_body               ? "}\n"
                             : type == TYPE_STRING ? "); PT_COPY_STRING(CONTEXT->result, pt_value);\n"
                                                   : "); PT_AS_NUMBER(CONTEXT->result) = pt_value;\n");
    if (!embedded_mentions(code, "CATCH_DEREF_FAULT") && !embedded_mentions(code, "deref_fault"))
        strbuf_puts(&piece.text, "CATCH_DEREF_FAULT();\n");
    strbuf_printf(&piece.text, "out:;\n%s", strbuf_text(&piece.ending));

    char *name = table_get(&e->embedded_names, piece.text.data);
    if (!name) {
        name = TEXT(e, "pt_embedded_%zu", e->embedded_names.count);
        table_set(&e->arena, &e->embedded_names, arena_strdup(&e->arena, piece.text.data), name);
        strbuf_printf(&e->declarations, "pt_embedded_code %s;\n", name);
        strbuf_printf(
            &e->embedded,
            "\nstatic void %s_body(struct pt_embedded *CONTEXT)\n{\n%s}\nPT_DEFINE_EMBEDDED(%s, %s_body)\n",
            name, piece.text.data, name, name);
    }
    strbuf_free(&piece.text);
    strbuf_free(&piece.ending);
    return name;
}

void emit_embedded(struct emitter *e, const char *result, const struct node *code)
{
    const char *text = take_string(e);
    size_t most_keys = 0;
    for (size_t i = 0; i < code->children.count; i++) {
        const struct variable *variable = node_child(code, i)->variable;
        emit(e, "f->k[%zu].string = (const char *)&%s;", i, variable_text(e, variable));
        most_keys = variable->key_count > most_keys ? variable->key_count : most_keys;
    }
    /* Each key of an array has its room, from `text` on. */
    for (size_t i = 1; i < most_keys; i++)
        take_string(e);
    if (code->children.count > e->body->most_keys)
        e->body->most_keys = code->children.count;
    if (!e->most_printed)
        e->most_printed = 1;
    emit(e, "%s(c, %u, %s, %s, %s, %u);", write_piece(e, code, !result), location_of(e, code->span),
         result ? TEXT(e, "&%s", result) : "call", code->children.count ? "f->k" : "0", text,
         format_index(e, "%s"));
    /* strncpy leaves no NUL in a string that it fills. */
    if (!result && routine_result_type(e->body->routine) == TYPE_STRING)
        emit(e, "call->string[%u] = 0;", e->program->limits.string_size - 1);
    emit_stop_check(e);
}

void write_embedded_file(struct emitter *e, struct strbuf *out)
{
    if (!e->embedded.length && !e->program->outer_c.count)
        return;
    strbuf_printf(out, "#define MAXSTRINGLEN %u\n#include \"library/embedded.h\"\n",
                  e->program->limits.string_size);
    char *rest;
    const long major = strtol(e->program->systemtap_version ?: "", &rest, 10);
    strbuf_printf(out, "#define STAP_COMPAT_VERSION STAP_VERSION(%ld, %ld)\n", major,
                  strtol(rest + (*rest == '.'), NULL, 10));
    VEC_EACH(macro, &e->program->c_macros) {
        const int length = (int)strcspn(*macro, "=");
        strbuf_printf(out, "#define %.*s %s\n", length, *macro, (*macro)[length] ? *macro + length + 1 : "1");
    }
    VEC_EACH(code, &e->program->outer_c)
        write_in_place(e, out, *code);
    strbuf_puts(out, strbuf_text(&e->embedded));
}
