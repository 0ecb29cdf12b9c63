// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/held_locks.h"

#include "kernel/hit.h"

#include <linux/mutex.h>

#ifdef CONFIG_LOCKDEP

static DEFINE_MUTEX(first_trial_lock);
static DEFINE_MUTEX(second_trial_lock);

/* Calibrators and the hits of their trials both use cpu->traps. */
static bool calibrate_into(struct pt_traps *locked, struct pt_cpu *cpu, pt_calibrator *calibrator,
                           const void *data)
{
    static struct pt_calibration_report unreported[PT_MAX_EVENTS];
    static struct pt_traps unlocked;
    bool is_known;

    unlocked = cpu->traps;
    cpu->traps = *locked;
    is_known = calibrator(cpu, data, unreported);
    *locked = cpu->traps;
    cpu->traps = unlocked;
    return is_known;
}

bool pt_calibrate_with_locks(struct pt_cpu *cpu, pt_calibrator *calibrator, const void *data)
{
    bool is_known;

    mutex_lock(&first_trial_lock);
    is_known = calibrate_into(&cpu->locked_traps[0], cpu, calibrator, data);
    mutex_lock(&second_trial_lock);
    is_known &= calibrate_into(&cpu->locked_traps[1], cpu, calibrator, data);
    mutex_unlock(&second_trial_lock);
    mutex_unlock(&first_trial_lock);
    return is_known;
}

/* A trial has the traps for its locks already. */
static bool depends_on_locks(const struct pt_cpu *cpu, const void *member)
{
    return current->lockdep_depth && !cpu->trial_log &&
           (unsigned long)member - (unsigned long)&cpu->traps < sizeof(cpu->traps);
}

/* What was calibrated with so many locks, for a member of cpu->traps. */
static const void *with_locks(const struct pt_cpu *cpu, const void *member, u32 locks)
{
    return (const void *)&cpu->locked_traps[locks - 1] + (member - (const void *)&cpu->traps);
}

static s64 added_by_locks(const struct pt_cpu *cpu, const s64 *figure)
{
    const s64 *one = with_locks(cpu, figure, 1), *two = with_locks(cpu, figure, 2);

    return *one - *figure + (*two - *one) * (current->lockdep_depth - 1);
}

static bool is_known_with_locks(const struct pt_cpu *cpu, const bool *is_known)
{
    return *(const bool *)with_locks(cpu, is_known, 1) && *(const bool *)with_locks(cpu, is_known, 2);
}

const struct pt_trap *pt_trap_for_held_locks(struct pt_cpu *cpu, const struct pt_trap *trap)
{
    const struct pt_trap_sum *earlier = pt_trap_sum_of(cpu, trap);
    const struct pt_trap *base = earlier ? earlier->base : trap;
    struct pt_trap_sum *sum;

    if (!depends_on_locks(cpu, base))
        return trap;
    sum = pt_trap_sum_start(cpu, (struct pt_trap *)trap);
    sum->trap.is_known &= is_known_with_locks(cpu, &base->is_known);
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        sum->trap.columns[i].before += added_by_locks(cpu, &base->columns[i].before);
        sum->trap.columns[i].after += added_by_locks(cpu, &base->columns[i].after);
    }
    return &sum->trap;
}

const struct pt_residue *pt_residue_for_held_locks(struct pt_cpu *cpu, const struct pt_residue *residue)
{
    if (!depends_on_locks(cpu, residue))
        return residue;
    cpu->locked_residue.is_known = residue->is_known && is_known_with_locks(cpu, &residue->is_known);
    for (u32 i = 0; i < pt_config.call_counters; i++)
        cpu->locked_residue.values[i] = residue->values[i] + added_by_locks(cpu, &residue->values[i]);
    return &cpu->locked_residue;
}

#endif
