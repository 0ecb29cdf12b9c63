// SPDX-License-Identifier: GPL-2.0-only
#include "selftest/judges.h"
#include "selftest/module/lengths.h"

#include <math.h>
#include <string.h>

/* In instructions. */
enum {
    /* What the compiler and the mitigations add to a function, at its entry and its return. */
    MOST_FRAME = 24,
    MOST_CALLER_FRAME = 48,
    /* The driver of the interrupt controller is no part of the calibration. */
    MOST_PER_INTERRUPT = 100,
    /* The kernel's way off the CPU and back is the call's own. */
    MOST_PER_SWITCH = 25000,
};

/* One function's figures for a call. They are NAN if no call was measured. */
struct subject {
    const char *how;
    double calls, interrupts, switches;
    double mean, self, least;
    double of_probes, of_interrupts; /* what was taken out */
};

static struct subject find_subject(const struct profile *profile, const char *name, int event)
{
    struct subject subject = {"none", .mean = NAN, .self = NAN, .least = NAN};
    VEC_EACH(row, &profile->rows) {
        if (strcmp(row->name, name) != 0 || event < 0)
            continue;
        const struct figures *figures = &row->figures[event];
        const double measured = (double)figures->measured;
        subject.how = row->attached_by ?: subject.how;
        subject.calls = (double)row->calls;
        if (!figures->measured)
            continue;
        subject.interrupts = (double)row->interrupts / measured;
        subject.switches = (double)row->switches / measured;
        subject.mean = figures->mean;
        subject.self = (double)figures->self / measured;
        subject.least = (double)figures->min;
        subject.of_probes = fmax((double)figures->raw_total - (double)figures->total, 0) / measured;
        subject.of_interrupts = (double)figures->in_interrupts / measured;
    }
    return subject;
}

static void judge_count(struct verdict *verdict, const struct profile *profile, const char *name,
                        const char *what, double calls)
{
    const struct subject subject = find_subject(profile, name, 0);
    verdict_add(verdict, (struct comparison){what, "calls", subject.how, calls, .measured = subject.calls});
}

static void judge_length(struct verdict *verdict, const struct subject *subject, const char *what,
                         double length, double most_more)
{
    const double doubt = subject->interrupts * MOST_PER_INTERRUPT;
    verdict_add(verdict, (struct comparison){what, "instructions", subject->how, length, subject->mean, doubt,
                                             doubt + subject->switches * MOST_PER_SWITCH + most_more});
}

static void judge_instructions(struct verdict *verdict, const struct profile *profile, int event)
{
    const struct subject brief = find_subject(profile, "selftest_short", event);
    const struct subject twin = find_subject(profile, "selftest_parent_twin", event);
    const struct subject interrupted = find_subject(profile, "selftest_interrupted", event);
    const struct subject sleeper = find_subject(profile, "selftest_sleeper", event);
    struct subject parent = find_subject(profile, "selftest_parent", event);

    judge_length(verdict, &brief, "short call", TURN_LENGTH * SHORT_TURNS, MOST_FRAME);
    /* These two multiply any error in a probe's correction by the number of children. */
    const double doubt = (parent.interrupts + twin.interrupts) * MOST_PER_INTERRUPT +
                         (parent.switches + twin.switches) * MOST_PER_SWITCH;
    verdict_add(verdict, (struct comparison){"probed children", "instructions", parent.how, twin.mean,
                                             parent.mean, doubt, doubt});
    parent.mean = parent.self;
    judge_length(verdict, &parent, "parent's self", CALL_LENGTH * CHILDREN, MOST_CALLER_FRAME);
    judge_length(verdict, &interrupted, "interrupted", TURN_LENGTH * LONG_TURNS, MOST_FRAME);
    judge_length(verdict, &sleeper, "sleeping", 2 * TURN_LENGTH * LONG_TURNS, MOST_FRAME);
}

/*
 * No length is known in time, so a twin gives the truth. Caches and predictors make a correction inexact: it
 * is off if the error is more than half of it.
 */
static void judge_time(struct verdict *verdict, const struct profile *profile, int event)
{
    const char *unit = profile->events.items[event];
    const struct subject parent = find_subject(profile, "selftest_parent", event);
    const struct subject interrupted = find_subject(profile, "selftest_interrupted", event);
    verdict_add(verdict, (struct comparison){"probed children", unit, parent.how,
                                             find_subject(profile, "selftest_parent_twin", event).least,
                                             parent.least, parent.of_probes / 2, parent.of_probes / 2});
    verdict_add(verdict, (struct comparison){"interrupted", unit, interrupted.how,
                                             find_subject(profile, "selftest_interrupted_twin", event).least,
                                             interrupted.least, interrupted.of_interrupts / 2,
                                             interrupted.of_interrupts / 2});
}

void judge_calls(struct verdict *verdict, const struct profile *profile)
{
    const int instructions = profile_event_index(profile, "instructions");
    judge_count(verdict, profile, "selftest_short", "short call", SHORT_CALLS);
    judge_count(verdict, profile, "selftest_child", "probed children", PARENT_CALLS * CHILDREN);
    if (instructions >= 0)
        judge_instructions(verdict, profile, instructions);
    else
        verdict_remark(verdict, "Not tried: lengths in instructions, since no PMU counts them.");
    for (int event = 0; event < (int)profile->events.count; event++)
        if (event != instructions)
            judge_time(verdict, profile, event);
}

void judge_sleeps(struct verdict *verdict, const struct profile *profile)
{
    const struct subject sleeper =
        find_subject(profile, "selftest_sleeper", profile_event_index(profile, "offcpu-ns"));
    /* The timer starts before the task has left the CPU, and the rival may hold that for longer. */
    verdict_add(verdict, (struct comparison){"sleeping", "offcpu-ns", sleeper.how, SLEEP_MS * 1e6,
                                             sleeper.least, SLEEP_MS * 1e6 / 10, INFINITY});
}
