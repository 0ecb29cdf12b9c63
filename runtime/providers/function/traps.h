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

/* For the wrapper's calibration, which comes after the kprobes'. */

/* The site that every specimen stands for. It wants each return. */
extern struct pt_live_site pt_specimen_live;
/* The mechanism's entry, and a kretprobe's return if that is not known yet. */
bool pt_traps_measure_pair(struct pt_cpu *cpu, enum pt_mechanism mechanism, enum pt_irq_state state,
                           struct pt_calibration_report *reports);
/* From one of the entries, the one with or without a landing pad. That runs before the trap, but is the
 * call's. */
void pt_traps_derive_other_entry(const struct pt_traps *traps, struct pt_trap entries[2][PT_IRQ_STATES],
                                 const struct pt_trap *entry);
