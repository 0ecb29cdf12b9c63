// SPDX-License-Identifier: GPL-2.0-only
/*
 * QEMU runs a counting guest's CPUs in turns, and their counters all follow one count. A turn in which
 * another CPU wakes and goes back to sleep is taken out of the calls that it falls in. Any other leaves them
 * unmeasured.
 */
#pragma once

#include <linux/types.h>

/* Context: process. */
bool pt_cpus_take_turns(void);
int pt_turns_start(void);
void pt_turns_stop(void);
