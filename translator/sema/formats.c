// SPDX-License-Identifier: GPL-2.0-only
/* Every call of the print family becomes one format and its values. */
#include "portable/format.h"
#include "sema/passes.h"

#include <string.h>

enum {
    MAX_PRINTED_VALUES = 64
};

bool prints_histogram(const struct node *call)
{
    return call->children.count == 1 && node_is_builtin(node_child(call, 0), FORM_HISTOGRAM);
}

static void add_value(struct sema *sema, struct node *call, struct print_value value)
{
    VEC_PUSH_IN(sema->arena, &call->call->values, value);
    if (call->call->values.count == MAX_PRINTED_VALUES + 1)
        diag_error(sema->diags, call->span, D_FORMAT, "one call prints at most %d values",
                   MAX_PRINTED_VALUES);
}

static bool precision_pads(const struct pt_conversion *conversion)
{
    return !strchr("smM", conversion->letter);
}

static void add_conversion(struct sema *sema, struct node *call, const struct pt_conversion *conversion)
{
    if (conversion->width == PT_FIELD_STAR)
        add_value(sema, call, (struct print_value){.type = TYPE_LONG, .pads = true});
    if (conversion->precision == PT_FIELD_STAR)
        add_value(sema, call, (struct print_value){.type = TYPE_LONG, .pads = precision_pads(conversion)});
    add_value(sema, call,
              (struct print_value){
                  .type = conversion->letter == 's' ? TYPE_STRING : TYPE_LONG,
                  .is_memory = conversion->letter == 'm' || conversion->letter == 'M',
                  .is_of_task = conversion->alternate,
                  .size = conversion->precision == PT_FIELD_ABSENT ? 1 : conversion->precision,
              });
}

_Static_assert(PT_MAX_FIELD == 16384, "a message below names it");

/* NULL for a conversion that can be printed. */
static const char *conversion_fault(const struct pt_conversion *conversion)
{
    if (!conversion->letter)
        return "the conversions are %d %i %u %x %X %o %p %s %c %b %m %M and %%";
    if (conversion->width == PT_MAX_FIELD ||
        (conversion->precision == PT_MAX_FIELD && precision_pads(conversion)))
        return "a field is narrower than 16384";
    int32_t size = conversion->precision != PT_FIELD_ABSENT ? conversion->precision : conversion->width;
    if (conversion->letter == 'b' && size >= 0 && size != 1 && size != 2 && size != 4 && size != 8)
        return "%b writes 1, 2, 4 or 8 bytes";
    return NULL;
}

static bool read_conversions(struct sema *sema, struct node *call)
{
    for (const char *at = call->call->format; (at = strchr(at, '%'));) {
        const char *start = at;
        struct pt_conversion conversion;
        at = pt_parse_conversion(at + 1, &conversion);
        const char *fault = conversion_fault(&conversion);
        if (fault) {
            diag_error(sema->diags, node_child(call, 0)->span, D_FORMAT, "'%.*s' cannot be used in a format",
                       (int)(at - start), start);
            diag_fix(sema->diags, "%s", fault);
            return false;
        }
        if (conversion.letter != '%')
            add_conversion(sema, call, &conversion);
    }
    return true;
}

void format_read(struct sema *sema, struct node *node)
{
    struct call *call = node->call;
    size_t first = call->builtin->code ? 0 : 1, given = node->children.count - first;
    call->format = first ? node_child(node, 0)->text : call->builtin->code;
    bool ok = read_conversions(sema, node);
    if (ok && call->values.count != given)
        diag_error(sema->diags, node->span, D_FORMAT, "the format takes %zu value%s, not %zu",
                   call->values.count, call->values.count == 1 ? "" : "s", given);
    if (!ok || call->values.count != given)
        call->values.count = 0;
    for (size_t i = 0; i < call->values.count; i++)
        call->values.items[i].node = node_child(node, first + i);
}

static void put_literal(struct strbuf *format, const char *text)
{
    for (; *text; text++)
        strbuf_repeat(format, *text, *text == '%' ? 2 : 1);
}

void format_make(struct sema *sema, struct node *node)
{
    if (prints_histogram(node))
        return;
    unsigned style = node->call->builtin->detail;
    size_t first = style & PRINT_DELIMITED ? 1 : 0;
    AUTO_STRBUF struct strbuf format = {0};
    for (size_t i = first; i < node->children.count; i++) {
        struct node *argument = node_child(node, i);
        if (first && i > first)
            put_literal(&format, node_child(node, 0)->text);
        if (argument->kind == NODE_STRING) {
            put_literal(&format, argument->text);
        } else {
            strbuf_puts(&format, argument->type == TYPE_STRING ? "%s" : "%d");
            add_value(sema, node, (struct print_value){.node = argument, .type = argument->type});
        }
    }
    strbuf_puts(&format, style & PRINT_LINE ? "\n" : "");
    node->call->format = arena_strdup(sema->arena, strbuf_text(&format));
}
