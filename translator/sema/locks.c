// SPDX-License-Identifier: GPL-2.0-only
/* Which globals each handler reads and writes, through all that it calls. It holds their locks while it runs.
 */
#include "sema/passes.h"

#include <stdlib.h>

typedef VEC(struct condition *) condition_vec;

struct locker {
    struct sema *sema;
    condition_vec *readers; /* for each global, the conditions that read it */
    /* For each global and each condition, the last handler that was given it. */
    const struct handler **lock_owner, **condition_owner;
    size_t *lock_position;
};

static void add_lock(struct locker *locker, struct handler *handler, const struct global_use *use)
{
    size_t global = use->global->index;
    enum pt_lock_mode mode = use->writes || use->sorts ? PT_LOCK_WRITE : PT_LOCK_READ;
    if (use->global->is_sharded)
        mode = handler->routine->is_hot ? PT_LOCK_OWN_SHARD : PT_LOCK_ALL_SHARDS;
    if (!use->global->needs_lock && mode != PT_LOCK_ALL_SHARDS)
        return;
    if (locker->lock_owner[global] != handler) {
        locker->lock_owner[global] = handler;
        locker->lock_position[global] = handler->locks.count;
        VEC_PUSH_IN(locker->sema->arena, &handler->locks, (struct pt_lock_use){.global = (pt_u32)global});
    }
    struct pt_lock_use *lock = &handler->locks.items[locker->lock_position[global]];
    if (mode > lock->mode)
        lock->mode = mode;
}

static void add_conditions(struct locker *locker, struct handler *handler, const struct variable *written)
{
    VEC_EACH(each, &locker->readers[written->index]) {
        struct condition *condition = *each;
        if (locker->condition_owner[condition->number] == handler)
            continue;
        locker->condition_owner[condition->number] = handler;
        VEC_PUSH_IN(locker->sema->arena, &handler->refreshes, condition);
        VEC_EACH(use, &condition->routine->uses)
            add_lock(locker, handler, use);
    }
}

static int compare_locks(const void *first, const void *second)
{
    const struct pt_lock_use *a = first, *b = second;
    return ORDER(a->global, b->global);
}

static void assign(struct locker *locker, struct handler *handler)
{
    AUTO_VEC routine_vec reached = {0};
    graph_reach(locker->sema, handler->routine, &reached);
    VEC_EACH(routine, &reached) {
        VEC_EACH(use, &(*routine)->uses) {
            add_lock(locker, handler, use);
            if (use->writes)
                add_conditions(locker, handler, use->global);
        }
    }
    handler->routine->takes_locks = handler->locks.count;
    if (handler->locks.count)
        qsort(handler->locks.items, handler->locks.count, sizeof(struct pt_lock_use), compare_locks);
}

/* What only `begin` and `end` change needs no lock. Nor does a shard, if only they merge it. */
static void find_contended(struct sema *sema)
{
    AUTO_VEC routine_vec reached = {0};
    VEC_EACH(handler, &sema->program->handlers) {
        reached.count = 0;
        if ((*handler)->places & ~(unsigned)PLACES_ALONE)
            graph_reach(sema, (*handler)->routine, &reached);
        VEC_EACH(routine, &reached)
            VEC_EACH(use, &(*routine)->uses)
                use->global->needs_lock |=
                    use->global->is_sharded ? !(*handler)->routine->is_hot : use->writes || use->sorts;
    }
}

void locks_assign(struct sema *sema)
{
    const struct program *program = sema->program;
    struct locker locker = {
        .sema = sema,
        .readers = ARENA_ARRAY(sema->arena, condition_vec, program->globals.count),
        .lock_owner = ARENA_ARRAY(sema->arena, const struct handler *, program->globals.count),
        .condition_owner = ARENA_ARRAY(sema->arena, const struct handler *, program->conditions.count + 1),
        .lock_position = ARENA_ARRAY(sema->arena, size_t, program->globals.count),
    };
    VEC_EACH(condition, &program->conditions) {
        VEC_EACH(use, &(*condition)->routine->uses) {
            VEC_PUSH_IN(sema->arena, &locker.readers[use->global->index], *condition);
            /* A handler refreshes its conditions only if it got as far as its locks. */
            use->global->needs_lock = true;
        }
    }
    find_contended(sema);
    VEC_EACH(handler, &program->handlers)
        assign(&locker, *handler);
}
