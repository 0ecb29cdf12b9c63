// SPDX-License-Identifier: GPL-2.0-only
/* The rows of option_table.h as data. Nothing outside this folder needs it. */
#pragma once

#include "base/strbuf.h"
#include "options/options.h"
#include "options/values.h"

enum option_kind {
    OPTION_FLAG,
    OPTION_TALLY, /* how many times it was given */
    OPTION_NUMBER,
    OPTION_TEXT,
    OPTION_OPTIONAL_TEXT, /* takes a value only after "=", and is "" without one */
    OPTION_LIST,
};

struct option_row {
    enum option_kind kind;
    size_t offset; /* in struct options */
    bool needs_vm;
    const char *name, *value_name;
    unsigned takers;
    const char *help;

    const char *short_name;
    void (*write_help)(struct strbuf *out); /* appends what another table knows */
    value_check *check;
    unsigned maximum, initial; /* of a number */
    bool takes_zero;
    bool joins; /* a text that is given again is added after a comma */
};

/* Visits the rows of a scope, starting from NULL. */
const struct option_row *option_next(unsigned scope, const struct option_row *previous);
/* NULL if the scope has no such option. */
const struct option_row *option_named(unsigned scope, const char *name);
bool option_needs_value(const struct option_row *row);
