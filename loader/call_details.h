// SPDX-License-Identifier: GPL-2.0-only
/* Turns what the module sent of a slow call into its arguments, its result and its stack. */
#pragma once

#include "base/payload.h"
#include "base/table.h"
#include "manifest/manifest.h"
#include "results/profile.h"

/* The functions of return addresses, by the address in hexadecimal. */
struct frame_names {
    struct arena arena;
    struct table by_address;
};

/* These two return false for a damaged record. */
bool frame_names_add(struct frame_names *names, struct payload *payload);
bool call_details_are_valid(const struct manifest *manifest, struct payload details);
/* The details must be valid. */
void call_details_decode(struct arena *arena, const struct manifest *manifest,
                         const struct frame_names *names, struct payload details, struct slow_call *slow);
