// SPDX-License-Identifier: GPL-2.0-only
/* Tells a change in a row's cost from chance. */
#include "results/diff.h"

#include <math.h>

/* The chance that two runs of the same work differ in any row. */
#define FALSE_ALARMS 0.01

enum {
    FEW_CALLS = 5, /* with fewer, finding no change says little */
    /* Too few calls to show their variation are still no excuse for a cost of this many times the other. */
    GROSS_FACTOR = 4,
    GROSS_FACTOR_OF_ONE_CALL = 8,
};

bool diff_is_significant(const struct diff *diff, double errors)
{
    return erfc(errors / M_SQRT2) * fmax((double)diff->rows_in_common, 1) < FALSE_ALARMS;
}

static double variance_of_mean(const struct figures *figures)
{
    return figures->stddev * figures->stddev / (double)figures->measured;
}

/* Welch's t, as the normal deviate of the same chance, by Wallace's approximation. */
static double mean_errors(const struct figures *low, const struct figures *high)
{
    if (low->measured < 2 || high->measured < 2)
        return 0;
    const double a = variance_of_mean(low), b = variance_of_mean(high);
    if (a + b == 0)
        return INFINITY;
    const double t = (high->mean - low->mean) / sqrt(a + b);
    const double freedom =
        (a + b) * (a + b) / (a * a / (double)(low->measured - 1) + b * b / (double)(high->measured - 1));
    return sqrt(freedom * log1p(t * t / freedom)) * (8 * freedom + 1) / (8 * freedom + 3);
}

/* The pairs of calls in which that of `high` costs more. Buckets that touch may differ by only 1. */
static double pairs_above(const struct figures *low, const struct figures *high)
{
    double pairs = 0, below = 0;
    size_t next = 0;
    VEC_EACH(bucket, &high->histogram) {
        while (next < low->histogram.count && low->histogram.items[next].high + 1 < bucket->low)
            below += (double)low->histogram.items[next++].count;
        pairs += below * (double)bucket->count;
    }
    return pairs;
}

/* Mann and Whitney's test. It sees a rise of every call where a mix of short and long ones hides the mean's.
 */
static double rank_errors(const struct figures *low, const struct figures *high)
{
    const double n = (double)low->measured, m = (double)high->measured;
    return (pairs_above(low, high) - pairs_above(high, low)) / sqrt(n * m * (n + m + 1) / 3);
}

/* One call may have had to refill a cache. */
static double mean_without_dearest(const struct figures *figures)
{
    const double calls = (double)figures->measured;
    return calls < 2 ? figures->mean : (figures->mean * calls - (double)figures->max) / (calls - 1);
}

static bool is_gross(const struct figures *low, const struct figures *high)
{
    const double factor = low->measured < 2 || high->measured < 2 ? GROSS_FACTOR_OF_ONE_CALL : GROSS_FACTOR;
    return low->mean > 0 && high->mean >= factor * low->mean && mean_without_dearest(high) > 0 &&
           mean_without_dearest(high) >= factor * mean_without_dearest(low);
}

/* Whether the row of that side costs more than the other. */
static bool is_above(const struct diff *diff, const struct profile_row *const rows[2], size_t side,
                     size_t event)
{
    const struct figures *low = diff_figures(diff, !side, rows[!side], event),
                         *high = diff_figures(diff, side, rows[side], event);
    /* The variance of a count of samples is known, and not estimated. */
    if (diff->is_of_samples)
        return diff_is_significant(diff, (high->mean - low->mean) /
                                             sqrt(variance_of_mean(low) + variance_of_mean(high)));
    if (diff_is_significant(diff, mean_errors(low, high)) ||
        diff_is_significant(diff, rank_errors(low, high)))
        return true;
    /* A timer may find work in one run and none in the next. That is another way through the same code. */
    return is_gross(low, high) && diff_cost_of_other_callees(diff, rows, side, event) <
                                      (high->mean - low->mean) * (double)high->measured / 2;
}

enum verdict diff_judge(const struct diff *diff, const struct profile_row *const rows[2], size_t event)
{
    const struct figures *before = diff_figures(diff, 0, rows[0], event),
                         *after = diff_figures(diff, 1, rows[1], event);
    const double rise = after->mean - before->mean;
    if (rise == 0)
        return VERDICT_SAME;
    if (fabs(rise) <= fmax((double)before->noise, (double)after->noise))
        return VERDICT_NOISE;
    if (is_above(diff, rows, rise > 0, event))
        return rise > 0 ? VERDICT_UP : VERDICT_DOWN;
    return before->measured < FEW_CALLS || after->measured < FEW_CALLS ? VERDICT_UNSURE : VERDICT_NOISE;
}
