// SPDX-License-Identifier: GPL-2.0-only
/*
 * The profile that measure() feeds. The kernel only ever holds what is new: each CPU's profile is sent and
 * cleared, and pmtap-run adds them up. So no call can fall between a measure_print() and its measure_reset().
 */
#pragma once

#include "kernel/cpu.h"

/* Context: process. */
int pt_profile_create(void);
/* Through the process worker. */
void pt_profile_send(void);

/* Context: any, with the CPU claimed. A call that cannot be opened, or has a null cost, counts as missed. */
bool pt_profile_open(struct pt_cpu *cpu, struct pt_call *call, u32 row);
void pt_profile_close(struct pt_cpu *cpu, const struct pt_call *call, const struct pt_cost *cost);
