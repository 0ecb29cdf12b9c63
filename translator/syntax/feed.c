// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hands tokens to the grammar, and settles what depends on their neighbours: the words of a probe point,
 * a keyword used as a member's name, adjacent strings, "else if", and a handler in angle brackets.
 */
#include "syntax/limits.h"
#include "syntax/parser.h"

static const struct token *peek(const struct parser *parser)
{
    return parser->next < parser->tokens.count ? &parser->tokens.items[parser->next] : NULL;
}

static bool is_word(const struct token *token)
{
    return token->kind == T_NAME || (token->kind >= T_BREAK && token->kind <= T_WHILE);
}

static bool continues_point_name(const struct token *token)
{
    return !token->follows_space && (is_word(token) || token->kind == '*' || token->kind == T_NUMBER);
}

static bool continues_string(const struct token *token)
{
    return token->kind == T_STRING;
}

static void join_following(struct parser *parser, struct token *token,
                           bool (*continues)(const struct token *))
{
    if (token->kind == '*')
        token->text = "*";
    if (!peek(parser) || !continues(peek(parser)))
        return;
    AUTO_STRBUF struct strbuf text = {0};
    strbuf_puts(&text, token->text);
    for (const struct token *part; (part = peek(parser)) && continues(part); parser->next++) {
        strbuf_puts(&text, part->kind == '*' ? "*" : part->text);
        token->span = span_join(token->span, part->span);
    }
    token->text = arena_strdup(parser->arena, strbuf_text(&text));
}

static void classify_in_points(struct parser *parser, int previous, struct token *token)
{
    parser->open_parentheses += token->kind == '(';
    if (parser->open_parentheses) {
        parser->open_parentheses -= token->kind == ')';
        return;
    }
    bool starts_component = previous == T_PROBE || previous == '.' || previous == ',' || previous == '=' ||
                            previous == T_ADD_ASSIGN || previous == T_GROUP_OPEN;
    if (starts_component && (is_word(token) || token->kind == '*')) {
        join_following(parser, token, continues_point_name);
        token->kind = T_POINT_NAME;
    } else if (token->kind == '{' && starts_component) {
        token->kind = T_GROUP_OPEN;
    } else if (token->kind == '{') {
        parser->in_points = false;
    } else if (token->kind == T_COMPARE && token->op == OP_LESS) {
        token->kind = T_ANGLE_OPEN;
        parser->in_points = false;
        parser->in_angles = true;
    }
}

static void classify(struct parser *parser, int previous, struct token *token)
{
    if (token->kind == T_STRING) {
        join_following(parser, token, continues_string);
    } else if (previous == T_ARROW && is_word(token)) {
        token->kind = T_NAME;
    } else if (parser->in_points) {
        classify_in_points(parser, previous, token);
    } else if (token->kind == T_PROBE) {
        parser->in_points = true;
    } else if (token->kind == T_ELSE && peek(parser) && peek(parser)->kind == T_IF) {
        token->kind = T_ELSE_IF;
        parser->next++;
    } else if (parser->in_angles && !peek(parser) && token->kind == T_COMPARE && token->op == OP_GREATER) {
        token->kind = T_ANGLE_CLOSE;
    }
}

static bool track_brackets(struct parser *parser, const struct token *token)
{
    int kind = token->kind;
    if (kind == '(' || kind == '[' || kind == '{' || kind == T_GROUP_OPEN || kind == T_ANGLE_OPEN)
        VEC_PUSH(&parser->brackets, *token);
    else if ((kind == ')' || kind == ']' || kind == '}') && parser->brackets.count)
        parser->brackets.count--;
    if (parser->brackets.count <= MAX_SYNTAX_DEPTH)
        return true;
    report_too_deep(parser, token->span);
    return false;
}

int feed_next(struct parser *parser)
{
    struct token *token = &parser->current;
    if (!peek(parser)) {
        struct span after_last = {parser->script->source, token->span.offset + token->span.length, 0};
        *token = (struct token){.kind = T_END, .span = after_last};
        return T_END;
    }
    int previous = token->kind;
    *token = parser->tokens.items[parser->next++];
    classify(parser, previous, token);
    return track_brackets(parser, token) ? token->kind : SCRIPT_GRAMMAR_error;
}
