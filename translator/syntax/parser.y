/* SPDX-License-Identifier: GPL-2.0-only */
%require "3.6"
%define api.pure full
%define api.prefix {script_grammar_}
%define api.value.type union
%define api.location.type {struct span}
%define parse.error custom
%define parse.lac full
%locations
%param {struct parser *parser}
%expect 0

%code requires {
#include "syntax/parse.h"
}

%code {
#include "syntax/limits.h"

#include <string.h>

#define YYMAXDEPTH (10 * MAX_SYNTAX_DEPTH)
#define YYLLOC_DEFAULT(result, parts, count)                                             \
    ((result) = (count) ? span_join(YYRHSLOC(parts, 1), YYRHSLOC(parts, count))          \
                        : YYRHSLOC(parts, 0))

#define NODE(kind, span, ...) NODE_NEW(parser->arena, kind, span, __VA_ARGS__)
#define LEAF(kind, span, text) node_leaf(parser->arena, kind, span, text)
#define APPEND(parent, child) node_append(parser->arena, parent, child)
#define INDEXED(kind, span, base, keys) node_append_children(parser->arena, NODE(kind, span, base), keys)
#define BINARY(left, token, right) node_binary(parser->arena, left, (token).op, (token).span, right)
#define DECLARE(list, ...) VEC_PUSH_IN(parser->arena, &parser->script->list, __VA_ARGS__)

static int yylex(YYSTYPE *value, struct span *span, struct parser *parser)
{
    int kind = feed_next(parser);
    /* Every terminal has this one type. */
    value->T_NAME = parser->current;
    *span = parser->current.span;
    return kind;
}

/* Syntax errors go to yyreport_syntax_error, so only a full stack arrives here. */
static void yyerror(const struct span *span, struct parser *parser, const char *message)
{
    (void)message;
    report_too_deep(parser, *span);
}

static struct node *with_op(struct node *node, enum operator_kind op)
{
    node->op = op;
    return node;
}

static struct node *with_text(struct node *node, const char *text)
{
    node->text = text;
    return node;
}
}

%token <struct token>
    T_END 0 "the end of the script"
    T_NAME "a name" T_AT_NAME "an @operator" T_CONTEXT "a $variable" T_DOLLARS "'$'"
    T_NUMBER "a number" T_STRING "a string" T_EMBEDDED_C "embedded C"
    /* Keywords stay together, from T_BREAK to T_WHILE. */
    T_BREAK "'break'" T_CATCH "'catch'" T_CONTINUE "'continue'" T_DELETE "'delete'" T_ELSE "'else'"
    T_FOR "'for'" T_FOREACH "'foreach'" T_FUNCTION "'function'" T_GLOBAL "'global'" T_IF "'if'" T_IN "'in'"
    T_LIMIT "'limit'" T_NEXT "'next'" T_PRIVATE "'private'" T_PROBE "'probe'" T_RETURN "'return'"
    T_TRY "'try'" T_WHILE "'while'"
    T_OR "'||'" T_AND "'&&'" T_COMPARE "a comparison" T_MATCH "'=~'" T_SHIFT "a shift" T_STEP "'++' or '--'"
    T_ASSIGN "an assignment" T_ADD_ASSIGN "'+='" T_AGGREGATE "'<<<'" T_ARROW "'->'"
    '|' '^' '&' '.' '+' '-' '*' '/' '%' '!' '~' '='
    /* Made by the feed. */
    T_ELSE_IF "'else if'" T_POINT_NAME "a probe point" T_GROUP_OPEN "a {group}"
    T_ANGLE_OPEN "'<'" T_ANGLE_CLOSE "'>' at the end of the script"
    /* Only the preprocessor has a use for these. */
    T_DEFINE "'@define'" T_PP_OPEN "'%('" T_PP_THEN "'%?'" T_PP_ELSE "'%:'" T_PP_CLOSE "'%)'"
    T_ARGUMENT "a script argument" T_ELLIPSIS "'...'" T_INVALID "an invalid token"

%type <struct node *> handler block statements statement simple_statement if_chain catch_variable
%type <struct node *> expression optional_expression postfix place call name array literal
%type <struct node *> arguments argument_list keys key loop_keys loop_key_list loop_key slice order limit
%type <struct node *> function_body priority condition size initial
%type <point_vec> points point pattern component alias_names
%type <parameter_vec> parameters parameter_list
%type <struct parameter> parameter
%type <struct global_decl *> global
%type <enum value_type> annotation
%type <enum operator_kind> direction
%type <bool> globals scope global_scope wraps

/* Semicolons are optional, so a statement takes every token that can continue it. */
%precedence SHORTEST
%precedence T_ELSE T_ELSE_IF ';'
%precedence T_NAME T_AT_NAME T_CONTEXT T_NUMBER T_STRING T_EMBEDDED_C
%right '=' T_ASSIGN T_ADD_ASSIGN T_AGGREGATE
%precedence '?'
%left T_OR
%left T_AND
%left '|'
%left '^'
%left '&'
%precedence T_IN
%left T_COMPARE T_MATCH
%left T_SHIFT
%left '.'
%left '+' '-'
%left '*' '/' '%'
%precedence '!' '~'
%precedence T_STEP '(' '['

%%

script: %empty | script declaration { if (parser->failed) YYABORT; };

declaration:
    ';'
  | globals
  | T_EMBEDDED_C { DECLARE(embedded_c, LEAF(NODE_EMBEDDED_C, @1, $1.text)); }
  | scope T_FUNCTION T_NAME annotation '(' parameters ')' priority function_body {
        struct function_decl function = {$3.text, $4, $6, $8, build_root(parser, $9), $1, @3};
        DECLARE(functions, arena_copy(parser->arena, &function, sizeof(function)));
    }
  | T_PROBE points handler { build_probe(parser, (struct probe_decl){.points = $2, .body = $3, .span = @1}); }
  | T_PROBE alias_names points block { build_probe(parser, (struct probe_decl){$2, $3, $4, NULL, @1}); }
  | T_PROBE alias_names points block ',' block { build_probe(parser, (struct probe_decl){$2, $3, $4, $6, @1}); }
  | T_PROBE points T_ADD_ASSIGN points block { build_probe(parser, (struct probe_decl){$2, $4, NULL, $5, @1}); }
  ;

scope: %empty { $$ = false; } | T_PRIVATE { $$ = true; };
global_scope: scope T_GLOBAL { $$ = $1; } | T_PRIVATE { $$ = true; };

globals:
    global_scope global { $$ = $2->is_private = $1; }
  | globals ',' global  { $$ = $3->is_private = $1; }
  ;

global:
    T_NAME wraps size initial {
        struct global_decl global = {$1.text, $3, $4, .wraps = $2, .span = @1};
        $$ = arena_copy(parser->arena, &global, sizeof(global));
        DECLARE(globals, $$);
    }
  ;

wraps: %empty { $$ = false; } | '%' { $$ = true; };
size: %empty { $$ = NULL; } | '[' T_NUMBER ']' { $$ = build_number(parser, &$2); };
initial: %empty { $$ = NULL; } | '=' literal { $$ = $2; };

literal:
    T_NUMBER     { $$ = build_number(parser, &$1); }
  | '-' T_NUMBER { $$ = build_unary(parser, &$1, build_number(parser, &$2)); }
  | T_STRING     { $$ = LEAF(NODE_STRING, @1, $1.text); }
  ;

annotation: %empty { $$ = TYPE_UNKNOWN; } | ':' T_NAME { $$ = build_type(parser, &$2); };
priority: %empty { $$ = NULL; } | ':' T_NUMBER { $$ = build_number(parser, &$2); };
function_body: block | T_EMBEDDED_C { $$ = LEAF(NODE_EMBEDDED_C, @1, $1.text); };

parameters: %empty { $$ = (parameter_vec){0}; } | parameter_list;
parameter_list:
    parameter                    { $$ = (parameter_vec){0}; VEC_PUSH_IN(parser->arena, &$$, $1); }
  | parameter_list ',' parameter { $$ = $1; VEC_PUSH_IN(parser->arena, &$$, $3); }
  ;
parameter: T_NAME annotation { $$ = (struct parameter){$1.text, $2, @1}; };

/* Probe points */

alias_names: points '=' { $$ = $1; } | alias_names points '=' { $$ = build_point_list(parser, $1, $2); };
points: point | points ',' point { $$ = build_point_list(parser, $1, $3); };

point:
    pattern condition     { $$ = build_point_flags(parser, $1, 0, $2); }
  | pattern '?' condition { $$ = build_point_flags(parser, $1, '?', $3); }
  | pattern '!' condition { $$ = build_point_flags(parser, $1, '!', $3); }
  ;

condition: %empty { $$ = NULL; } | T_IF '(' expression ')' { $$ = build_root(parser, $3); };
pattern: component | pattern '.' component { $$ = build_product(parser, $1, $3); };

component:
    T_POINT_NAME                 { $$ = build_component(parser, &$1, NULL, @$); }
  | T_POINT_NAME '(' literal ')' { $$ = build_component(parser, &$1, $3, @$); }
  | T_GROUP_OPEN points '}'      { $$ = $2; }
  ;

/* Statements */

handler: block | T_ANGLE_OPEN statements T_ANGLE_CLOSE { $$ = $2; $$->span = @$; };
block: '{' statements '}' { $$ = $2; $$->span = @$; };

statements:
    %empty               { $$ = LEAF(NODE_BLOCK, @$, NULL); }
  | statements statement { $$ = $2->kind == NODE_EMPTY ? $1 : APPEND($1, $2); }
  ;

statement:
    block
  | ';'                             { $$ = LEAF(NODE_EMPTY, @1, NULL); }
  | simple_statement %prec SHORTEST
  | simple_statement ';'            { $$ = $1; }
  | if_chain %prec SHORTEST
  | if_chain T_ELSE statement       { $$ = APPEND($1, $3); }
  | T_WHILE '(' expression ')' statement { $$ = with_text(NODE(NODE_LOOP, @1, NULL, $3, NULL, $5), $1.text); }
  | T_FOR '(' optional_expression ';' optional_expression ';' optional_expression ')' statement {
        $$ = with_text(NODE(NODE_LOOP, @1, $3, $5, $7, $9), $1.text);
    }
  | T_FOREACH '(' loop_keys T_IN array slice order limit ')' statement {
        $$ = build_foreach(parser, @1, (struct node *[]){NULL, $3, $5, $6, $8, $10}, $7);
    }
  | T_FOREACH '(' loop_key '=' loop_keys T_IN array slice order limit ')' statement {
        $$ = build_foreach(parser, @1, (struct node *[]){$3, $5, $7, $8, $10, $12}, $9);
    }
  | T_TRY block T_CATCH catch_variable block { $$ = NODE(NODE_TRY, @1, $2, $4, $5); }
  ;

if_chain:
    T_IF '(' expression ')' statement               { $$ = NODE(NODE_IF, @1, $3, $5); }
  | if_chain T_ELSE_IF '(' expression ')' statement { $$ = APPEND(APPEND($1, $4), $6); }
  ;

simple_statement:
    expression %prec SHORTEST          { $$ = NODE(NODE_EXPRESSION, @1, $1); }
  | T_RETURN %prec SHORTEST            { $$ = NODE(NODE_RETURN, @1, NULL); }
  | T_RETURN expression %prec SHORTEST { $$ = NODE(NODE_RETURN, @1, $2); }
  | T_DELETE postfix %prec SHORTEST    { $$ = NODE(NODE_DELETE, @1, $2); }
  | T_BREAK                            { $$ = LEAF(NODE_BREAK, @1, $1.text); }
  | T_CONTINUE                         { $$ = LEAF(NODE_CONTINUE, @1, $1.text); }
  | T_NEXT                             { $$ = LEAF(NODE_NEXT, @1, $1.text); }
  ;

catch_variable: %empty { $$ = NULL; } | '(' name ')' { $$ = $2; };

loop_keys: loop_key { $$ = NODE(NODE_LIST, @1, $1); } | '[' loop_key_list ']' { $$ = $2; };
loop_key_list: loop_key { $$ = NODE(NODE_LIST, @1, $1); } | loop_key_list ',' loop_key { $$ = APPEND($1, $3); };
loop_key: name | name direction { $$ = with_op($1, $2); };
direction: '+' { $$ = $1.op; } | '-' { $$ = $1.op; };
slice: %empty { $$ = NULL; } | '[' keys ']' { $$ = $2; };
limit: %empty { $$ = NULL; } | T_LIMIT expression { $$ = $2; };

order:
    %empty              { $$ = NULL; }
  | direction           { $$ = with_op(LEAF(NODE_NAME, @1, NULL), $1); }
  | T_AT_NAME direction { $$ = with_op(LEAF(NODE_NAME, @1, $1.text), $2); }
  ;

array: name | T_AT_NAME '(' arguments ')' { $$ = build_call(&$1, @$, $3); };

/* Expressions */

optional_expression: %empty { $$ = NULL; } | expression;

expression:
    postfix %prec SHORTEST
  | T_NUMBER                           { $$ = build_number(parser, &$1); }
  | T_STRING                           { $$ = LEAF(NODE_STRING, @1, $1.text); }
  | T_EMBEDDED_C                       { $$ = LEAF(NODE_EMBEDDED_C, @1, $1.text); }
  | place T_STEP                       { $$ = with_op(NODE(NODE_POST_STEP, @$, $1), $2.op); }
  | T_STEP postfix %prec SHORTEST      { $$ = with_op(NODE(NODE_PRE_STEP, @$, $2), $1.op); }
  | '&' postfix %prec SHORTEST         { $$ = NODE(NODE_ADDRESS, @$, $2); }
  | '+' expression %prec '!'           { $$ = build_unary(parser, &$1, $2); }
  | '-' expression %prec '!'           { $$ = build_unary(parser, &$1, $2); }
  | '!' expression                     { $$ = build_unary(parser, &$1, $2); }
  | '~' expression                     { $$ = build_unary(parser, &$1, $2); }
  | expression '*' expression          { $$ = BINARY($1, $2, $3); }
  | expression '/' expression          { $$ = BINARY($1, $2, $3); }
  | expression '%' expression          { $$ = BINARY($1, $2, $3); }
  | expression '+' expression          { $$ = BINARY($1, $2, $3); }
  | expression '-' expression          { $$ = BINARY($1, $2, $3); }
  | expression '.' expression          { $$ = BINARY($1, $2, $3); }
  | expression T_SHIFT expression      { $$ = BINARY($1, $2, $3); }
  | expression T_COMPARE expression    { $$ = BINARY($1, $2, $3); }
  | expression T_MATCH expression      { $$ = with_op(NODE(NODE_MATCH, @$, $1, $3), $2.op); }
  | expression T_IN array              { $$ = NODE(NODE_IN, @$, $3, $1); }
  | '[' keys ']' T_IN array            { $$ = INDEXED(NODE_IN, @$, $5, $2); }
  | expression '&' expression          { $$ = BINARY($1, $2, $3); }
  | expression '^' expression          { $$ = BINARY($1, $2, $3); }
  | expression '|' expression          { $$ = BINARY($1, $2, $3); }
  | expression T_AND expression        { $$ = BINARY($1, $2, $3); }
  | expression T_OR expression         { $$ = BINARY($1, $2, $3); }
  | expression '?' expression ':' expression %prec '=' { $$ = NODE(NODE_CONDITIONAL, @$, $1, $3, $5); }
  | expression '=' expression          { $$ = NODE(NODE_ASSIGN, @$, $1, $3); }
  | expression T_ASSIGN expression     { $$ = with_op(NODE(NODE_ASSIGN, @$, $1, $3), $2.op); }
  | expression T_ADD_ASSIGN expression { $$ = with_op(NODE(NODE_ASSIGN, @$, $1, $3), $2.op); }
  | expression T_AGGREGATE expression  { $$ = NODE(NODE_AGGREGATE, @$, $1, $3); }
  ;

/* A call is no place, so in "f() ++x" the "++" starts the next statement. */
postfix: place %prec SHORTEST | call;

place:
    name
  | T_CONTEXT              { $$ = build_access(parser, NULL, &$1); }
  | '(' expression ')'     { $$ = $2; $$->is_parenthesised = true; }
  | postfix '[' keys ']'   { $$ = INDEXED(NODE_INDEX, @$, $1, $3); }
  | postfix T_ARROW T_NAME { $$ = build_access(parser, $1, &$3); }
  | postfix T_DOLLARS      { $$ = with_text(NODE(NODE_PRETTY, @$, $1), $2.text); }
  ;

call:
    T_NAME '(' arguments ')'    { $$ = build_call(&$1, @$, $3); }
  | T_AT_NAME '(' arguments ')' { $$ = build_call(&$1, @$, $3); }
  | T_AT_NAME %prec SHORTEST    { $$ = LEAF(NODE_CALL, @1, $1.text); }
  ;

name: T_NAME %prec SHORTEST { $$ = LEAF(NODE_NAME, @1, $1.text); };

arguments: %empty { $$ = LEAF(NODE_LIST, @$, NULL); } | argument_list;
argument_list: expression { $$ = NODE(NODE_LIST, @1, $1); } | argument_list ',' expression { $$ = APPEND($1, $3); };
keys: key { $$ = NODE(NODE_LIST, @1, $1); } | keys ',' key { $$ = APPEND($1, $3); };
key: expression | '*' { $$ = LEAF(NODE_WILDCARD, @1, NULL); };

%%

/* Whether a token is worth naming where an operator could also have come. */
static bool closes_something(yysymbol_kind_t symbol)
{
    const char *name = yysymbol_name(symbol);
    return name[0] == '\'' && name[2] == '\'' && strchr(")]},:;", name[1]);
}

static int yyreport_syntax_error(const yypcontext_t *context, struct parser *parser)
{
    yysymbol_kind_t symbols[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    struct expectation expected = {0};
    for (int i = 0; i < count; i++) {
        expected.statement |= symbols[i] == YYSYMBOL_T_WHILE;
        expected.expression |= symbols[i] == YYSYMBOL_T_CONTEXT;
        expected.operator_ |= symbols[i] == YYSYMBOL_T_OR;
        expected.declaration |= symbols[i] == YYSYMBOL_T_PROBE;
    }
    for (int i = 0; i < count; i++)
        if (symbols[i] != YYSYMBOL_T_GROUP_OPEN && (!expected.operator_ || closes_something(symbols[i])))
            VEC_PUSH_IN(parser->arena, &expected.spellings, yysymbol_name(symbols[i]));
    report_unexpected(parser, yysymbol_name(yypcontext_token(context)), &expected);
    return 0;
}
