// SPDX-License-Identifier: GPL-2.0-only
/* From the text of a script to its tree. */
#pragma once

#include "diag/diag.h"
#include "syntax/tree.h"

/* What all the files of one translation share. */
struct syntax_context {
    struct arena *arena;
    struct diagnostics *diags;
    string_vec arguments; /* $1, $2, ... */
    /*
     * The value of "kernel_vr", "arch" or a "CONFIG_" option ("" when it is not set), for conditionals.
     * NULL when there is no kernel to ask, which fails the parse; the callee is left to say why.
     */
    const char *(*kernel_fact)(void *data, const char *name);
    void *kernel_fact_data;
    struct table library_macros;
    bool is_guru;                  /* -g */
    const char *systemtap_version; /* --compatible */
};

/* NULL after an error. */
struct script *parse_script(struct syntax_context *context, const struct source *source);
/* Reads a .stpm file, whose macros every later file can use. */
bool parse_macro_library(struct syntax_context *context, const struct source *source);
/* Reads the probe points of -l and -L as a script of one empty probe. */
struct script *parse_points(struct syntax_context *context, const struct source *source);
