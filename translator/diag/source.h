// SPDX-License-Identifier: GPL-2.0-only
/* The text of a script, and places in it. */
#pragma once

#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

struct source {
    const char *name;
    const char *text; /* without a byte order mark */
    size_t length;
    bool is_library;
    bool is_shipped; /* pmtap's own code: not of a -I folder, nor a macro that takes in a script's words */
    bool is_trusted; /* of a -I folder, whose code may do what -g allows */
    /* A command wrote it, so it is never quoted. A line may end with a comment that has the user's word for
     * it. */
    bool is_generated;
    bool is_ascii;
    VEC(uint32_t) line_starts;
};

typedef VEC(struct source *) source_vec;

/* A zeroed span is nowhere: it stands for the command line. */
struct span {
    const struct source *source;
    uint32_t offset, length;
};

/* Both count from 1. Columns count characters, so a tab is one and so is a UTF-8 sequence. */
struct position {
    unsigned line, column;
};

/* Copies the name and the text. */
struct source *source_new(struct arena *arena, const char *name, const char *text, size_t length);

/* From the start of one to the end of the other; only `first` where macros have parted them. */
struct span span_join(struct span first, struct span last);
struct position span_position(struct span span);
/* The line that the span starts on, without its line ending. */
struct span span_line(struct span span);
bool span_in_library(struct span span);
bool span_is_shipped(struct span span);
bool span_is_trusted(struct span span);

/* The length of the well-formed UTF-8 sequence at `text`, or 0. */
size_t utf8_sequence_length(const char *text, size_t available);
