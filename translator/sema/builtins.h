// SPDX-License-Identifier: GPL-2.0-only
/*
 * The functions and @operators that the translator knows itself. A name that starts with "__" is for the
 * library, which gives it its public name and its documentation.
 */
#pragma once

#include "base/spelling.h"
#include "syntax/tree.h"

enum builtin_form {
    FORM_PLAIN,      /* evaluates its arguments and runs `code` */
    FORM_PRINT,      /* `detail` holds enum print_style */
    FORM_EXTRACT,    /* of a statistic; `detail` is the enum pt_extractor */
    FORM_HISTOGRAM,  /* `detail` is the enum pt_histogram_kind */
    FORM_EVENT,      /* its argument names an event; `detail` is the enum manifest_event_use */
    FORM_COUNTER,    /* its argument names a perf.*.counter probe */
    FORM_MEASURE,    /* takes a key of either type, or none */
    FORM_ENTRY,      /* its argument is evaluated when the function is entered */
    FORM_DEFINED,    /* becomes a constant when a handler is specialised */
    FORM_PROBEWRITE, /* likewise */
    FORM_TYPED,      /* becomes plain code then; see lowering.h */
    FORM_SYMBOL,     /* `code` points at a PT_TEXT that holds a symbol's name, and outlasts the handler */
    FORM_OR_ELSE,    /* its first argument or, if that fails, its second */
};

enum print_style {
    PRINT_FORMATTED = 1,
    PRINT_DELIMITED = 2,
    PRINT_LINE = 4,
};

/* What a handler, or the script, needs from the runtime because it makes the call. */
enum effect {
    EFFECT_WAITS = 1 << 0,
    EFFECT_MEASURES = 1 << 1,
    EFFECT_MEASURES_BY_KEY = 1 << 2,
    EFFECT_USES_COST = 1 << 3,
    EFFECT_INTERVALS = 1 << 4,
    EFFECT_TARGET_SET = 1 << 5,
    EFFECT_POINT_NAMES = 1 << 6,
    EFFECT_READS_MATCH = 1 << 7,
    EFFECT_MACHINE_WIDE = 1 << 8,     /* may read an event that is counted once for a package */
    EFFECT_ANALYSIS_RECORDS = 1 << 9, /* sends those of abi/analysis.h */
    EFFECT_REGISTERS = 1 << 10,
    EFFECT_OPENS_GRAPH = 1 << 11,
    EFFECT_READS_PROGRAMS = 1 << 12, /* the tables of abi/programs.h; the next two say which others */
    EFFECT_UNWINDS_PROGRAMS = 1 << 13,
    EFFECT_READS_LINES = 1 << 14,
    EFFECT_READS_KERNEL_LINES = 1 << 15,
    EFFECT_STANDS_IN = 1 << 16,     /* for other tasks: see abi/stand_in.h */
    EFFECT_SAMPLE_FIELDS = 1 << 17, /* times each enum pt_sample_field that it reads */
};

struct builtin {
    const char *name;
    enum value_type result;
    /* A letter for each: n is a number, s a string, ? anything. Those after | may be left out; * is more. */
    const char *parameters;
    /* C, in which $1... are the arguments, $o the room for a string result, $w the location, $e the event. */
    const char *code;
    bool can_stop; /* the handler */
    enum builtin_form form;
    unsigned detail;
    unsigned places; /* enum place; 0 for anywhere */
    unsigned effects;
    bool needs_guru;      /* it changes the kernel */
    const char *stand_in; /* in place of `code`, where the handler runs on behalf of another task */
};

const struct builtin *builtin_find(const char *name);
/* `most` is SIZE_MAX where there is no limit. */
void builtin_arity(const struct builtin *builtin, size_t *least, size_t *most);
void builtins_offer(struct speller *speller);
