// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "results/profile.h"

/* Multiplies every figure of one event. Whole numbers become the nearest whole number. */
void profile_scale(struct profile *profile, size_t event, double scale);
