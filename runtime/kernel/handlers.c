// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/handlers.h"

#include "kernel/events.h"
#include "kernel/globals.h"
#include "kernel/output.h"
#include "kernel/results.h"

#include <linux/mutex.h>
#include <linux/sched.h>

/* Guards pt_process_worker. */
static DEFINE_MUTEX(process_lock);

static atomic64_t errors;

/* Returns whether the error ends the run. */
static noinline bool deal_with_error(struct pt_worker *worker)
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

/* Returns false after an error that ends the run. */
static PT_FLATTEN bool finish_handler(struct pt_worker *worker)
{
    struct pt_context *c = &worker->context;
    bool failed = false;

    if (pt_stopped(c)) {
        worker->losses[PT_LOSS_UNCOUNTED] += c->state == PT_ABANDONED;
        failed = (c->state == PT_FAILED || c->state == PT_EXHAUSTED) && deal_with_error(worker);
        c->state = PT_RUNNING;
    }
    /* Still under the locks, so that output comes in the order in which the globals changed. */
    if (c->has_output)
        pt_output_publish(worker);
    if (c->holds_locks)
        pt_globals_unlock(c);
    return !failed;
}

static __always_inline bool run_handler(struct pt_worker *worker, void (*run)(struct pt_context *c),
                                        u64 actions)
{
    struct pt_context *c = &worker->context;

    c->actions_left = (s64)actions;
    run(c);
    return likely(!c->needs_finishing) || finish_handler(worker);
}

void pt_run_dispatch(struct pt_worker *worker, const struct pt_dispatch *dispatch)
{
    worker->context.step = dispatch->steps;
    run_handler(worker, dispatch->run, pt_script.limits.max_action);
}

void pt_run_each_step(struct pt_context *c)
{
    const struct pt_step *end =
        c->step + (pt_is_at_return(c) ? c->site->return_step_count : c->site->step_count);

    for (; c->step < end; c->step++) {
        if (pt_step_enabled(c->step) && READ_ONCE(pt_running))
            run_handler(pt_worker_of(c), c->step->handler->run, pt_script.limits.max_action);
        else if (c->step->handler->flags & PT_SAVES_ENTRY)
            *pt_entry_block(c) = false;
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
    for (u32 i = 0; i < site->step_count && !failed && !(stops_at_exit && pt_session_stopped()); i++) {
        if (!pt_step_enabled(&site->steps[i]))
            continue;
        worker->context.step = &site->steps[i];
        failed = !run_handler(worker, site->steps[i].handler->run, pt_script.limits.max_action_interruptible);
        cond_resched();
    }
    mutex_unlock(&process_lock);
    return !failed;
}

void pt_run_in_process(struct pt_live_site *live, struct pt_regs *registers)
{
    mutex_lock(&process_lock);
    gather_beforehand(live);
    pt_process_worker_claim();
    pt_process_worker.context.site = live->site;
    pt_process_worker.context.registers = registers;
    if (READ_ONCE(*live->armed))
        pt_run_dispatch(&pt_process_worker, &live->in);
    pt_process_worker.context.registers = NULL;
    pt_process_worker_release();
    mutex_unlock(&process_lock);
}

void pt_with_process_worker(void (*work)(void))
{
    mutex_lock(&process_lock);
    work();
    mutex_unlock(&process_lock);
}
