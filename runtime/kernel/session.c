// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/session.h"

#include <linux/atomic.h>
#include <linux/irq_work.h>
#include <linux/printk.h>
#include <linux/string.h>

struct pt_config pt_config __read_mostly;
bool pt_running __read_mostly;
DECLARE_WAIT_QUEUE_HEAD(pt_news);

struct task_struct *pt_attaching_task;

static bool stopped;
static atomic_t failed;
static const char *halt_reason;
static atomic64_t skips ____cacheline_aligned;
static atomic_t fallible_steps;
static u32 error_where;
static char error_text[PT_ERROR_TEXT_SIZE];

static void wake_everyone(struct irq_work *work)
{
    wake_up_all(&pt_news);
}

/* A handler may be inside the scheduler, where it cannot wake anyone itself. */
static DEFINE_IRQ_WORK(announcement, wake_everyone);

noinline void pt_session_announce(void)
{
    irq_work_queue(&announcement);
}

void pt_session_start(void)
{
    WRITE_ONCE(pt_running, true);
    /* Pairs with the barrier in pt_session_stop: a stop that races with this still wins. */
    smp_mb();
    if (pt_session_stopped())
        WRITE_ONCE(pt_running, false);
}

void pt_session_stop(void)
{
    WRITE_ONCE(stopped, true);
    smp_mb();
    WRITE_ONCE(pt_running, false);
    pt_session_announce();
}

bool pt_session_stopped(void)
{
    return READ_ONCE(stopped);
}

void pt_exit(struct pt_context *c)
{
    pt_session_stop();
}

noinline void pt_session_fail(const struct pt_context *c)
{
    if (atomic_xchg(&failed, 1) == 0) {
        error_where = c->error_where;
        memcpy(error_text, c->error_text, sizeof(error_text));
    }
    pt_session_stop();
}

noinline void pt_session_halt(const char *reason)
{
    cmpxchg(&halt_reason, NULL, reason);
    pt_session_stop();
}

const char *pt_session_halt_reason(void)
{
    return READ_ONCE(halt_reason);
}

void pt_session_count_skip(void)
{
    if ((u64)atomic64_fetch_inc(&skips) == pt_script.limits.max_skipped)
        pt_session_halt("MAXSKIPPED exceeded: too many hits found their CPU in a handler, or a global locked "
                        "(raise it with -D)");
}

bool pt_session_fails_here(void)
{
    if ((u32)atomic_inc_return(&fallible_steps) != pt_config.failing_step)
        return false;
    pr_notice("pmtap: failing step %u, as asked\n", pt_config.failing_step);
    return true;
}

const char *pt_session_take_error(u32 *where)
{
    *where = error_where;
    return atomic_xchg(&failed, 0) ? error_text : NULL;
}

void pt_session_end(void)
{
    irq_work_sync(&announcement);
}
