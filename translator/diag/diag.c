// SPDX-License-Identifier: GPL-2.0-only
#include "diag/diag.h"

#include <string.h>

enum {
    MAX_ERRORS_SHOWN = 20,
    MAX_REPEATED_ERRORS = 1000,
    MAX_PENDING_WARNINGS = 50,
    MAX_SEARCHES = 200,
    MAX_SEARCHES_AT_A_PLACE = 10,
    MAX_MESSAGE_BYTES = 600,
    EXCERPT_MARGIN = 120, /* bytes of a long line shown on each side of the caret */
};

static const char *const tag_names[] = {
#define X(tag) #tag,
    DIAG_TAGS(X)
#undef X
};

static const char *format_text(struct diagnostics *diags, const char *format, va_list args) PRINTF_LIKE(2, 0);
static const char *format_text(struct diagnostics *diags, const char *format, va_list args)
{
    AUTO_FREE char *text = xvasprintf(format, args);
    return arena_printf(diags->arena, "%.*s%s", MAX_MESSAGE_BYTES, text,
                        strlen(text) > MAX_MESSAGE_BYTES ? "..." : "");
}

static void collect(struct diagnostics *diags, struct diagnostic diagnostic)
{
    const char *key = arena_printf(diags->arena, "%p %u %s", (const void *)diagnostic.span.source,
                                   diagnostic.span.offset, diagnostic.message);
    if (table_get(&diags->seen, key)) {
        diags->repeated_errors += !diagnostic.is_warning;
        return;
    }
    table_set(diags->arena, &diags->seen, key, diags);
    VEC_PUSH_IN(diags->arena, &diags->pending, diagnostic);
    diags->error_count += !diagnostic.is_warning;
    diags->last_was_dropped = false;
}

bool diag_saturated(const struct diagnostics *diags)
{
    return diags->error_count >= MAX_ERRORS_SHOWN || diags->repeated_errors >= MAX_REPEATED_ERRORS;
}

bool diag_may_search(struct diagnostics *diags, struct span span)
{
    if (diag_saturated(diags) || diags->searches == MAX_SEARCHES)
        return false;
    AUTO_FREE char *place = xasprintf("%p %u", (const void *)span.source, span.offset);
    size_t *here = table_get(&diags->searches_by_place, place);
    if (!here) {
        here = ARENA_NEW(diags->arena, size_t);
        table_set(diags->arena, &diags->searches_by_place, arena_strdup(diags->arena, place), here);
    }
    if (*here == MAX_SEARCHES_AT_A_PLACE)
        return false;
    ++*here;
    diags->searches++;
    return true;
}

void diag_error(struct diagnostics *diags, struct span span, enum diag_tag tag, const char *format, ...)
{
    diags->last_was_dropped = true;
    if (diag_saturated(diags))
        return;
    va_list args;
    va_start(args, format);
    collect(diags,
            (struct diagnostic){.tag = tag, .span = span, .message = format_text(diags, format, args)});
    va_end(args);
}

void diag_warning(struct diagnostics *diags, struct span span, enum diag_tag tag, const char *format, ...)
{
    diags->last_was_dropped = true;
    if (diags->hide_warnings || diags->pending.count >= MAX_PENDING_WARNINGS)
        return;
    va_list args;
    va_start(args, format);
    const char *message = format_text(diags, format, args);
    va_end(args);
    collect(diags, (struct diagnostic){.tag = tag, .is_warning = true, .span = span, .message = message});
}

static struct diagnostic *latest(struct diagnostics *diags)
{
    return &diags->pending.items[diags->pending.count - 1];
}

void diag_fix(struct diagnostics *diags, const char *format, ...)
{
    if (diags->last_was_dropped)
        return;
    va_list args;
    va_start(args, format);
    latest(diags)->fix = format_text(diags, format, args);
    va_end(args);
}

void diag_note(struct diagnostics *diags, struct span span, const char *format, ...)
{
    if (diags->last_was_dropped || !span.source)
        return;
    va_list args;
    va_start(args, format);
    latest(diags)->note_span = span;
    latest(diags)->note = format_text(diags, format, args);
    va_end(args);
}

void diag_suggest(struct diagnostics *diags, const char *spelling)
{
    if (spelling)
        diag_fix(diags, "did you mean '%s'?", spelling);
}

/* Appends one character, or '?' for what a terminal might obey. Returns the bytes that it used. */
static size_t put_character(struct strbuf *out, const char *text, size_t available)
{
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = utf8_sequence_length(text, available);
    bool is_control = (bytes[0] < ' ' && bytes[0] != '\t') || bytes[0] == 0x7f ||
                      (length == 2 && bytes[0] == 0xc2 && bytes[1] < 0xa0);
    if (!length || is_control)
        strbuf_putc(out, '?');
    else
        strbuf_append(out, text, length);
    return length ? length : 1;
}

static void put_text(struct strbuf *out, const char *text)
{
    for (size_t at = 0, length = strlen(text); at < length;)
        at += put_character(out, text + at, length - at);
}

static void put_argument(struct strbuf *out, struct span line)
{
    AUTO_FREE char *text = xstrndup(line.source->text + line.offset, line.length);
    const char *comment = strstr(text, " # ");
    if (!comment)
        return;
    strbuf_puts(out, "    in the argument '");
    put_text(out, comment + strlen(" # "));
    strbuf_puts(out, "'\n");
}

void diag_put_excerpt(struct strbuf *out, struct span span)
{
    if (span.source->is_generated) {
        put_argument(out, span_line(span));
        return;
    }
    const char *text = span.source->text;
    struct span line = span_line(span);
    size_t at = line.offset, end = (size_t)line.offset + line.length;
    AUTO_STRBUF struct strbuf caret = {0};

    strbuf_puts(out, "    ");
    if (span.offset - at > EXCERPT_MARGIN) {
        for (at = span.offset - EXCERPT_MARGIN; at < span.offset && (text[at] & 0xc0) == 0x80;)
            at++;
        strbuf_puts(out, "...");
        strbuf_puts(&caret, "   ");
    }
    while (at < end && at < (size_t)span.offset + EXCERPT_MARGIN) {
        /* Tabs are repeated under the line, so that the caret lines up at any tab width. */
        if (at < span.offset)
            strbuf_putc(&caret, text[at] == '\t' ? '\t' : ' ');
        else if (at == span.offset || at < (size_t)span.offset + span.length)
            strbuf_putc(&caret, at == span.offset ? '^' : '~');
        at += put_character(out, text + at, end - at);
    }
    strbuf_printf(out, "%s\n    %s%s\n", at < end ? "..." : "", strbuf_text(&caret),
                  strchr(strbuf_text(&caret), '^') ? "" : "^");
}

void diag_put_position(struct strbuf *out, struct span span)
{
    const bool has_place = span.source && !span.source->is_generated;
    put_text(out, has_place ? span.source->name : "pmtap");
    if (has_place) {
        struct position position = span_position(span);
        strbuf_printf(out, ":%u:%u", position.line, position.column);
    }
}

static void put_message(struct strbuf *out, struct span span, const char *kind, const char *message,
                        const char *tag)
{
    diag_put_position(out, span);
    strbuf_printf(out, ": %s: ", kind);
    put_text(out, message);
    if (tag)
        strbuf_printf(out, " [%s]", tag);
    strbuf_putc(out, '\n');
    if (span.source)
        diag_put_excerpt(out, span);
}

void diag_flush(struct diagnostics *diags, struct strbuf *out)
{
    VEC_EACH(diagnostic, &diags->pending) {
        put_message(out, diagnostic->span, diagnostic->is_warning ? "warning" : "error", diagnostic->message,
                    tag_names[diagnostic->tag]);
        if (diagnostic->fix) {
            strbuf_puts(out, "    ");
            put_text(out, diagnostic->fix);
            strbuf_putc(out, '\n');
        }
        if (diagnostic->note)
            put_message(out, diagnostic->note_span, "note", diagnostic->note, NULL);
    }
    if (diags->pending.count && diag_saturated(diags))
        strbuf_printf(out, "pmtap: stopped after %zu errors%s\n", diags->error_count + diags->repeated_errors,
                      diags->repeated_errors ? ", of which those that repeat are shown once" : "");
    diags->pending.count = 0;
    diags->last_was_dropped = true;
}
