// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/task_slots.h"

#include "kernel/memory.h"
#include "kernel/tasks.h"

#include <linux/log2.h>

enum {
    MIN_SLOTS = 8192,
    SEARCH_LENGTH = 64,
};

int pt_task_slots_create(struct pt_task_slots *table, u32 slot_size)
{
    table->bits = order_base_2(max_t(u32, MIN_SLOTS, 4 * pt_tasks_count()));
    table->shift = 64 - table->bits;
    table->slot_size = slot_size;
    table->owners = pt_reserve(BIT(table->bits), sizeof(*table->owners));
    table->slots = pt_reserve(BIT(table->bits), slot_size);
    return table->owners && table->slots ? 0 : -ENOMEM;
}

static size_t place_after(const struct pt_task_slots *table, const struct task_struct *task, u32 distance)
{
    return (pt_task_slot_home(table, task) + distance) & (BIT(table->bits) - 1);
}

void *pt_task_slot_claim(struct pt_task_slots *table, const struct task_struct *task)
{
    for (u32 distance = 0; distance < SEARCH_LENGTH; distance++) {
        size_t place = place_after(table, task, distance);

        if (!READ_ONCE(table->owners[place].task) && !cmpxchg(&table->owners[place].task, NULL, task)) {
            atomic_inc(&table->owners[place_after(table, task, 0)].homed);
            return table->slots + place * table->slot_size;
        }
    }
    return NULL;
}

void *pt_task_slot_search(const struct pt_task_slots *table, const struct task_struct *task)
{
    for (u32 distance = 0; distance < SEARCH_LENGTH; distance++) {
        size_t place = place_after(table, task, distance);

        if (READ_ONCE(table->owners[place].task) == task)
            return table->slots + place * table->slot_size;
    }
    return NULL;
}

void pt_task_slot_release(struct pt_task_slots *table, const void *slot)
{
    struct pt_slot_owner *owner = &table->owners[((const char *)slot - table->slots) / table->slot_size];

    atomic_dec(&table->owners[place_after(table, owner->task, 0)].homed);
    /* Pairs with the cmpxchg in pt_task_slot_claim. */
    smp_store_release(&owner->task, NULL);
}
