// SPDX-License-Identifier: GPL-2.0-only
/* Calibrates each mechanism's traps, by probing functions whose own cost is known. Context: process. */
#pragma once

#include "providers/function/kprobe.h"

#define PT_CALIBRATION_PROBES (PT_MECHANISM_COUNT + 1)

/*
 * Calibrates those of the mechanisms that are new. It registers some of the PT_CALIBRATION_PROBES at
 * `probes`, and leaves them for the caller to remove with its own, which saves a grace period.
 */
int pt_traps_calibrate(u32 mechanisms, struct pt_probe *probes);
/* Once one of our probes has been wrapped by the kernel, as when another is at its address. */
void pt_traps_calibrate_sharing(struct kprobe *kprobe);
