// SPDX-License-Identifier: GPL-2.0-only
#include "counters.h"

#include <stddef.h>

#define COUNTER_MASK ((UINT64_C(1) << COUNTER_BITS) - 1)

#define INTEL_COUNTER 0xc1U
#define INTEL_SELECTOR 0x186U
#define INTEL_FIXED_COUNTER 0x309U
#define INTEL_CAPABILITIES 0x345U
#define INTEL_FIXED_CONTROL 0x38dU
#define INTEL_GLOBAL_STATUS 0x38eU
#define INTEL_GLOBAL_CONTROL 0x38fU
#define INTEL_STATUS_RESET 0x390U
#define INTEL_WIDE_COUNTER 0x4c1U
#define AMD_OLD_SELECTOR 0xc0010000U
#define AMD_OLD_COUNTER 0xc0010004U
#define AMD_PAIRS 0xc0010200U /* each selector is followed by its counter */

/* The event's number, and what would make a condition of it: edge, inversion, threshold, and guests only. */
#define SELECTOR_EVENT UINT64_C(0x10fff8400ff)

enum {
    SELECTOR_USER = 1 << 16,
    SELECTOR_KERNEL = 1 << 17,
    SELECTOR_INTERRUPT = 1 << 20,
    SELECTOR_ENABLE = 1 << 22,

    FIXED_KERNEL = 1 << 0,
    FIXED_USER = 1 << 1,
    FIXED_INTERRUPT = 1 << 3,
    FIXED_CONTROL_BITS = 4,
    FIRST_FIXED_GLOBAL_BIT = 32,
    PMC_IS_FIXED = 1 << 30,

    EVENT_INSTRUCTIONS = 0xc0,
    EVENT_INTEL_CYCLES = 0x3c,
    EVENT_AMD_CYCLES = 0x76,

    CAPABILITY_WIDE_WRITES = 1 << 13,
    AMD_OLD_COUNTERS = 4,
};

void counters_reset(struct counters *counters, bool is_intel, uint64_t cycles_per_instruction)
{
    *counters = (struct counters){
        .is_intel = is_intel,
        .cycles_per_instruction = cycles_per_instruction,
        .global_control = (1U << (is_intel ? INTEL_GENERAL_COUNTERS : AMD_COUNTERS)) - 1,
    };
}

static unsigned general_count(const struct counters *counters)
{
    return counters->is_intel ? INTEL_GENERAL_COUNTERS : AMD_COUNTERS;
}

static unsigned total_count(const struct counters *counters)
{
    return counters->is_intel ? MAX_COUNTERS : AMD_COUNTERS;
}

static uint64_t global_bit(const struct counters *counters, unsigned index)
{
    unsigned general = general_count(counters);
    return UINT64_C(1) << (index < general ? index : FIRST_FIXED_GLOBAL_BIT + index - general);
}

/* For a fixed counter, the selector that would make a general one do the same. */
static uint64_t selector_of(const struct counters *counters, unsigned index)
{
    if (index < general_count(counters))
        return counters->selectors[index];
    unsigned fixed = index - general_count(counters);
    uint64_t control = counters->fixed_control >> (fixed * FIXED_CONTROL_BITS);
    return SELECTOR_ENABLE | (fixed == 0 ? EVENT_INSTRUCTIONS : EVENT_INTEL_CYCLES) |
           (control & FIXED_KERNEL ? SELECTOR_KERNEL : 0) | (control & FIXED_USER ? SELECTOR_USER : 0) |
           (control & FIXED_INTERRUPT ? SELECTOR_INTERRUPT : 0);
}

/* What one instruction in the present mode adds to a counter. */
static uint64_t step_of(const struct counters *counters, unsigned index)
{
    uint64_t selector = selector_of(counters, index);
    uint64_t needed = SELECTOR_ENABLE | (counters->in_user_mode ? SELECTOR_USER : SELECTOR_KERNEL);
    if ((selector & needed) != needed || !(counters->global_control & global_bit(counters, index)))
        return 0;
    if ((selector & SELECTOR_EVENT) == (counters->is_intel ? EVENT_INTEL_CYCLES : EVENT_AMD_CYCLES))
        return counters->cycles_per_instruction;
    return (selector & SELECTOR_EVENT) == EVENT_INSTRUCTIONS;
}

void counters_advance(struct counters *counters, uint64_t instructions)
{
    for (unsigned i = 0; i < total_count(counters); i++) {
        uint64_t sum = counters->values[i] + instructions * step_of(counters, i);
        counters->values[i] = sum & COUNTER_MASK;
        if (sum > COUNTER_MASK) {
            counters->global_status |= global_bit(counters, i);
            counters->wants_interrupt |= (selector_of(counters, i) & SELECTOR_INTERRUPT) != 0;
        }
    }
}

uint64_t counters_until_interrupt(const struct counters *counters)
{
    uint64_t soonest = counters->wants_interrupt ? 0 : UINT64_MAX;
    for (unsigned i = 0; i < total_count(counters); i++) {
        uint64_t step = step_of(counters, i);
        if (!step || !(selector_of(counters, i) & SELECTOR_INTERRUPT))
            continue;
        uint64_t left = (COUNTER_MASK - counters->values[i]) / step + 1;
        soonest = left < soonest ? left : soonest;
    }
    return soonest;
}

static bool is_among(uint32_t number, uint32_t first, uint32_t count)
{
    return number - first < count;
}

static uint64_t *counter_at(struct counters *counters, uint32_t msr)
{
    if (!counters->is_intel) {
        if (is_among(msr, AMD_OLD_COUNTER, AMD_OLD_COUNTERS))
            return &counters->values[msr - AMD_OLD_COUNTER];
        if (is_among(msr, AMD_PAIRS, 2 * AMD_COUNTERS) && msr % 2 == 1)
            return &counters->values[(msr - AMD_PAIRS) / 2];
        return NULL;
    }
    if (is_among(msr, INTEL_COUNTER, INTEL_GENERAL_COUNTERS))
        return &counters->values[msr - INTEL_COUNTER];
    if (is_among(msr, INTEL_WIDE_COUNTER, INTEL_GENERAL_COUNTERS))
        return &counters->values[msr - INTEL_WIDE_COUNTER];
    if (is_among(msr, INTEL_FIXED_COUNTER, INTEL_FIXED_COUNTERS))
        return &counters->values[INTEL_GENERAL_COUNTERS + msr - INTEL_FIXED_COUNTER];
    return NULL;
}

static uint64_t *control_at(struct counters *counters, uint32_t msr)
{
    if (!counters->is_intel) {
        if (is_among(msr, AMD_OLD_SELECTOR, AMD_OLD_COUNTERS))
            return &counters->selectors[msr - AMD_OLD_SELECTOR];
        if (is_among(msr, AMD_PAIRS, 2 * AMD_COUNTERS) && msr % 2 == 0)
            return &counters->selectors[(msr - AMD_PAIRS) / 2];
        return NULL;
    }
    if (is_among(msr, INTEL_SELECTOR, INTEL_GENERAL_COUNTERS))
        return &counters->selectors[msr - INTEL_SELECTOR];
    if (msr == INTEL_FIXED_CONTROL)
        return &counters->fixed_control;
    return msr == INTEL_GLOBAL_CONTROL ? &counters->global_control : NULL;
}

bool counters_read_msr(struct counters *counters, uint32_t msr, uint64_t *value)
{
    const uint64_t *counter = counter_at(counters, msr), *control = control_at(counters, msr);
    if (counter || control)
        *value = counter ? *counter : *control;
    else if (counters->is_intel && msr == INTEL_GLOBAL_STATUS)
        *value = counters->global_status;
    else if (counters->is_intel && msr == INTEL_CAPABILITIES)
        *value = CAPABILITY_WIDE_WRITES;
    else
        return false;
    return true;
}

bool counters_write_msr(struct counters *counters, uint32_t msr, uint64_t value)
{
    uint64_t *counter = counter_at(counters, msr), *control = control_at(counters, msr);
    /* Through its first address, an Intel counter takes 32 bits and their sign. */
    if (is_among(msr, INTEL_COUNTER, INTEL_GENERAL_COUNTERS))
        value = (uint64_t)(int64_t)(int32_t)value;
    if (counter)
        *counter = value & COUNTER_MASK;
    else if (control)
        *control = value;
    else if (counters->is_intel && msr == INTEL_STATUS_RESET)
        counters->global_status &= ~value;
    else
        return false;
    return true;
}

bool counters_read_pmc(const struct counters *counters, uint32_t number, uint64_t *value)
{
    if (number < general_count(counters))
        *value = counters->values[number];
    else if (counters->is_intel && is_among(number, PMC_IS_FIXED, INTEL_FIXED_COUNTERS))
        *value = counters->values[INTEL_GENERAL_COUNTERS + number - PMC_IS_FIXED];
    else
        return false;
    return true;
}
