// SPDX-License-Identifier: GPL-2.0-only
/* Tokens, as the lexer makes them and the preprocessor passes them on. */
#pragma once

#include "diag/diag.h"
#include "syntax/tree.h"

struct token {
    short kind; /* a character, or a T_ constant of the grammar */
    bool follows_space;
    enum operator_kind op : 8;
    enum diag_tag fault : 8; /* of a T_INVALID, which is an error only if the preprocessor keeps it */
    struct span span;
    const char *text; /* a word, a string's value, a number's digits, or what is wrong with a T_INVALID */
};

typedef VEC(struct token) token_vec;

/* Appends the source's tokens to a vector on the heap. Their texts go to the arena. */
void lex_source(struct arena *arena, const struct source *source, token_vec *tokens);

/* Decodes what is between the quotes of a string literal. */
const char *literal_string(struct arena *arena, const char *text, size_t length);
