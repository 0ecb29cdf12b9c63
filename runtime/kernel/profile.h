// SPDX-License-Identifier: GPL-2.0-only
/*
 * The profile that measure() feeds. The kernel only ever holds what is new: each CPU's profile is sent and
 * cleared, and pmtap-run adds them up. So no call can fall between a measure_print() and its measure_reset().
 */
#pragma once

#include "kernel/cpu.h"

/* Context: process. */
int pt_profile_create(void);
/* The CPUs take memory for their figures as they need it, and this makes up for what they took. */
bool pt_profile_wants_memory(void);
void pt_profile_add_memory(void);
/* Through the process worker. */
void pt_profile_send(void);

/* Context: any, with the CPU claimed. A call that cannot be opened, or has a null cost, counts as missed. */
bool pt_profile_open(struct pt_cpu *cpu, struct pt_call *call, u32 row);
void pt_profile_close(struct pt_cpu *cpu, const struct pt_call *call, const struct pt_cost *cost);

/* `string` is null for a number. PT_NO_ROW when there is no room. */
u32 pt_profile_keyed_row(u32 site, s64 number, const char *string);
/* Starts a record of a call in the CPU's ring, with room for so many more bytes. False if it does not fit. */
bool pt_profile_write_call(struct pt_cpu *cpu, const struct pt_call *call, const struct pt_cost *cost,
                           enum pt_record_kind kind, u32 more);

/* Adds to a row's `opened`, `missed` or `unselected`. */
#define PT_PROFILE_COUNT(cpu, row, field, change) \
    pt_profile_add(cpu, row, offsetof(struct pt_row_report, field), change)
void pt_profile_add(struct pt_cpu *cpu, u32 row, size_t field, s64 change);
/* A lone call is counted as opened only when it ceases to be lone. */
void pt_profile_count_lone(struct pt_cpu *cpu);
