// SPDX-License-Identifier: GPL-2.0-only
#include "base/file.h"
#include "selftest/judges.h"
#include "selftest/module/lengths.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_SAMPLES = 100,
    DEVIATIONS = 5, /* that chance may move a share by */
    /* In percent: a sample that is not precise may land in the next function. */
    MOST_STRAYS = 2,
};

static bool is_named(const char *name, const char *wanted)
{
    return name && strcmp(name, wanted) == 0;
}

static const char *how_sampled(struct verdict *verdict, const struct samples *samples)
{
    return samples->precise
               ? arena_printf(verdict->arena, "%s:%.*s", samples->event, (int)samples->precise, "ppp")
               : samples->event;
}

static void judge_enough(struct verdict *verdict, const struct samples *samples, const char *what,
                         double count)
{
    verdict_add(verdict, (struct comparison){what, "samples", how_sampled(verdict, samples), LEAST_SAMPLES,
                                             count, 0, INFINITY});
}

static void judge_all(struct verdict *verdict, const struct samples *samples, const char *what, double part,
                      double whole)
{
    verdict_add(verdict, (struct comparison){what, "%", how_sampled(verdict, samples), 100,
                                             100 * part / whole, MOST_STRAYS, 0});
}

static double samples_in(const struct samples *samples, const char *name)
{
    double count = 0;
    VEC_EACH(function, &samples->functions)
        count += is_named(function->name, name) ? (double)function->samples : 0;
    return count;
}

void judge_samples(struct verdict *verdict, const struct samples *samples)
{
    const double hot = samples_in(samples, "selftest_hot"), both = hot + samples_in(samples, "selftest_warm");
    const double doubt = MOST_STRAYS + DEVIATIONS * sqrt(HOT_PERCENT * (100 - HOT_PERCENT) / fmax(both, 1));
    judge_enough(verdict, samples, "two loops", both);
    verdict_add(verdict, (struct comparison){"the longer loop", "%", how_sampled(verdict, samples),
                                             HOT_PERCENT, 100 * hot / both, doubt, doubt});

    double with_caller = 0;
    VEC_EACH(stack, &samples->stacks) {
        const char *const *end = stack->frames.items + stack->frames.count;
        if (stack->frames.count >= 2 && has_suffix(end[-1], "selftest_hot") &&
            has_suffix(end[-2], "selftest_spread"))
            with_caller += (double)stack->samples;
    }
    judge_all(verdict, samples, "its caller in the stack", with_caller, hot);
    if (!samples->precise)
        verdict_remark(verdict, "Not tried: precise samples, since the PMU gives none for this event.");
}

/* A loop has thousands of turns for each return. */
void judge_branches(struct verdict *verdict, const struct samples *samples)
{
    double taken = 0, backwards = 0;
    VEC_EACH(branch, &samples->branches) {
        if (!is_named(branch->from.function, "selftest_hot"))
            continue;
        taken += (double)branch->taken;
        if (is_named(branch->to.function, "selftest_hot") && branch->to.offset < branch->from.offset)
            backwards += (double)branch->taken;
    }
    judge_enough(verdict, samples, "a loop's branches", taken);
    judge_all(verdict, samples, "those that go back", backwards, taken);
}

void judge_loads(struct verdict *verdict, const struct samples *samples)
{
    double loads = 0, timed = 0, named = 0;
    VEC_EACH(load, &samples->loads) {
        if (!is_named(load->place.function, "selftest_loader"))
            continue;
        loads += (double)load->samples;
        timed += (double)load->timed;
        named += load->symbol && strstr(load->symbol, "selftest_data") ? (double)load->samples : 0;
    }
    judge_enough(verdict, samples, "loads of an array", loads);
    judge_all(verdict, samples, "those that name it", named, loads);
    verdict_add(verdict, (struct comparison){"those with a latency", "samples", how_sampled(verdict, samples),
                                             1, timed, 0, INFINITY});
}
