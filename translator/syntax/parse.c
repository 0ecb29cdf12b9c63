// SPDX-License-Identifier: GPL-2.0-only
/* Runs the preprocessor and the grammar, and words syntax errors. */
#include "base/spelling.h"
#include "syntax/limits.h"
#include "syntax/parser.h"
#include "syntax/preprocessor.h"

#include <string.h>

void report_too_deep(struct parser *parser, struct span span)
{
    diag_error(parser->diags, span, D_TOO_DEEP, "this is nested deeper than the limit of %d levels",
               MAX_SYNTAX_DEPTH);
    parser->failed = true;
}

static void describe_expected(const struct expectation *expected, struct strbuf *out)
{
    if (expected->declaration) {
        strbuf_puts(out, "'probe', 'function' or 'global'");
    } else if (expected->statement) {
        strbuf_puts(out, "a statement");
    } else if (expected->expression) {
        strbuf_puts(out, "an expression");
    } else {
        size_t count = expected->spellings.count;
        for (size_t i = 0; i < count; i++)
            strbuf_printf(out, "%s%s", !i ? "" : i + 1 < count ? ", " : " or ", expected->spellings.items[i]);
    }
}

/* A misspelt keyword reads as a name, so the error comes at it or soon after it. */
static void suggest_keyword(struct parser *parser, const struct expectation *expected)
{
    static const char *const declarations[] = {"probe", "function", "global", "private", NULL};
    static const char *const others[] = {"catch", "foreach", "limit", "while", NULL};
    if (parser->current.kind != T_NAME)
        return;
    struct speller speller = speller_start(parser->current.text);
    for (const char *const *word = expected->declaration ? declarations : others; *word; word++)
        speller_consider(&speller, *word);
    diag_suggest(parser->diags, speller.best);
}

/* The token so many places before the current one, or one of no kind. */
static struct token token_before(const struct parser *parser, size_t distance)
{
    return distance < parser->next ? parser->tokens.items[parser->next - 1 - distance] : (struct token){0};
}

static bool names_c_type(struct token token)
{
    static const char *const types[] = {"int", "long", "unsigned", "char", "string", "void"};
    for (size_t i = 0; token.kind == T_NAME && i < COUNT_OF(types); i++)
        if (strcmp(token.text, types[i]) == 0)
            return true;
    return false;
}

/* What to write instead, where the error looks like a habit from another language. Otherwise NULL. */
static const char *advice_for_habit(const struct parser *parser, const struct expectation *expected)
{
    const struct token *token = &parser->current;
    const struct token previous = token_before(parser, 1);
    const bool in_point_argument = parser->in_points && parser->open_parentheses;
    if (token->kind == T_NAME && in_point_argument && previous.kind == '(')
        return arena_printf(parser->arena, "write it in quotes: \"%s\"", token->text);
    if (token->kind == T_NAME && names_c_type(previous))
        return "types are inferred, so leave it out; a function may state them: function f:long(text:string)";
    if (token->kind == ')' && token_before(parser, 2).kind == T_IN && token_before(parser, 5).kind == T_FOR)
        return "a loop over an array is written foreach (KEY in ARRAY)";
    if ((token->kind == T_GLOBAL || token->kind == T_FUNCTION) && expected->statement)
        return "globals and functions are declared outside any braces";
    if ((token->kind == T_LIMIT || token->kind == T_NEXT || token->kind == T_IN) &&
        (expected->expression || previous.kind == T_GLOBAL))
        return arena_printf(parser->arena, "'%s' is a keyword, so it cannot name a variable", token->text);
    if (token->kind == '/' && parser->in_points && !parser->open_parentheses)
        return "a filter goes in the handler: { if (!(CONDITION)) next; ... }";
    return NULL;
}

static const char *describe_found(struct parser *parser, const char *kind_name)
{
    const struct token *token = &parser->current;
    if (token->kind == T_STRING || token->kind == T_EMBEDDED_C || token->kind == T_STEP)
        return kind_name;
    if (token->text)
        return arena_printf(parser->arena, "'%s'", token->text);
    if (token->op == OP_NONE)
        return kind_name;
    bool assigns = token->kind == T_ASSIGN || token->kind == T_ADD_ASSIGN;
    return arena_printf(parser->arena, "'%s%s'", operator_spelling(token->op), assigns ? "=" : "");
}

void report_unexpected(struct parser *parser, const char *found, const struct expectation *expected)
{
    const struct token *token = &parser->current;
    if (token->kind == T_ELLIPSIS && expected->statement) {
        diag_error(parser->diags, token->span, D_PLACEHOLDER,
                   "'...' stands for a handler that is yet to be written");
        diag_fix(parser->diags,
                 "to measure a function, write: probe kernel.function(\"vfs_read\") < measure() >");
        return;
    }
    AUTO_STRBUF struct strbuf wanted = {0};
    if (token->kind == T_END && expected->statement && parser->brackets.count)
        strbuf_puts(&wanted, parser->in_angles && parser->brackets.count == 1 ? "'>'" : "'}'");
    else if (parser->in_points && !parser->open_parentheses && expected->spellings.count > 3)
        strbuf_puts(&wanted, "'{' and a handler");
    else
        describe_expected(expected, &wanted);
    diag_error(parser->diags, token->span, D_SYNTAX, "expected %s, found %s", strbuf_text(&wanted),
               describe_found(parser, found));
    const char *advice = advice_for_habit(parser, expected);
    if (advice)
        diag_fix(parser->diags, "%s", advice);
    else
        suggest_keyword(parser, expected);
    if (parser->in_angles && token->kind == T_PROBE)
        diag_fix(parser->diags, "only the last handler can be in angle brackets; use { and }");
    else if (parser->brackets.count && (token->kind == T_END || token->kind == T_PROBE))
        diag_note(parser->diags, parser->brackets.items[parser->brackets.count - 1].span,
                  "this is still open");
}

static struct script *parse(struct syntax_context *context, const struct source *source, bool points_only)
{
    struct parser parser = {.arena = context->arena, .diags = context->diags};
    parser.script = ARENA_NEW(context->arena, struct script);
    parser.script->source = source;

    struct table macros = {0};
    struct span end = {source, (uint32_t)source->length, 0};
    if (points_only)
        VEC_PUSH(&parser.tokens, (struct token){.kind = T_PROBE, .span = {source, 0, 0}, .text = "probe"});
    bool ok = preprocess(context, source, &macros, &parser.tokens);
    if (points_only) {
        VEC_PUSH(&parser.tokens, (struct token){.kind = '{', .span = end});
        VEC_PUSH(&parser.tokens, (struct token){.kind = '}', .span = end});
    }
    ok = ok && script_grammar_parse(&parser) == 0;
    VEC_FREE(&parser.tokens);
    VEC_FREE(&parser.brackets);
    return ok ? parser.script : NULL;
}

struct script *parse_script(struct syntax_context *context, const struct source *source)
{
    return parse(context, source, false);
}

struct script *parse_points(struct syntax_context *context, const struct source *source)
{
    return parse(context, source, true);
}

bool parse_macro_library(struct syntax_context *context, const struct source *source)
{
    AUTO_VEC token_vec rest = {0};
    if (!preprocess(context, source, &context->library_macros, &rest))
        return false;
    if (rest.count)
        diag_error(context->diags, rest.items[0].span, D_MACRO, "a .stpm file can hold only @define");
    return !rest.count;
}
