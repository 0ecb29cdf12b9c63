// SPDX-License-Identifier: GPL-2.0-only
/* The sizes and the first values of globals, and the handler that prints those which nothing reads. */
#include "base/number.h"
#include "sema/passes.h"
#include "syntax/syntax.h"

#include <string.h>

static void check_declaration(struct sema *sema, const struct global_decl *global)
{
    if (global->size && (global->size->number < 1 || global->size->number > MAX_ARRAY_ROWS))
        diag_error(sema->diags, global->size->span, D_RANGE, "an array has from 1 to %d rows",
                   MAX_ARRAY_ROWS);
    if (global->initial && (global->size || global->wraps))
        diag_error(sema->diags, global->initial->span, D_KEY_COUNT, "an array cannot have an initial value");
}

void globals_check_declarations(struct sema *sema)
{
    VEC_EACH(global, &sema->input->script->globals)
        check_declaration(sema, *global);
}

void globals_size(struct sema *sema)
{
    VEC_EACH(each, &sema->program->globals) {
        struct variable *global = *each;
        check_declaration(sema, global->global);
        if (global->key_count)
            global->capacity =
                global->global->size ? (uint32_t)global->global->size->number : sema->map_entries;
    }
}

static void set_global(struct sema *sema, struct variable *global, const char *text)
{
    int64_t number = 0;
    bool is_number = number_parse(text, &number);
    if (global->key_count || global->is_statistic) {
        diag_error(sema->diags, global->span, D_TYPE, "-G cannot set '%s', which is %s", global->name,
                   global->key_count ? "an array" : "a statistic");
    } else if (type_suggest(&global->value, is_number ? TYPE_LONG : TYPE_STRING) == TYPE_STRING) {
        global->initial = node_leaf(sema->arena, NODE_STRING, global->span, text);
    } else if (is_number) {
        global->initial = node_number(sema->arena, global->span, number);
    } else {
        diag_error(sema->diags, global->span, D_TYPE, "-G cannot set the number '%s' to '%s'", global->name,
                   text);
    }
}

void globals_apply_settings(struct sema *sema)
{
    VEC_EACH(setting, &sema->input->globals) {
        const char *name = arena_strndup(sema->arena, *setting, strcspn(*setting, "="));
        /* The script's own comes first in the list. */
        const struct definition *definition = library_find(sema, &sema->library.globals, name);
        if (definition) {
            if (span_in_library(definition->global->span) && !definition->global->is_used)
                diag_warning(sema->diags, (struct span){0}, W_UNUSED,
                             "-G sets '%s', a global of the library that this script does not use", name);
            set_global(sema, definition->global, *setting + strlen(name) + 1);
            continue;
        }
        struct speller speller = speller_start(name);
        library_offer(sema, &sema->library.globals, (struct span){sema->input->script->source, 0, 0},
                      &speller);
        diag_error(sema->diags, (struct span){0}, D_UNKNOWN_GLOBAL, "-G names '%s', which is not a global",
                   name);
        diag_suggest(sema->diags, speller.best);
    }
}

/* Writes the statement that prints a global, in SystemTap's layout. pt_print_rows knows that of an array. */
static void write_display(struct strbuf *out, const struct variable *global)
{
    static const char *const figures[] = {"@count", "@min", "@max", "@sum", "@avg"};
    AUTO_STRBUF struct strbuf keys = {0}, label = {0}, place = {0};
    strbuf_puts(&label, global->name);
    strbuf_puts(&place, global->name);
    for (size_t i = 0; i < global->key_count; i++) {
        bool is_string = variable_key_type(global, i) == TYPE_STRING;
        strbuf_printf(&keys, ", __%s_key%zu", is_string ? "string" : "number", i);
        strbuf_printf(&label, "%c%s", i ? ',' : '[', is_string ? "\\\"%#s\\\"" : "%d");
    }
    if (global->key_count) {
        const char *list = keys.data + strlen(", ");
        strbuf_putc(&label, ']');
        strbuf_printf(&place, "[%s]", list);
        strbuf_printf(out, "foreach ([%s] in %s-) ", list, global->name);
    }

    if (!global->is_statistic) {
        strbuf_printf(out, "printf(\"%s=%s\\n\"%s, %s)", label.data,
                      variable_type(global) == TYPE_STRING ? "\\\"%#s\\\"" : "%d", strbuf_text(&keys),
                      place.data);
        return;
    }
    if (!global->key_count)
        strbuf_printf(out, "if (!@count(%s)) printf(\"%s @count=0x0\\n\") else ", place.data, label.data);
    strbuf_printf(out, "printf(\"%s", label.data);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        strbuf_printf(out, " %s=%%d", figures[i]);
    strbuf_printf(out, "\\n\"%s", strbuf_text(&keys));
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        strbuf_printf(out, ", %s(%s)", figures[i], place.data);
    strbuf_putc(out, ')');
}

static void move_to(struct node *node, struct span span)
{
    if (!node)
        return;
    node->span = span;
    node->means_builtin = true;
    VEC_EACH(child, &node->children)
        move_to(*child, span);
}

static bool is_unread(const struct variable *global)
{
    return global->is_written && global->has_shape && !global->is_read;
}

void globals_print_unread(struct sema *sema)
{
    AUTO_STRBUF struct strbuf text = {0};
    AUTO_VEC variable_vec unread = {0};
    strbuf_puts(&text, "probe end(0x7fffffffffffffff), error(0x7fffffffffffffff) {");
    VEC_EACH(decl, &sema->input->script->globals) {
        struct variable *global = library_find(sema, &sema->library.globals, (*decl)->name)->global;
        if (is_unread(global)) {
            VEC_PUSH(&unread, global);
            write_display(&text, global);
            strbuf_putc(&text, ';');
        }
    }
    strbuf_putc(&text, '}');
    if (!unread.count)
        return;

    struct syntax_context context = {.arena = sema->arena, .diags = sema->diags};
    struct unit *unit = ARENA_NEW(sema->arena, struct unit);
    unit->script =
        parse_script(&context, source_new(sema->arena, "<unread globals>", text.data, text.length));
    if (!unit->script)
        return;
    /* Standing at its declaration, each statement sees a private global and has a place for its errors. */
    for (size_t i = 0; i < unread.count; i++)
        move_to(node_child(unit->script->probes.items[0]->body, i), unread.items[i]->span);
    unit->is_ours = true;
    library_use(sema, unit);
}
