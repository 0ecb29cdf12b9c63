// SPDX-License-Identifier: GPL-2.0-only
/*
 * Memory that a task can have for a while, reserved in advance. The user orders the calls for any one task,
 * so only the claim needs to be atomic.
 */
#pragma once

#include <linux/atomic.h>
#include <linux/hash.h>

struct task_struct;

/* A task's slot is at most a short way after the place that it hashes to, its home. */
struct pt_slot_owner {
    const struct task_struct *task;
    atomic_t homed; /* how many owners have this home: mostly 0, which ends a search at once */
};

struct pt_task_slots {
    struct pt_slot_owner *owners;
    char *slots;
    u32 bits, shift; /* the second is 64 less the first, which a context switch need not work out */
    u32 slot_size;
};

/* Context: process. There is room for several times the tasks that there are now. */
int pt_task_slots_create(struct pt_task_slots *table, u32 slot_size);

/* Context: any. A new slot holds whatever was left in it. Null when there is no room. */
void *pt_task_slot_claim(struct pt_task_slots *table, const struct task_struct *task);
void *pt_task_slot_search(const struct pt_task_slots *table, const struct task_struct *task);
void pt_task_slot_release(struct pt_task_slots *table, const void *slot);

static inline u64 pt_task_slot_home(const struct pt_task_slots *table, const struct task_struct *task)
{
    return (u64)task * GOLDEN_RATIO_64 >> table->shift;
}

/* How many slots might be the task's. With 0, it is sure to have none. */
static inline u32 pt_task_slot_candidates(const struct pt_task_slots *table, const struct task_struct *task)
{
    return atomic_read(&table->owners[pt_task_slot_home(table, task)].homed);
}

/* Null if the task has none. */
static inline void *pt_task_slot_find(const struct pt_task_slots *table, const struct task_struct *task)
{
    return pt_task_slot_candidates(table, task) ? pt_task_slot_search(table, task) : NULL;
}
