// SPDX-License-Identifier: GPL-2.0-only
/* What the module does, and so what `pmtap selftest` must measure. */
#pragma once

#define SELFTEST_MODULE "pt_selftest"

enum {
    /* Each turn of a loop is two instructions, and each of a parent's calls is four of its own. */
    TURN_LENGTH = 2,
    CALL_LENGTH = 4,

    SHORT_TURNS = 10,
    SHORT_CALLS = 200,
    CHILDREN = 100,
    PARENT_CALLS = 20,
    LONG_TURNS = 1000000,
    LONG_CALLS = 10,
    SLEEP_MS = 20,

    /* While it is sampled, it spends this share of its turns in selftest_hot, and the rest in selftest_warm.
     */
    HOT_PERCENT = 75,
    SAMPLED_MS = 250,
};
