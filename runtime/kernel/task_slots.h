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
    u32 bits, slot_size;
};

/* Context: process. There is room for several times the tasks that there are now. */
int pt_task_slots_create(struct pt_task_slots *table, u32 slot_size);

/* Context: any. A new slot holds whatever was left in it. Null when there is no room. */
void *pt_task_slot_claim(struct pt_task_slots *table, const struct task_struct *task);
void *pt_task_slot_search(const struct pt_task_slots *table, const struct task_struct *task);
void pt_task_slot_release(struct pt_task_slots *table, const void *slot);

/* False if the task is sure to have none. */
static inline bool pt_task_slot_is_possible(const struct pt_task_slots *table, const struct task_struct *task)
{
    return atomic_read(&table->owners[hash_ptr(task, table->bits)].homed);
}

/* Null if the task has none. */
static inline void *pt_task_slot_find(const struct pt_task_slots *table, const struct task_struct *task)
{
    return pt_task_slot_is_possible(table, task) ? pt_task_slot_search(table, task) : NULL;
}
