// SPDX-License-Identifier: GPL-2.0-only
/* What only kernel code can do with numbers of its own choice. Writing a chore's name to "chore" does it. */
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#define MARK 0x1234

static int flush_until_stopped(void *unused)
{
    allow_signal(SIGUSR1);
    while (!kthread_should_stop()) {
        schedule_timeout_interruptible(1);
        if (signal_pending(current))
            flush_signals(current);
    }
    return 42;
}

/* The thread "flusher" has the priority 125, and gets one signal. */
static int run_thread(void)
{
    struct task_struct *thread = kthread_run(flush_until_stopped, NULL, "flusher");

    if (IS_ERR(thread))
        return PTR_ERR(thread);
    set_user_nice(thread, 5);
    schedule_timeout_uninterruptible(HZ / 10);
    send_sig(SIGUSR1, thread, 1);
    schedule_timeout_uninterruptible(HZ / 10);
    kthread_stop(thread);
    return 0;
}

static irqreturn_t chore_handler(int irq, void *owner)
{
    return IRQ_WAKE_THREAD;
}

static irqreturn_t chore_thread(int irq, void *owner)
{
    return IRQ_HANDLED;
}

static irqreturn_t other_handler(int irq, void *owner)
{
    return IRQ_NONE;
}

/* "first" and "second" share an interrupt, which comes again before the thread of the first can run. */
static int interrupt_twice(void)
{
    /* A real-time kernel would otherwise move the handlers into threads. */
    const unsigned long flags = IRQF_SHARED | IRQF_NO_THREAD;
    static int irq, other;
    int error;

    irq = irq_alloc_desc(0);
    if (irq < 0)
        return irq;
    irq_set_chip_and_handler(irq, &dummy_irq_chip, handle_simple_irq);
    error = request_threaded_irq(irq, chore_handler, chore_thread, flags, "first", &irq)
                ?: request_irq(irq, other_handler, flags, "second", &other);
    if (error)
        return error;
    local_irq_disable();
    generic_handle_irq(irq);
    generic_handle_irq(irq);
    local_irq_enable();
    free_irq(irq, &other);
    free_irq(irq, &irq);
    irq_free_desc(irq);
    return 0;
}

/* It also keeps the cache from being merged with another. */
static void mark(void *object)
{
    WRITE_ONCE(*(long *)object, MARK);
}

/* Of each kind, one object from any node and then one from a node that is named. */
static noinline int allocate(void)
{
    struct kmem_cache *cache = kmem_cache_create("chores", 200, 256, 0, mark);
    int is_named;

    for (is_named = 0; cache && is_named < 2; is_named++) {
        void *block = is_named ? kmalloc_node(641, GFP_KERNEL | __GFP_ZERO, 0) : kzalloc(640, GFP_KERNEL);
        void *object =
            is_named ? kmem_cache_alloc_node(cache, GFP_KERNEL, 0) : kmem_cache_alloc(cache, GFP_KERNEL);

        if (!block || !object)
            return -ENOMEM;
        mark(block);
        kfree(block);
        kmem_cache_free(cache, object);
    }
    kmem_cache_destroy(cache);
    return 0;
}

static int do_chore(const char *name, const struct kernel_param *parameter)
{
    if (sysfs_streq(name, "thread"))
        return run_thread();
    if (sysfs_streq(name, "interrupt"))
        return interrupt_twice();
    return sysfs_streq(name, "allocate") ? allocate() : -EINVAL;
}

module_param_call(chore, do_chore, NULL, NULL, 0200);
MODULE_DESCRIPTION("Chores for pmtap's tests");
MODULE_LICENSE("GPL");
