// SPDX-License-Identifier: GPL-2.0-only
/* Each compares the result of one round of module/rounds.c with what the round did. */
#pragma once

#include "results/format.h"
#include "selftest/verdict.h"

/* Of all the functions but the unprobed twins, in the round "calls". */
void judge_calls(struct verdict *verdict, const struct profile *profile);
/* Of offcpu-ns, in the round "sleeps". */
void judge_sleeps(struct verdict *verdict, const struct profile *profile);

/* With stacks, and with branches, in the round "samples". */
void judge_samples(struct verdict *verdict, const struct samples *samples);
void judge_branches(struct verdict *verdict, const struct samples *samples);
/* In the round "loads". */
void judge_loads(struct verdict *verdict, const struct samples *samples);
