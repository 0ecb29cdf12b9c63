// SPDX-License-Identifier: GPL-2.0-only
/* Macros, conditionals and script arguments, all on tokens. */
#pragma once

#include "syntax/syntax.h"
#include "syntax/token.h"

/* Appends what the parser should see to a vector on the heap, and the file's own macros to `macros`. */
bool preprocess(struct syntax_context *context, const struct source *source, struct table *macros,
                token_vec *out);

/* Evaluates what stands between "%(" and "%?". `where` is the "%(". */
bool condition_evaluate(struct syntax_context *context, struct span where, const token_vec *tokens,
                        bool *holds);
