// SPDX-License-Identifier: GPL-2.0-only
/*
 * lockdep goes over the locks that a task holds whenever interrupts come back on, and at each of RCU's
 * checks. So on a kernel that has it, traps and residues grow with the number of those locks. The first lock
 * adds more than each later one, so all is calibrated with none, one and two, and a hit works out its own
 * figure.
 */
#pragma once

#include "kernel/calibrate.h"

#ifdef CONFIG_LOCKDEP

/* Runs the calibrator with one lock and with two. False if it fails with either. */
bool pt_calibrate_with_locks(struct pt_cpu *cpu, pt_calibrator *calibrator, const void *data);

const struct pt_trap *pt_trap_for_held_locks(struct pt_cpu *cpu, const struct pt_trap *trap);
/* The result lasts until the next call on this CPU. */
const struct pt_residue *pt_residue_for_held_locks(struct pt_cpu *cpu, const struct pt_residue *residue);

#else

#define pt_calibrate_with_locks(cpu, calibrator, data) true
#define pt_trap_for_held_locks(cpu, trap) (trap)
#define pt_residue_for_held_locks(cpu, residue) (residue)

#endif
