// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/globals.h"

#include "portable/map.h"

#include <linux/delay.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

enum {
    WRITER = -1,
    QUICK_TRIES = 1000,
    SLOW_TRIES = 1000,
    SLOW_TRY_US = 10,
};

/* Not the kernel's rwlock, whose slow path waits without bound and may itself be probed. */
struct global_lock {
    atomic_t holders; /* readers, or WRITER */
    bool holder_asleep;
} ____cacheline_aligned;

static struct global_lock *locks;

int pt_globals_create(void)
{
    u64 available = (u64)si_mem_available() * PAGE_SIZE / 2;

    locks = kvcalloc(pt_script.global_count + 1, sizeof(*locks), GFP_KERNEL);
    if (!locks)
        return -ENOMEM;
    for (u32 i = 0; i < pt_script.global_count; i++) {
        const struct pt_global *global = &pt_script.globals[i];

        if (!global->map)
            continue;
        u64 size = pt_map_plan(global->map, global->shape, pt_script.limits.string_size);
        /* A script must not push the machine into reclaim, let alone wake the OOM killer. */
        void *memory = size <= available ? __vmalloc(size, GFP_KERNEL | __GFP_ZERO | __GFP_NOWARN) : NULL;

        if (!memory)
            return -ENOMEM;
        available -= size;
        pt_map_place(global->map, memory);
    }
    return 0;
}

void pt_globals_destroy(void)
{
    for (u32 i = 0; i < pt_script.global_count; i++) {
        struct pt_map *map = pt_script.globals[i].map;

        if (map) {
            vfree(map->rows);
            map->rows = NULL;
        }
    }
    kvfree(locks);
    locks = NULL;
}

static bool try_lock(struct global_lock *lock, bool writes)
{
    int holders = atomic_read(&lock->holders);

    if (writes ? holders != 0 : holders == WRITER)
        return false;
    return atomic_try_cmpxchg_acquire(&lock->holders, &holders, writes ? WRITER : holders + 1);
}

static bool take_lock(const struct pt_lock_use *use, u32 *tries)
{
    struct global_lock *lock = &locks[use->global];

    while (!try_lock(lock, use->writes)) {
        if (READ_ONCE(lock->holder_asleep) || ++*tries > QUICK_TRIES + SLOW_TRIES)
            return false;
        if (*tries > QUICK_TRIES)
            udelay(SLOW_TRY_US);
        cpu_relax();
    }
    return true;
}

static void drop_locks(const struct pt_lock_use *uses, u32 count)
{
    while (count--) {
        if (uses[count].writes)
            atomic_set_release(&locks[uses[count].global].holders, 0);
        else
            atomic_dec_return_release(&locks[uses[count].global].holders);
    }
}

bool pt_globals_lock(const struct pt_handler *handler)
{
    u32 tries = 0;

    for (u32 i = 0; i < handler->lock_count; i++) {
        if (!take_lock(&handler->locks[i], &tries)) {
            drop_locks(handler->locks, i);
            return false;
        }
    }
    return true;
}

void pt_globals_unlock(const struct pt_handler *handler)
{
    drop_locks(handler->locks, handler->lock_count);
}

void pt_globals_mark_asleep(const struct pt_handler *handler, bool asleep)
{
    for (u32 i = 0; i < handler->lock_count; i++)
        WRITE_ONCE(locks[handler->locks[i].global].holder_asleep, asleep);
}
