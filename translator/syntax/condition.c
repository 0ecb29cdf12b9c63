// SPDX-License-Identifier: GPL-2.0-only
/* The conditions of the preprocessor: comparisons, joined by && and ||. */
#include "base/number.h"
#include "base/spelling.h"
#include "syntax/parser.h"
#include "syntax/preprocessor.h"

#include <fnmatch.h>
#include <string.h>

enum operand_kind {
    OPERAND_NUMBER,
    OPERAND_STRING,
    OPERAND_VERSION, /* ordered as versions are; equality allows wildcards */
    OPERAND_SETTING, /* equality allows wildcards */
};

struct operand {
    enum operand_kind kind;
    const char *text;
    int64_t number;
};

struct fact {
    const char *name;
    enum operand_kind kind;
    const char *constant;    /* its value, or NULL to ask the kernel */
    const char *kernel_name; /* what to ask for */
    const char *cut_at;      /* the characters that end the answer */
};

static const struct fact facts[] = {
    {"kernel_v", OPERAND_VERSION, .kernel_name = "kernel_vr", .cut_at = "-+"},
    {"kernel_vr", OPERAND_VERSION, .kernel_name = "kernel_vr", .cut_at = ""},
    {"arch", OPERAND_SETTING, .kernel_name = "arch", .cut_at = ""},
    {"systemtap_privilege", OPERAND_SETTING, .constant = "stapdev"},
    {"runtime", OPERAND_SETTING, .constant = "kernel"},
};

struct reader {
    struct syntax_context *context;
    struct span where;
    struct token_range rest;
};

static bool malformed(const struct reader *reader, const char *expected)
{
    diag_error(reader->context->diags,
               reader->rest.at < reader->rest.end ? reader->rest.at->span : reader->where, D_CONDITIONAL,
               "expected %s in this condition", expected);
    return false;
}

static bool read_fact(struct reader *reader, const struct fact *fact, struct operand *operand)
{
    struct syntax_context *context = reader->context;
    *operand = (struct operand){.kind = fact->kind, .text = fact->constant};
    if (fact->constant)
        return true;
    const char *answer = context->kernel_fact(context->kernel_fact_data, fact->kernel_name);
    if (answer)
        operand->text = arena_strndup(context->arena, answer, strcspn(answer, fact->cut_at));
    return answer != NULL;
}

static bool read_name(struct reader *reader, const struct token *name, struct operand *operand)
{
    if (strncmp(name->text, "CONFIG_", strlen("CONFIG_")) == 0) {
        struct fact option = {name->text, OPERAND_SETTING, .kernel_name = name->text, .cut_at = ""};
        return read_fact(reader, &option, operand);
    }
    if (strcmp(name->text, "guru_mode") == 0) {
        *operand = (struct operand){OPERAND_NUMBER, .number = reader->context->is_guru};
        return true;
    }
    if (strcmp(name->text, "systemtap_v") == 0) {
        *operand = (struct operand){OPERAND_VERSION, .text = reader->context->systemtap_version ?: ""};
        return true;
    }
    struct speller speller = speller_start(name->text);
    speller_consider(&speller, "systemtap_v");
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if (strcmp(facts[i].name, name->text) == 0)
            return read_fact(reader, &facts[i], operand);
        speller_consider(&speller, facts[i].name);
    }
    diag_error(reader->context->diags, name->span, D_CONDITIONAL, "a condition cannot test '%s'", name->text);
    diag_fix(reader->context->diags, "it can test kernel_v, kernel_vr, arch, CONFIG_*, numbers and strings");
    diag_suggest(reader->context->diags, speller.best);
    return false;
}

static bool read_operand(struct reader *reader, struct operand *operand)
{
    if (token_accept(&reader->rest, T_NAME))
        return read_name(reader, reader->rest.at - 1, operand);
    if (token_accept(&reader->rest, T_STRING)) {
        *operand = (struct operand){.kind = OPERAND_STRING, .text = reader->rest.at[-1].text};
        return true;
    }
    bool negative = token_accept(&reader->rest, '-');
    *operand = (struct operand){.kind = OPERAND_NUMBER};
    if (!token_accept(&reader->rest, T_NUMBER) || !number_parse(reader->rest.at[-1].text, &operand->number))
        return malformed(reader, "a name, a number or a string");
    if (negative)
        operand->number = (int64_t)(0 - (uint64_t)operand->number);
    return true;
}

/* An option that is not set counts as 0 beside a number. */
static bool make_number(struct operand *operand)
{
    return operand->kind == OPERAND_NUMBER ||
           (operand->kind == OPERAND_SETTING &&
            (!*operand->text || number_parse(operand->text, &operand->number)));
}

static int order_of_texts(const struct operand *left, enum operator_kind op, const struct operand *right)
{
    const bool tests_equality = op == OP_EQUAL || op == OP_NOT_EQUAL;
    if (tests_equality && left->kind != OPERAND_STRING)
        return fnmatch(right->text, left->text, FNM_NOESCAPE);
    if (tests_equality && right->kind != OPERAND_STRING)
        return fnmatch(left->text, right->text, FNM_NOESCAPE);
    const bool has_version = left->kind == OPERAND_VERSION || right->kind == OPERAND_VERSION;
    return (has_version ? strverscmp : strcmp)(left->text, right->text);
}

static bool satisfies(int order, enum operator_kind op)
{
    if (order < 0)
        return op == OP_LESS || op == OP_LESS_EQUAL || op == OP_NOT_EQUAL;
    if (order > 0)
        return op == OP_GREATER || op == OP_GREATER_EQUAL || op == OP_NOT_EQUAL;
    return op == OP_EQUAL || op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL;
}

static bool read_comparison(struct reader *reader, bool *holds)
{
    struct operand left, right;
    if (!read_operand(reader, &left))
        return false;
    const struct token *comparison = reader->rest.at;
    if (!token_accept(&reader->rest, T_COMPARE))
        return malformed(reader, "a comparison");
    if (!read_operand(reader, &right))
        return false;

    if (left.kind != OPERAND_NUMBER && right.kind != OPERAND_NUMBER) {
        *holds = satisfies(order_of_texts(&left, comparison->op, &right), comparison->op);
        return true;
    }
    if (!make_number(&left) || !make_number(&right)) {
        diag_error(reader->context->diags, comparison->span, D_CONDITIONAL,
                   "this condition compares a number with a string");
        return false;
    }
    *holds = satisfies(ORDER(left.number, right.number), comparison->op);
    return true;
}

bool condition_evaluate(struct syntax_context *context, struct span where, const token_vec *tokens,
                        bool *holds)
{
    struct reader reader = {
        context, where, {tokens->items, tokens->count ? tokens->items + tokens->count : NULL}};
    *holds = false;
    do {
        bool all = true;
        do {
            bool one;
            if (!read_comparison(&reader, &one))
                return false;
            all &= one;
        } while (token_accept(&reader.rest, T_AND));
        *holds |= all;
    } while (token_accept(&reader.rest, T_OR));
    return reader.rest.at == reader.rest.end || malformed(&reader, "&&, || or %?");
}
