/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Calibrating a uprobe takes a program, and pmtap-run is that program. It gives the module these addresses in
 * one function of its own, in the order in which they run. If the module answers 1, it has probed them, and
 * pmtap-run calls the function PT_SPECIMEN_RUNS times, and then PT_SPECIMEN_WAITS times more.
 */
#pragma once

#include "abi/user_instructions.h"

#define PT_SPECIMEN_RUNS 48
#define PT_SPECIMEN_WAITS 16 /* the module sleeps in one trap of each of these */
#define PT_SPECIMEN_TURNS 1024

enum pt_user_specimen {
    PT_SPECIMEN_ENTRY,
    /* These two start with a stepped instruction. The second takes PT_SPECIMEN_TURNS more turns, of two. */
    PT_SPECIMEN_SHORT_LOOP,
    PT_SPECIMEN_LONG_LOOP,
    /* One of each kind, and one more instruction after each. */
    PT_SPECIMEN_KINDS,
    PT_SPECIMEN_LAST = PT_SPECIMEN_KINDS + PT_INSTRUCTION_KINDS,
    PT_SPECIMEN_EXIT,
    PT_USER_SPECIMENS,
};

struct pt_user_specimens {
    pt_u64 addresses[PT_USER_SPECIMENS];
};
