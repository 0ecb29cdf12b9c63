// SPDX-License-Identifier: GPL-2.0-only
/*
 * The registers of an x86 PMU that counts instructions and cycles: version 2 of Intel's architectural one, or
 * AMD's core counters. Nothing here knows of QEMU.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    COUNTER_BITS = 48,
    INTEL_GENERAL_COUNTERS = 4,
    INTEL_FIXED_COUNTERS = 3,
    AMD_COUNTERS = 6,
    MAX_COUNTERS = INTEL_GENERAL_COUNTERS + INTEL_FIXED_COUNTERS,
};

/* A snapshot holds it as bytes, so it has no pointer. */
struct counters {
    bool is_intel;
    bool in_user_mode;
    bool wants_interrupt; /* a counter has overflowed; whoever delivers the interrupt clears this */
    uint64_t cycles_per_instruction;
    uint64_t values[MAX_COUNTERS]; /* the general counters, and then the fixed ones */
    uint64_t selectors[AMD_COUNTERS];
    uint64_t fixed_control, global_control, global_status; /* Intel's */
};

void counters_reset(struct counters *counters, bool is_intel, uint64_t cycles_per_instruction);
void counters_advance(struct counters *counters, uint64_t instructions);
/* How many more instructions in the present mode cause an interrupt. UINT64_MAX if no number does. */
uint64_t counters_until_interrupt(const struct counters *counters);

/* These return false if the PMU has no such register. */
bool counters_read_msr(struct counters *counters, uint32_t msr, uint64_t *value);
bool counters_write_msr(struct counters *counters, uint32_t msr, uint64_t value);
bool counters_read_pmc(const struct counters *counters, uint32_t number, uint64_t *value);
