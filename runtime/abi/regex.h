// SPDX-License-Identifier: GPL-2.0-only
/*
 * Regular expressions, as tables that the translator compiles. Every alternative is followed at once, so a
 * match takes time in proportion to the length of the text times the size of the table.
 */
#pragma once

#include "abi/context.h"

#define PT_REGEX_MAX_STEPS 1024
#define PT_REGEX_MAX_GROUPS 32 /* the whole match is the first */

enum pt_regex_action {
    PT_REGEX_BYTE,   /* takes the byte `operand` */
    PT_REGEX_SET,    /* takes a byte that is in set number `operand` */
    PT_REGEX_START,  /* ^ */
    PT_REGEX_END,    /* $ */
    PT_REGEX_SAVE,   /* notes the position as bound number `operand` */
    PT_REGEX_JUMP,   /* goes to step `operand` */
    PT_REGEX_PREFER, /* goes to step `operand`, and as a second choice to the next step */
    PT_REGEX_ALLOW,  /* goes to the next step, and as a second choice to step `operand` */
    PT_REGEX_ACCEPT,
};

struct pt_regex_step {
    pt_u16 action, operand;
};

struct pt_byte_set {
    pt_u64 bits[4];
};

struct pt_regex {
    const struct pt_regex_step *steps;
    const struct pt_byte_set *sets;
    pt_u32 step_count, group_count;
};

/* The latest match, at the start of c->scratch. Its text follows, and then the matcher's working space. */
struct pt_match {
    pt_u64 group_count;                     /* 0 after a failure */
    pt_u16 bounds[2 * PT_REGEX_MAX_GROUPS]; /* positions plus 1, or 0 for a group that took no part */
    char text[];
};

/* For each step the matcher keeps a mark, two threads with their bounds, and two pending pairs. */
#define PT_REGEX_SCRATCH_SIZE(string_size, step_count, group_count) \
    (sizeof(struct pt_match) + (string_size) +                      \
     sizeof(pt_u16) * (1 + 2 * (1 + 2 * (group_count)) + 4) * ((step_count) + 1))

/* Called first by a handler that reads a match, so that it never sees another handler's. */
static inline void pt_match_forget(struct pt_context *c)
{
    ((struct pt_match *)c->scratch)->group_count = 0;
}

/* Finds the leftmost match, and of those the longest. `text` is shorter than c->string_size. */
pt_s64 pt_regex_match(struct pt_context *c, const struct pt_regex *regex, const char *text);
void pt_matched(struct pt_context *c, pt_u32 where, char *out, pt_s64 group);
pt_s64 pt_ngroups(struct pt_context *c, pt_u32 where);
