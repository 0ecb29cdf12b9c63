// SPDX-License-Identifier: GPL-2.0-only
/* One pinned counter for each event and CPU, and the clocks. */
#pragma once

#include "kernel/cpu.h"

/* Context: process. A counter that cannot be had is named in pt_config's answer. */
int pt_counters_create(void);
void pt_counters_destroy(void);
/* Takes the machine's running counts, which @total then gives. */
void pt_counters_take_totals(void);
void pt_counters_report(struct pt_status *status);

/* Reads those that follow calls, always in the same number of steps. Context: any, with the CPU claimed. */
void pt_counters_read(struct pt_cpu *cpu, struct pt_reading *reading);

/* While this has their bits, every reading lacks them. */
extern u32 pt_distrusted_counters;
/* It had them for longer than a moment, because other tracers' probes could not all be followed. */
extern bool pt_tracers_were_lost;
