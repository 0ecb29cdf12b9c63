/* SPDX-License-Identifier: GPL-2.0-only */
%option reentrant prefix="script_yy" extra-type="struct lexer *"
%option noyywrap nounput noinput nodefault never-interactive 8bit warn
/* Every run reads the whole library, so the tables are built for speed. */
%option full ecs

%{
#include "syntax/limits.h"
#include "syntax/parser.h"

#include <string.h>

struct lexer {
    struct arena *arena;
    struct token token;
};

#define YY_USER_ACTION                                        \
    yyextra->token.span.offset += yyextra->token.span.length; \
    yyextra->token.span.length = (uint32_t)yyleng;

#define WITH_TEXT(kind, value) return (yyextra->token.text = (value), kind)
#define WORD(kind) WITH_TEXT(kind, arena_strndup(yyextra->arena, yytext, (size_t)yyleng))
#define OPERATOR(kind, which) return (yyextra->token.op = (which), kind)
#define INVALID(tag, message) WITH_TEXT((yyextra->token.fault = (tag), T_INVALID), message)
%}

NAME_PART   [A-Za-z0-9_$]
STRING_BODY ([^"\\\n]|\\(.|\r?\n))*

%%

[ \t\r\n\f\v]+                  |
("#"|"//").*                    |
"/*"([^*]|"*"+[^*/])*"*"+"/"    yyextra->token.follows_space = true;
"/*"([^*]|"*"+[^*/])*"*"*       INVALID(D_UNTERMINATED, "this comment has no closing */");

"%{"([^%]|"%"+[^%}])*"%"+"}"    WITH_TEXT(T_EMBEDDED_C, arena_strndup(yyextra->arena, yytext + 2, (size_t)yyleng - 4));
"%{"([^%]|"%"+[^%}])*"%"*       INVALID(D_UNTERMINATED, "this embedded C has no closing %}");

\"{STRING_BODY}\"               WITH_TEXT(T_STRING, literal_string(yyextra->arena, yytext + 1, (size_t)yyleng - 2));
\"{STRING_BODY}                 INVALID(D_UNTERMINATED, "this string has no closing quote");

"break"     WITH_TEXT(T_BREAK, "break");
"catch"     WITH_TEXT(T_CATCH, "catch");
"continue"  WITH_TEXT(T_CONTINUE, "continue");
"delete"    WITH_TEXT(T_DELETE, "delete");
"else"      WITH_TEXT(T_ELSE, "else");
"for"       WITH_TEXT(T_FOR, "for");
"foreach"   WITH_TEXT(T_FOREACH, "foreach");
"function"  WITH_TEXT(T_FUNCTION, "function");
"global"    WITH_TEXT(T_GLOBAL, "global");
"if"        WITH_TEXT(T_IF, "if");
"in"        WITH_TEXT(T_IN, "in");
"limit"     WITH_TEXT(T_LIMIT, "limit");
"next"      WITH_TEXT(T_NEXT, "next");
"private"   WITH_TEXT(T_PRIVATE, "private");
"probe"     WITH_TEXT(T_PROBE, "probe");
"return"    WITH_TEXT(T_RETURN, "return");
"try"       WITH_TEXT(T_TRY, "try");
"while"     WITH_TEXT(T_WHILE, "while");
"@define"   return T_DEFINE;

[$@]([0-9]+|"#")                WORD(T_ARGUMENT);
[0-9][A-Za-z0-9_]*              WORD(T_NUMBER);
[0-9]+"."[0-9]+                 INVALID(D_BAD_NUMBER, "numbers are whole: a script has no floating point");
[A-Za-z_]{NAME_PART}*           WORD(T_NAME);
"@"[A-Za-z_][A-Za-z0-9_]*       WORD(T_AT_NAME);
"$"+[A-Za-z_]{NAME_PART}*       WORD(T_CONTEXT);
"$"|"$$"                        WORD(T_DOLLARS);

"%("    return T_PP_OPEN;
"%?"    return T_PP_THEN;
"%:"    return T_PP_ELSE;
"%)"    return T_PP_CLOSE;
"..."   return T_ELLIPSIS;
"->"    return T_ARROW;
"<<<"   return T_AGGREGATE;

"++"    OPERATOR(T_STEP, OP_ADD);
"--"    OPERATOR(T_STEP, OP_SUBTRACT);
"||"    OPERATOR(T_OR, OP_OR);
"&&"    OPERATOR(T_AND, OP_AND);
"=="    OPERATOR(T_COMPARE, OP_EQUAL);
"!="    OPERATOR(T_COMPARE, OP_NOT_EQUAL);
"<"     OPERATOR(T_COMPARE, OP_LESS);
"<="    OPERATOR(T_COMPARE, OP_LESS_EQUAL);
">"     OPERATOR(T_COMPARE, OP_GREATER);
">="    OPERATOR(T_COMPARE, OP_GREATER_EQUAL);
"=~"    OPERATOR(T_MATCH, OP_MATCH);
"!~"    OPERATOR(T_MATCH, OP_NOT_MATCH);
"<<"    OPERATOR(T_SHIFT, OP_SHIFT_LEFT);
">>"    OPERATOR(T_SHIFT, OP_SHIFT_RIGHT);
">>>"   OPERATOR(T_SHIFT, OP_SHIFT_UNSIGNED);
"+="    OPERATOR(T_ADD_ASSIGN, OP_ADD);
"-="    OPERATOR(T_ASSIGN, OP_SUBTRACT);
"*="    OPERATOR(T_ASSIGN, OP_MULTIPLY);
"/="    OPERATOR(T_ASSIGN, OP_DIVIDE);
"%="    OPERATOR(T_ASSIGN, OP_REMAINDER);
"<<="   OPERATOR(T_ASSIGN, OP_SHIFT_LEFT);
">>="   OPERATOR(T_ASSIGN, OP_SHIFT_RIGHT);
"&="    OPERATOR(T_ASSIGN, OP_BIT_AND);
"^="    OPERATOR(T_ASSIGN, OP_BIT_XOR);
"|="    OPERATOR(T_ASSIGN, OP_BIT_OR);
".="    OPERATOR(T_ASSIGN, OP_CONCATENATE);
"|"     OPERATOR('|', OP_BIT_OR);
"^"     OPERATOR('^', OP_BIT_XOR);
"&"     OPERATOR('&', OP_BIT_AND);
"."     OPERATOR('.', OP_CONCATENATE);
"+"     OPERATOR('+', OP_ADD);
"-"     OPERATOR('-', OP_SUBTRACT);
"*"     OPERATOR('*', OP_MULTIPLY);
"/"     OPERATOR('/', OP_DIVIDE);
"%"     OPERATOR('%', OP_REMAINDER);
"!"     OPERATOR('!', OP_NOT);
"~"     OPERATOR('~', OP_COMPLEMENT);

[][(){},;:?=]                   return yytext[0];

"'"|\xe2\x80[\x98\x99\x9c\x9d]  INVALID(D_BAD_CHARACTER, "strings are written between plain double quotes");
\xc2\xa0                        INVALID(D_BAD_CHARACTER, "this is a no-break space, as web pages have; write a plain one");
.                               INVALID(D_BAD_CHARACTER, "this character has no meaning outside a string or a comment");

%%

void lex_source(struct arena *arena, const struct source *source, token_vec *tokens)
{
    const char *nul = memchr(source->text, 0, source->length);
    if (nul) {
        VEC_PUSH(tokens, (struct token){.kind = T_INVALID,
                                        .fault = D_BAD_CHARACTER,
                                        .span = {source, (uint32_t)(nul - source->text), 1},
                                        .text = "a script cannot hold a NUL byte; save it as UTF-8 text"});
        return;
    }

    struct lexer lexer = {.arena = arena, .token = {.span.source = source}};
    yyscan_t scanner;
    yylex_init_extra(&lexer, &scanner);
    yy_scan_bytes(source->text, (int)source->length, scanner);
    /* One token over the limit is enough for the preprocessor to refuse the file. */
    while (tokens->count <= MAX_TOKENS && (lexer.token.kind = (short)yylex(scanner))) {
        VEC_PUSH(tokens, lexer.token);
        lexer.token = (struct token){.span = lexer.token.span};
    }
    yylex_destroy(scanner);
}
