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

static atomic64_t errors;

/* Returns whether the error ends the run. */
static bool deal_with_error(struct pt_worker *worker)
{
    struct pt_context *c = &worker->context;

    if (!(pt_script.flags & PT_SUPPRESSES_ERRORS)) {
        const u64 earlier = atomic64_fetch_inc(&errors), allowed = pt_script.limits.max_errors;

        if (allowed && earlier == allowed)
            pt_session_halt("MAXERRORS exceeded: too many handlers failed (raise it with -D)");
        if (earlier >= allowed) {
            pt_session_fail(c);
            return true;
        }
        pt_output_send(worker, PT_RECORD_ERROR, c->error_where, c->error_text,
                       pt_string_length(c->error_text), NULL, 0);
    }
    worker->losses[PT_LOSS_ERRORS]++;
    return false;
}

/* Returns how the handler ended. An error that the run outlives counts as PT_ABORTED. */
static noinline enum pt_handler_state deal_with_stop(struct pt_worker *worker)
{
    enum pt_handler_state state = worker->context.state;

    if (state == PT_ABANDONED)
        worker->losses[PT_LOSS_UNCOUNTED]++;
    else if (state != PT_ABORTED)
        state = deal_with_error(worker) ? PT_FAILED : PT_ABORTED;
    worker->context.state = PT_RUNNING;
    return state;
}

static __always_inline enum pt_handler_state run_handler(struct pt_worker *worker,
                                                         void (*run)(struct pt_context *c), u64 actions)
{
    struct pt_context *c = &worker->context;
    enum pt_handler_state state = PT_RUNNING;

    c->actions_left = (s64)actions;
    run(c);
    if (pt_stopped(c))
        state = deal_with_stop(worker);
    /* Still under the locks, so that output comes in the order in which the globals changed. */
    if (pt_ring_has_batch(&worker->ring))
        pt_output_publish(worker);
    if (c->holds_locks)
        pt_globals_unlock(c);
    return state;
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
        finished = pt_step_enabled(step) && READ_ONCE(*live->armed) &&
                   run_handler(worker, step->handler->run, pt_script.limits.max_action) == PT_RUNNING;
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
        failed = state == PT_FAILED;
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
