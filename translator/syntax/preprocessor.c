// SPDX-License-Identifier: GPL-2.0-only
#include "syntax/preprocessor.h"

#include "syntax/limits.h"
#include "syntax/parser.h"

#include <stdlib.h>
#include <string.h>

struct macro {
    struct span span;
    string_vec parameters; /* without their "@" */
    struct token_range body;
};

/* One use of a macro. Its arguments are already expanded, and lie end to end in `tokens`. */
struct invocation {
    const struct macro *macro;
    struct span span;
    token_vec tokens;
    VEC(size_t) argument_ends;
};

struct preprocessor {
    struct syntax_context *context;
    const struct source *source;
    struct table *macros;
    size_t work, depth;
};

static bool expand(struct preprocessor *pp, struct token_range range, const struct invocation *within,
                   token_vec *out);

/* A token of a library's macro is shown where the script used the macro. */
static struct span shown_at(const struct preprocessor *pp, const struct token *token,
                            const struct invocation *within)
{
    return within && token->span.source != pp->source ? within->span : token->span;
}

static bool spend(struct preprocessor *pp, struct span span, size_t tokens)
{
    pp->work += tokens;
    if (pp->work <= MAX_TOKENS)
        return true;
    diag_error(pp->context->diags, span, D_TOO_LONG,
               "the script, with its macros expanded, is over the limit of %d tokens", MAX_TOKENS);
    return false;
}

/* Takes the tokens before the next "%?", "%:" or "%)" of this level. False if there is none. */
static bool take_part(struct token_range *range, struct token_range *part)
{
    part->at = range->at;
    for (size_t depth = 0; range->at < range->end; range->at++) {
        int kind = range->at->kind;
        if (!depth && (kind == T_PP_THEN || kind == T_PP_ELSE || kind == T_PP_CLOSE))
            break;
        depth += kind == T_PP_OPEN;
        depth -= kind == T_PP_CLOSE;
    }
    part->end = range->at;
    return range->at < range->end;
}

static bool expand_conditional(struct preprocessor *pp, struct span span, struct token_range *range,
                               const struct invocation *within, token_vec *out)
{
    struct token_range condition, if_true, if_false = {0};
    if (!take_part(range, &condition) || !token_accept(range, T_PP_THEN) || !take_part(range, &if_true) ||
        (token_accept(range, T_PP_ELSE) && !take_part(range, &if_false)) ||
        !token_accept(range, T_PP_CLOSE)) {
        diag_error(pp->context->diags, span, D_CONDITIONAL, "this conditional is not complete");
        diag_fix(pp->context->diags, "write %%( CONDITION %%? TOKENS %%: OTHER TOKENS %%)");
        return false;
    }
    AUTO_VEC token_vec tokens = {0};
    bool holds;
    if (!expand(pp, condition, within, &tokens) || !condition_evaluate(pp->context, span, &tokens, &holds))
        return false;
    /* Skipping costs time too, and a macro could repeat it without end. */
    struct token_range skipped = holds ? if_false : if_true;
    return spend(pp, span, (size_t)(skipped.end - skipped.at)) &&
           expand(pp, holds ? if_true : if_false, within, out);
}

static bool take_parameters(struct arena *arena, struct token_range *range, struct macro *macro)
{
    if (!token_accept(range, '(') || token_accept(range, ')'))
        return true;
    do {
        if (!token_accept(range, T_NAME))
            return false;
        VEC_PUSH_IN(arena, &macro->parameters, range->at[-1].text);
    } while (token_accept(range, ','));
    return token_accept(range, ')');
}

static bool define_macro(struct preprocessor *pp, struct span span, struct token_range *range)
{
    struct arena *arena = pp->context->arena;
    struct diagnostics *diags = pp->context->diags;
    struct macro *macro = ARENA_NEW(arena, struct macro);
    const struct token *name = range->at;
    struct token_range body;
    if (!token_accept(range, T_NAME) || !take_parameters(arena, range, macro) ||
        !token_accept(range, T_PP_OPEN) || !take_part(range, &body) || !token_accept(range, T_PP_CLOSE)) {
        diag_error(diags, span, D_MACRO, "this macro definition is not complete");
        diag_fix(diags, "write @define NAME %%( BODY %%) or @define NAME(A, B) %%( BODY %%)");
        return false;
    }
    const struct macro *earlier = table_get(pp->macros, name->text);
    if (earlier) {
        diag_error(diags, name->span, D_DUPLICATE, "the macro @%s is defined twice", name->text);
        diag_note(diags, earlier->span, "the first definition is here");
        return false;
    }
    size_t count = (size_t)(body.end - body.at);
    macro->span = name->span;
    macro->body.at = arena_copy(arena, body.at, count * sizeof(struct token));
    macro->body.end = macro->body.at + count;
    table_set(arena, pp->macros, name->text, macro);
    return spend(pp, span, count);
}

/* Takes the tokens before the next "," or ")" of this level. */
static struct token_range take_argument(struct token_range *range)
{
    const struct token *start = range->at;
    for (size_t depth = 0; range->at < range->end; range->at++) {
        int kind = range->at->kind;
        if (!depth && (kind == ',' || kind == ')'))
            break;
        depth += kind == '(' || kind == '[' || kind == '{' || kind == T_PP_OPEN;
        depth -= depth && (kind == ')' || kind == ']' || kind == '}' || kind == T_PP_CLOSE);
    }
    return (struct token_range){start, range->at};
}

static bool take_arguments(struct preprocessor *pp, const char *name, struct token_range *range,
                           const struct invocation *within, struct invocation *call)
{
    size_t wanted = call->macro->parameters.count;
    if (!wanted) {
        if (range->end - range->at >= 2 && range->at[0].kind == '(' && range->at[1].kind == ')')
            range->at += 2;
        return true;
    }
    if (token_accept(range, '(')) {
        do {
            if (!expand(pp, take_argument(range), within, &call->tokens))
                return false;
            VEC_PUSH(&call->argument_ends, call->tokens.count);
        } while (token_accept(range, ','));
        if (!token_accept(range, ')')) {
            diag_error(pp->context->diags, call->span, D_MACRO, "the arguments of %s have no closing ')'",
                       name);
            return false;
        }
    }
    if (call->argument_ends.count == wanted)
        return true;
    diag_error(pp->context->diags, call->span, D_MACRO, "%s takes %zu argument%s, not %zu", name, wanted,
               wanted == 1 ? "" : "s", call->argument_ends.count);
    return false;
}

static bool substitute_parameter(struct preprocessor *pp, const struct invocation *call, size_t index,
                                 token_vec *out)
{
    size_t start = index ? call->argument_ends.items[index - 1] : 0, end = call->argument_ends.items[index];
    if (!spend(pp, call->span, end - start))
        return false;
    for (size_t i = start; i < end; i++)
        VEC_PUSH(out, call->tokens.items[i]);
    return true;
}

/* An @name is a parameter, else a macro, else an operator of the language. */
static bool expand_at_name(struct preprocessor *pp, struct token token, struct token_range *range,
                           const struct invocation *within, token_vec *out)
{
    const char *name = token.text + 1;
    for (size_t i = 0; within && i < within->macro->parameters.count; i++)
        if (strcmp(within->macro->parameters.items[i], name) == 0)
            return substitute_parameter(pp, within, i, out);

    struct invocation call = {.macro = table_get(pp->macros, name), .span = token.span};
    if (!call.macro)
        call.macro = table_get(&pp->context->library_macros, name);
    if (!call.macro) {
        VEC_PUSH(out, token);
        return true;
    }
    bool ok =
        take_arguments(pp, token.text, range, within, &call) && expand(pp, call.macro->body, &call, out);
    VEC_FREE(&call.tokens);
    VEC_FREE(&call.argument_ends);
    return ok;
}

static bool keep_token(struct preprocessor *pp, struct token token, token_vec *out)
{
    if (token.kind == T_INVALID) {
        diag_error(pp->context->diags, token.span, token.fault, "%s", token.text);
        return false;
    }
    VEC_PUSH(out, token);
    return true;
}

/* $1 is read as script text, but is not preprocessed again. */
static bool splice_text(struct preprocessor *pp, struct span span, const char *text, token_vec *out)
{
    struct arena *arena = pp->context->arena;
    AUTO_VEC token_vec tokens = {0};
    lex_source(arena, source_new(arena, "", text, strlen(text)), &tokens);
    if (!spend(pp, span, tokens.count + strlen(text) / sizeof(struct token)))
        return false;
    VEC_EACH(token, &tokens) {
        token->span = span;
        if (!keep_token(pp, *token, out))
            return false;
    }
    return true;
}

static bool expand_argument(struct preprocessor *pp, struct token token, token_vec *out)
{
    const string_vec *arguments = &pp->context->arguments;
    const char *value;
    if (token.text[1] == '#') {
        value = arena_printf(pp->context->arena, "%zu", arguments->count);
    } else {
        unsigned long number = strtoul(token.text + 1, NULL, 10);
        if (number < 1 || number > arguments->count) {
            diag_error(pp->context->diags, token.span, D_NO_ARGUMENT, "%s is used, but %zu argument%s given",
                       token.text, arguments->count, arguments->count == 1 ? " was" : "s were");
            diag_fix(pp->context->diags, "arguments follow the script on the command line, and count from 1");
            return false;
        }
        value = arguments->items[number - 1];
    }
    if (token.text[0] == '$')
        return splice_text(pp, token.span, value, out);
    VEC_PUSH(out, (struct token){.kind = T_STRING, .span = token.span, .text = value});
    return true;
}

static bool expand_next(struct preprocessor *pp, struct token_range *range, const struct invocation *within,
                        token_vec *out)
{
    struct token token = *range->at++;
    token.span = shown_at(pp, &token, within);
    if (!spend(pp, token.span, 1))
        return false;

    size_t first = out->count;
    bool ok;
    switch (token.kind) {
    case T_DEFINE:
        return define_macro(pp, token.span, range);
    case T_PP_OPEN:
        ok = expand_conditional(pp, token.span, range, within, out);
        break;
    case T_AT_NAME:
        ok = expand_at_name(pp, token, range, within, out);
        break;
    case T_ARGUMENT:
        ok = expand_argument(pp, token, out);
        break;
    default:
        return keep_token(pp, token, out);
    }
    /* Spaces part the words of a probe point, so a replacement is spaced as what it replaces. */
    if (out->count > first)
        out->items[first].follows_space = token.follows_space;
    return ok;
}

static bool expand(struct preprocessor *pp, struct token_range range, const struct invocation *within,
                   token_vec *out)
{
    if (pp->depth > MAX_EXPANSION_DEPTH && range.at < range.end) {
        diag_error(pp->context->diags, shown_at(pp, range.at, within), D_TOO_DEEP,
                   "macros and conditionals are nested deeper than the limit of %d", MAX_EXPANSION_DEPTH);
        diag_fix(pp->context->diags, "a macro cannot use itself");
        return false;
    }
    bool ok = true;
    pp->depth++;
    while (ok && range.at < range.end)
        ok = expand_next(pp, &range, within, out);
    pp->depth--;
    return ok;
}

bool preprocess(struct syntax_context *context, const struct source *source, struct table *macros,
                token_vec *out)
{
    struct preprocessor pp = {.context = context, .source = source, .macros = macros};
    AUTO_VEC token_vec tokens = {0};
    lex_source(context->arena, source, &tokens);
    if (tokens.count > MAX_TOKENS)
        return spend(&pp, tokens.items[MAX_TOKENS].span, tokens.count);
    return !tokens.count ||
           expand(&pp, (struct token_range){tokens.items, tokens.items + tokens.count}, NULL, out);
}
