// SPDX-License-Identifier: GPL-2.0-only
/* Runs a regular expression as a list of threads, at most one for each step, in order of preference. */
#include "abi/regex.h"

#include "abi/text.h"
#include "portable/freestanding.h"

/* A thread is its step, followed by its bounds. */
struct threads {
    pt_u16 *words;
    pt_u32 count;
};

struct matcher {
    const struct pt_regex *regex;
    const char *text;
    pt_u32 bound_count;
    pt_u16 *reached; /* for each step, 1 + the last position at which a thread came to it */
    pt_u16 *pending; /* pairs: a step to follow, or a bound and the value to give back to it */
    pt_u32 pending_count;
};

#define RESTORE_BOUND 0x8000U

static void postpone(struct matcher *matcher, pt_u32 what, pt_u16 value)
{
    matcher->pending[matcher->pending_count++] = (pt_u16)what;
    matcher->pending[matcher->pending_count++] = value;
}

static pt_u16 *thread_at(const struct matcher *matcher, const struct threads *threads, pt_u32 index)
{
    return threads->words + (pt_u64)index * (1 + matcher->bound_count);
}

static void visit(struct matcher *matcher, struct threads *threads, pt_u32 at, pt_u16 *bounds,
                  pt_u32 position)
{
    const struct pt_regex_step step = matcher->regex->steps[at];
    pt_u16 *thread;

    /* What is postponed last is followed first. */
    switch (step.action) {
    case PT_REGEX_START:
    case PT_REGEX_END:
        if (step.action == PT_REGEX_START ? position == 0 : !matcher->text[position])
            postpone(matcher, at + 1, 0);
        break;
    case PT_REGEX_SAVE:
        postpone(matcher, RESTORE_BOUND | step.operand, bounds[step.operand]);
        bounds[step.operand] = (pt_u16)(position + 1);
        postpone(matcher, at + 1, 0);
        break;
    case PT_REGEX_JUMP:
        postpone(matcher, step.operand, 0);
        break;
    case PT_REGEX_PREFER:
    case PT_REGEX_ALLOW:
        postpone(matcher, step.action == PT_REGEX_PREFER ? at + 1 : step.operand, 0);
        postpone(matcher, step.action == PT_REGEX_PREFER ? step.operand : at + 1, 0);
        break;
    default:
        thread = thread_at(matcher, threads, threads->count++);
        thread[0] = (pt_u16)at;
        memcpy(thread + 1, bounds, matcher->bound_count * sizeof(*bounds));
    }
}

/* Adds a thread for each step that can be reached from `first` without taking a byte. */
static void follow(struct matcher *matcher, struct threads *threads, pt_u32 first, pt_u16 *bounds,
                   pt_u32 position)
{
    postpone(matcher, first, 0);
    while (matcher->pending_count) {
        pt_u16 value = matcher->pending[--matcher->pending_count];
        pt_u32 what = matcher->pending[--matcher->pending_count];
        if (what & RESTORE_BOUND) {
            bounds[what & ~RESTORE_BOUND] = value;
        } else if (matcher->reached[what] != position + 1) {
            matcher->reached[what] = (pt_u16)(position + 1);
            visit(matcher, threads, what, bounds, position);
        }
    }
}

static bool takes(const struct pt_regex *regex, struct pt_regex_step step, pt_u8 byte)
{
    if (step.action == PT_REGEX_BYTE)
        return step.operand == byte;
    return regex->sets[step.operand].bits[byte / 64] >> byte % 64 & 1;
}

static void accept(const struct matcher *matcher, struct pt_match *match, const pt_u16 *bounds)
{
    /* Positions only grow, so a later match from the same start is a longer one. */
    if (match->group_count && bounds[0] > match->bounds[0])
        return;
    match->group_count = matcher->regex->group_count;
    memcpy(match->bounds, bounds, matcher->bound_count * sizeof(*bounds));
}

static void advance(struct matcher *matcher, struct pt_match *match, const struct threads *now,
                    struct threads *next, pt_u32 position)
{
    const pt_u8 byte = (pt_u8)matcher->text[position];
    next->count = 0;
    for (pt_u32 i = 0; i < now->count; i++) {
        pt_u16 *thread = thread_at(matcher, now, i);
        const struct pt_regex_step step = matcher->regex->steps[thread[0]];
        if (step.action == PT_REGEX_ACCEPT)
            accept(matcher, match, thread + 1);
        else if (byte && takes(matcher->regex, step, byte))
            follow(matcher, next, thread[0] + 1U, thread + 1, position + 1);
    }
}

pt_s64 pt_regex_match(struct pt_context *c, const struct pt_regex *regex, const char *text)
{
    struct pt_match *match = c->scratch;
    struct matcher matcher = {.regex = regex, .text = text, .bound_count = 2 * regex->group_count};
    const pt_u32 list_words = regex->step_count * (1 + matcher.bound_count);
    matcher.reached = (pt_u16 *)(match->text + c->string_size);
    struct threads now = {matcher.reached + regex->step_count, 0}, next = {now.words + list_words, 0};
    matcher.pending = next.words + list_words;

    memset(matcher.reached, 0, regex->step_count * sizeof(*matcher.reached));
    match->group_count = 0;
    memset(match->bounds, 0, sizeof(match->bounds));
    for (pt_u32 position = 0;; position++) {
        /* Until something matches, the match's bounds are the empty ones that a new thread needs. */
        if (!match->group_count)
            follow(&matcher, &now, 0, match->bounds, position);
        advance(&matcher, match, &now, &next, position);
        if (!text[position] || (match->group_count && !next.count))
            break;
        const struct threads done = now;
        now = next;
        next = done;
    }
    if (match->group_count)
        pt_substr(match->text, text, 0, match->bounds[1] - 1);
    return match->group_count != 0;
}

pt_s64 pt_ngroups(struct pt_context *c, pt_u32 where)
{
    const struct pt_match *match = c->scratch;
    if (!match->group_count)
        pt_fail(c, where, "there is no match to look at: the latest =~ in this handler must have succeeded");
    return (pt_s64)match->group_count;
}

void pt_matched(struct pt_context *c, pt_u32 where, char *out, pt_s64 group)
{
    const struct pt_match *match = c->scratch;
    *out = '\0';
    if (group >= pt_ngroups(c, where) || group < 0)
        pt_fail_number(c, where, "the regular expression has no group %d", group);
    else if (match->bounds[2 * group])
        pt_substr(out, match->text, match->bounds[2 * group] - 1,
                  match->bounds[2 * group + 1] - match->bounds[2 * group]);
}
