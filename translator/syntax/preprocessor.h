// SPDX-License-Identifier: GPL-2.0-only
/* Macros, conditionals and script arguments, all on tokens. */
#pragma once

#include "syntax/syntax.h"
#include "syntax/token.h"

/* The tokens that are still to be read. */
struct token_range {
    const struct token *at, *end;
};

static inline bool token_accept(struct token_range *range, int kind)
{
    if (range->at == range->end || range->at->kind != kind)
        return false;
    range->at++;
    return true;
}

/* Appends what the parser should see to a vector on the heap, and the file's own macros to `macros`. */
bool preprocess(struct syntax_context *context, const struct source *source, struct table *macros,
                token_vec *out);

/* Evaluates what stands between "%(" and "%?". `where` is the "%(". */
bool condition_evaluate(struct syntax_context *context, struct span where, const token_vec *tokens,
                        bool *holds);
