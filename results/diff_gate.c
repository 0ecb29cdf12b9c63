// SPDX-License-Identifier: GPL-2.0-only
/* Which changes fail --fail-above: a mean that is up beyond the limit and the noise, and large new costs. */
#include "results/diff.h"

#include <math.h>

/* The self costs of all rows, of which the whole is the sum. */
struct whole {
    double old, expected; /* of the rows in common: as it was, and as the new calls would have cost then */
    double sure_change, other_change; /* of those that are up, and of the rest */
    double gone, came;
    double variance; /* of those two, where they are counts of samples */
    double dearest;  /* of the new rows */
};

/* A rise of exactly the limit must pass, though neither figure is exact in binary. */
static bool is_beyond(double before, double after, long double percent)
{
    const long double rounding = 1e-13L;
    return after > before * (1 + percent / 100 + rounding);
}

static void limit_row(const struct diff *diff, struct diff_row *row, size_t event, long double percent)
{
    struct change *change = &row->changes[event];
    const struct profile_row *const rows[] = {row->rows[0] ?: row->replaces, row->rows[1]};
    const struct figures *before = diff_figures(diff, 0, rows[0], event), *after = change->figures[1];
    if (!before || !after || !is_beyond(before->mean, after->mean, percent))
        return;
    const enum verdict verdict = diff_judge(diff, rows, event);
    change->over_limit |= verdict == VERDICT_UP;
    change->may_be_over |= verdict == VERDICT_UNSURE;
}

static void add_to_whole(const struct diff *diff, const struct change *change, struct whole *whole)
{
    const struct figures *before = change->figures[0], *after = change->figures[1], *either = before ?: after;
    if (before && after) {
        const double growth = diff->is_of_samples ? 1 : (double)after->measured / (double)before->measured;
        const double expected = (double)before->self * growth;
        whole->old += (double)before->self;
        whole->expected += expected;
        *(change->verdict == VERDICT_UP ? &whole->sure_change : &whole->other_change) +=
            (double)after->self - expected;
    } else if (either && change->verdict != VERDICT_UNMEASURED) {
        const double cost = (double)either->self;
        *(before ? &whole->gone : &whole->came) += cost;
        whole->variance += cost * cost / (double)either->measured;
        whole->dearest = fmax(whole->dearest, after ? cost : 0);
    }
}

/*
 * The rise of the whole in percent, if it is new rows that take it over the limit, and otherwise 0. Cost that
 * only moved, as when a function is no longer inlined, adds nothing. Nor does a longer run of the same work.
 */
static double rise_by_new_rows(const struct diff *diff, const struct whole *whole, long double percent)
{
    const double gone = whole->gone * (whole->old > 0 ? whole->expected / whole->old : 1);
    const double before = whole->expected + gone, added = whole->came - gone;
    const double without = before + whole->sure_change + fmin(whole->other_change, 0);
    /* Where the rows in common are over by themselves, a small new one is not the cause. */
    const bool is_cause = !is_beyond(before, without, percent) || is_beyond(before, before + added, percent);
    if (added <= 0 || before <= 0 || !is_cause || !is_beyond(before, without + added, percent) ||
        (diff->is_of_samples && !diff_is_significant(diff, added / sqrt(whole->variance))))
        return 0;
    return 100 * ((without + added) / before - 1);
}

static void limit_whole(struct diff *diff, size_t event, long double percent)
{
    const double least_share = 0.1; /* of the dearest new row, for another to be named with it */
    struct whole whole = {0};
    VEC_EACH(row, &diff->rows)
        add_to_whole(diff, &row->changes[event], &whole);
    const double rise = rise_by_new_rows(diff, &whole, percent);
    VEC_EACH(row, &diff->rows) {
        struct change *change = &row->changes[event];
        if (rise > 0 && change->verdict == VERDICT_CAME && change->figures[1] && !change->over_limit &&
            (double)change->figures[1]->self >= least_share * whole.dearest) {
            change->over_limit = true;
            change->whole_percent = rise;
        }
    }
}

bool diff_apply_limit(struct diff *diff, const char *event, long double percent)
{
    const int wanted = profile_event_index(diff->profiles[1], event);
    bool compared = false;
    for (size_t i = 0; i < diff->events.count; i++) {
        if (profile_event_index(diff->profiles[1], diff->events.items[i]) != wanted)
            continue;
        VEC_EACH(row, &diff->rows) {
            limit_row(diff, row, i, percent);
            compared |= row->changes[i].figures[0] && row->changes[i].figures[1];
        }
        limit_whole(diff, i, percent);
    }
    return compared;
}
