// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/globals.h"

#include "kernel/memory.h"
#include "kernel/site.h"
#include "portable/map.h"
#include "portable/shard.h"

#include <linux/delay.h>

enum {
    WRITER = -1,
    QUICK_TRIES = 1000,
    SLOW_TRY_US = 10,
    SLOW_TRIES = 1000,
    /* Half a handler cannot be skipped, so this wait outlasts a hypervisor that has stopped the other CPU. */
    SLOW_TRIES_TO_GROW = 100000,
};

/* Not the kernel's rwlock, whose slow path waits without bound and may itself be probed. */
struct global_lock {
    atomic_t holders; /* readers, or WRITER */
    bool holder_asleep;
} ____cacheline_aligned;

static struct global_lock *locks;

static int create_shard(struct pt_worker *worker)
{
    char *shard = worker->context.shard = pt_reserve_on(pt_script.shard_size, worker->node);

    worker->shard_locks = pt_reserve_on(pt_script.global_count * sizeof(atomic_t), worker->node);
    if (!shard || !worker->shard_locks)
        return -ENOMEM;
    for (u32 i = 0; i < pt_script.global_count; i++) {
        const struct pt_global *global = &pt_script.globals[i];
        struct pt_cells *cells = (struct pt_cells *)(shard + global->shard_offset);

        if (!global->is_sharded || !global->shape->key_count)
            continue;
        u64 size = pt_cells_plan(cells, global->shape);

        cells->memory = pt_reserve_on(size, worker->node);
        if (!cells->memory)
            return -ENOMEM;
    }
    return 0;
}

int pt_globals_create(void)
{
    int error = 0;

    locks = pt_reserve(pt_script.global_count, sizeof(*locks));
    if (!locks)
        return -ENOMEM;
    for (u32 i = 0; i < pt_script.global_count; i++) {
        const struct pt_global *global = &pt_script.globals[i];

        if (!global->shape || !global->shape->key_count)
            continue;
        void *memory =
            pt_reserve(1, pt_map_plan(global->storage, global->shape, pt_script.limits.string_size));

        if (!memory)
            return -ENOMEM;
        pt_map_place(global->storage, memory);
    }
    EACH_WORKER(worker)
    error = error ?: pt_script.shard_size ? create_shard(worker) : 0;
    return error;
}

static noinline bool wait_a_little(u32 *tries, u32 slow_tries)
{
    if (++*tries > QUICK_TRIES + slow_tries)
        return false;
    if (*tries > QUICK_TRIES)
        udelay(SLOW_TRY_US);
    cpu_relax();
    return true;
}

static bool try_lock(atomic_t *lock, bool alone)
{
    int holders = atomic_read(lock);

    if (alone ? holders != 0 : holders == WRITER)
        return false;
    return atomic_try_cmpxchg_acquire(lock, &holders, alone ? WRITER : holders + 1);
}

static bool wait_for_lock(struct pt_worker *worker, atomic_t *lock, const struct pt_lock_use *use)
{
    while (!try_lock(lock, use->mode != PT_LOCK_READ))
        if (READ_ONCE(locks[use->global].holder_asleep) || !wait_a_little(&worker->lock_tries, SLOW_TRIES))
            return false;
    return true;
}

/* Those of the workers before `end`. */
static noinline void drop_shards(u32 global, const struct pt_worker *end)
{
    for (struct pt_worker *worker = &pt_process_worker; worker != end; worker = worker->next)
        atomic_set_release(&worker->shard_locks[global], 0);
}

static noinline bool take_shards(struct pt_worker *taker, const struct pt_lock_use *use)
{
    EACH_WORKER(worker)
    {
        if (!wait_for_lock(taker, &worker->shard_locks[use->global], use)) {
            drop_shards(use->global, worker);
            return false;
        }
    }
    EACH_WORKER(worker)
    pt_shard_merge(&pt_script.globals[use->global], worker->context.shard);
    return true;
}

static atomic_t *lock_of(struct pt_worker *worker, const struct pt_lock_use *use)
{
    return use->mode == PT_LOCK_OWN_SHARD ? &worker->shard_locks[use->global] : &locks[use->global].holders;
}

static void drop_locks(struct pt_worker *worker, const struct pt_lock_use *uses, u32 count)
{
    while (count--) {
        const struct pt_lock_use *use = &uses[count];

        if (use->mode == PT_LOCK_ALL_SHARDS)
            drop_shards(use->global, NULL);
        else if (use->mode == PT_LOCK_READ)
            atomic_dec_return_release(lock_of(worker, use));
        else
            atomic_set_release(lock_of(worker, use), 0);
    }
}

static noinline void count_skipped_handler(struct pt_worker *worker)
{
    const struct pt_context *c = &worker->context;

    worker->losses[PT_LOSS_LOCK]++;
    if (c->step->handler->flags & PT_MEASURES)
        atomic64_inc(&pt_sites[c->site - pt_script.sites].skipped_measures);
    pt_session_count_skip();
}

PT_FLATTEN bool pt_lock(struct pt_context *c)
{
    struct pt_worker *worker = pt_worker_of(c);
    const struct pt_handler *handler = c->step->handler;

    worker->lock_tries = 0;
    for (u32 i = 0; i < handler->lock_count; i++) {
        const struct pt_lock_use *use = &handler->locks[i];

        if (use->mode == PT_LOCK_ALL_SHARDS ? take_shards(worker, use)
                                            : wait_for_lock(worker, lock_of(worker, use), use))
            continue;
        drop_locks(worker, handler->locks, i);
        count_skipped_handler(worker);
        c->state = PT_ABORTED;
        return false;
    }
    c->holds_locks = true;
    /* The last holder may have called exit(). */
    if (unlikely(!READ_ONCE(pt_running)) && c->site->family > PT_FAMILY_ERROR)
        c->state = PT_ABORTED;
    return c->state == PT_RUNNING;
}

PT_FLATTEN void pt_globals_unlock(struct pt_context *c)
{
    drop_locks(pt_worker_of(c), c->step->handler->locks, c->step->handler->lock_count);
    c->holds_locks = false;
}

void pt_globals_mark_asleep(const struct pt_context *c, bool asleep)
{
    const struct pt_handler *handler = c->step->handler;

    for (u32 i = 0; c->holds_locks && i < handler->lock_count; i++)
        WRITE_ONCE(locks[handler->locks[i].global].holder_asleep, asleep);
}

static noinline u32 grow(struct pt_context *c, u32 where, struct pt_map *map, const union pt_key *keys)
{
    u32 tries = 0, row;

    while (READ_ONCE(map->is_growing) || xchg(&map->is_growing, 1)) {
        if (!wait_a_little(&tries, SLOW_TRIES_TO_GROW)) {
            pt_exhaust(c, where, "another CPU has been adding a row to this array for a whole second");
            return 0;
        }
    }
    row = pt_map_add_row(c, where, map, keys);
    smp_store_release(&map->is_growing, 0);
    return row;
}

PT_FLATTEN void *pt_shard_insert(struct pt_context *c, pt_u32 where, struct pt_map *map,
                                 const union pt_key *keys, struct pt_cells *cells)
{
    u32 row = pt_map_row(map, keys) ?: grow(c, where, map, keys);

    return row ? pt_cell_use(cells, row) : NULL;
}

static PT_FLATTEN void *learn_row(struct pt_context *c, u32 where, struct pt_map *map,
                                  const union pt_key *keys, struct pt_cells *cells,
                                  struct pt_known_row *known)
{
    *known = (struct pt_known_row){map->removals, pt_map_row(map, keys) ?: grow(c, where, map, keys)};
    return known->row ? pt_cell_use(cells, known->row) : NULL;
}

void *pt_shard_insert_known(struct pt_context *c, pt_u32 where, struct pt_map *map, const union pt_key *keys,
                            struct pt_cells *cells, struct pt_known_row *known)
{
    if (unlikely(!known->row || known->removals != map->removals))
        return learn_row(c, where, map, keys, cells, known);
    return pt_cell_use(cells, known->row);
}
