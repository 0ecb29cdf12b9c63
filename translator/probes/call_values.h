// SPDX-License-Identifier: GPL-2.0-only
/* The arguments and the result that --slowest shows of a function's call. */
#pragma once

#include "abi/slow_call.h"
#include "probes/probes.h"

struct described_value {
    const char *name;
    uint32_t slot; /* among the call's values */
    uint32_t size; /* in bytes */
    bool is_signed, is_pointer;
    enum pt_pointee pointee;
};

struct call_values {
    VEC(struct described_value) all; /* only those that are sure to be in one register */
    bool is_system_call;
};

struct call_values call_values_of(struct probe_resolver *resolver, const struct site *site);
