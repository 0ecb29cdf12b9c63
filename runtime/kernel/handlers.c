// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/handlers.h"

#include "kernel/counters.h"
#include "kernel/globals.h"
#include "kernel/output.h"
#include "kernel/results.h"

#include <linux/mutex.h>
#include <linux/sched.h>

/* Guards pt_process_worker. */
static DEFINE_MUTEX(process_lock);

/* The caller holds the handler's locks. Returns how it ended. */
static __always_inline enum pt_handler_state run_handler(struct pt_worker *worker,
                                                         void (*run)(struct pt_context *c), u64 actions)
{
    struct pt_context *c = &worker->context;

    c->state = PT_RUNNING;
    c->actions_left = (s64)actions;
    c->calls_left = pt_script.limits.max_nesting;
    c->frames = worker->frames;
    run(c);
    /* Still under the locks, so that output comes in the order in which the globals changed. */
    if (pt_ring_has_batch(&worker->ring))
        pt_output_publish(worker);
    if (unlikely(c->state == PT_ABANDONED))
        worker->losses[PT_LOSS_UNCOUNTED]++;
    else if (unlikely(c->state != PT_RUNNING) && c->state != PT_ABORTED)
        pt_session_fail(c);
    return c->state;
}

static bool run_locked(struct pt_worker *worker, struct pt_live_site *live, const struct pt_handler *handler)
{
    enum pt_handler_state state;

    if (handler->lock_count && unlikely(!pt_globals_lock(handler))) {
        worker->losses[PT_LOSS_LOCK]++;
        if (handler->flags & PT_MEASURES)
            atomic64_inc(&live->skipped_measures);
        return false;
    }
    /* While we waited for a lock, its holder may have called exit(). */
    state = READ_ONCE(*live->armed) ? run_handler(worker, handler->run, pt_script.limits.max_action)
                                    : PT_ABANDONED;
    if (handler->lock_count)
        pt_globals_unlock(handler);
    return state == PT_RUNNING;
}

void pt_run_steps(struct pt_worker *worker, struct pt_live_site *live, const struct pt_step *steps, u32 count,
                  struct pt_regs *registers, char *entry_data)
{
    struct pt_context *c = &worker->context;

    c->site = live->site;
    c->registers = registers;
    for (const struct pt_step *step = steps; step < steps + count; step++) {
        const u32 flags = step->handler->flags;
        u64 *saved = NULL;
        bool finished;

        if (flags & (PT_SAVES_ENTRY | PT_USES_ENTRY)) {
            saved = (u64 *)(entry_data + step->entry_offset);
            c->entry_data = saved + 1;
            if ((flags & PT_USES_ENTRY) && !*saved)
                continue;
        }
        c->step = step;
        finished = pt_step_enabled(step) && run_locked(worker, live, step->handler);
        if (flags & PT_SAVES_ENTRY)
            *saved = finished;
    }
}

/* What @total, measure_print and measure_reset need is done first, so that no lock is held while it sleeps.
 */
static void gather_beforehand(const struct pt_live_site *live)
{
    if (!live->waits)
        return;
    pt_counters_take_totals();
    if (pt_script.flags & PT_PRINTS_INTERVALS)
        pt_results_send();
}

void pt_run_initialiser(void)
{
    if (pt_script.initialise)
        run_handler(&pt_process_worker, pt_script.initialise, pt_script.limits.max_action_interruptible);
}

bool pt_run_alone(struct pt_live_site *live, bool stops_at_exit)
{
    struct pt_worker *worker = &pt_process_worker;
    const struct pt_site *site = live->site;
    bool failed = false;

    mutex_lock(&process_lock);
    gather_beforehand(live);
    worker->context.site = site;
    worker->context.registers = NULL;
    for (u32 i = 0; i < site->step_count && !failed && !(stops_at_exit && pt_session_stopped()); i++) {
        enum pt_handler_state state;

        if (!pt_step_enabled(&site->steps[i]))
            continue;
        worker->context.step = &site->steps[i];
        state = run_handler(worker, site->steps[i].handler->run, pt_script.limits.max_action_interruptible);
        failed = state == PT_FAILED || state == PT_EXHAUSTED;
        cond_resched();
    }
    mutex_unlock(&process_lock);
    return !failed;
}

void pt_run_in_process(struct pt_live_site *live)
{
    mutex_lock(&process_lock);
    gather_beforehand(live);
    pt_process_worker_claim();
    pt_run_steps(&pt_process_worker, live, live->site->steps, live->site->step_count, NULL, NULL);
    pt_process_worker_release();
    mutex_unlock(&process_lock);
}
