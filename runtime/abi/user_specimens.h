/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Calibrating a uprobe takes a program, and pmtap-run is that program. It gives the module the addresses of
 * its specimens. If the module answers 1, it has probed them, and pmtap-run calls `outermost` and then the
 * first of with_return, PT_SPECIMEN_RUNS times.
 *
 * `outermost` calls `outer`, with its second instruction. `outer` makes these calls, with so many
 * instructions from the hit before each:
 *
 *     3  loop(1)                     2n + 2 instructions
 *     2  loop(1 + PT_SPECIMEN_TURNS)
 *     1  each of with_return         3 instructions, of which the first is of that kind
 *     1  the first of entry_only     the same, but only their entries are probed
 *     4  each other of them
 *     4  the first of with_return
 *
 * On arm64 each stepped instruction differs from the one before, but for the second loop's, those of
 * PT_IS_STEPPED_AGAIN, and that of pmtap-run's own call of with_return.
 */
#pragma once

#include "abi/tables.h"

#define PT_SPECIMEN_RUNS 48
#define PT_SPECIMEN_TURNS 1024

struct pt_user_specimens {
    pt_u64 outermost, outer, loop;
    pt_u64 with_return[PT_INSTRUCTION_KINDS], entry_only[PT_INSTRUCTION_KINDS];
};
