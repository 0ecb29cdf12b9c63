// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the kernel charges for each way of attaching, with handlers that do nothing. Write to /proc/floor:
 *
 *     WAY FUNCTION [OTHERS]    attaches there first, and then to that many of the crowd
 *     clear
 *     interrupt                raises one, and returns after it
 */
#include <linux/fprobe.h>
#include <linux/ftrace.h>
#include <linux/irq_work.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/proc_fs.h>
#include <linux/tracepoint.h>
#include <linux/uaccess.h>

enum {
    MOST_PROBES = 1001,
    NAME_SIZE = 64
};

struct way {
    const char *name;
    int (*attach)(void);
    void (*detach)(void);
};

static char names[MOST_PROBES][NAME_SIZE];
static int count;
static struct kretprobe probes[MOST_PROBES], *pairs[MOST_PROBES];
static struct kprobe *singles[MOST_PROBES];
static struct perf_event *counters[2];

static notrace int on_kprobe(struct kprobe *probe, struct pt_regs *registers)
{
    return 0;
}

static notrace int on_kretprobe(struct kretprobe_instance *instance, struct pt_regs *registers)
{
    return 0;
}

static notrace int read_counters(struct kretprobe_instance *instance, struct pt_regs *registers)
{
    static u64 values[ARRAY_SIZE(counters)];

    for (size_t i = 0; i < ARRAY_SIZE(counters); i++) {
        counters[i]->pmu->read(counters[i]);
        WRITE_ONCE(values[i], local64_read(&counters[i]->count));
    }
    return 0;
}

static int attach_kprobes(void)
{
    for (int i = 0; i < count; i++) {
        singles[i] = &probes[i].kp;
        *singles[i] = (struct kprobe){.symbol_name = names[i], .pre_handler = on_kprobe};
    }
    return register_kprobes(singles, count);
}

static void detach_kprobes(void)
{
    unregister_kprobes(singles, count);
}

static int attach_pairs(kretprobe_handler_t handler)
{
    for (int i = 0; i < count; i++) {
        pairs[i] = &probes[i];
        probes[i] =
            (struct kretprobe){.kp.symbol_name = names[i], .entry_handler = handler, .handler = handler};
    }
    return register_kretprobes(pairs, count);
}

static int attach_kretprobes(void)
{
    return attach_pairs(on_kretprobe);
}

static void detach_kretprobes(void)
{
    unregister_kretprobes(pairs, count);
}

/* They stay until the module goes. */
static int attach_counting(void)
{
    for (size_t i = 0; i < ARRAY_SIZE(counters); i++) {
        struct perf_event_attr attr = {.size = sizeof(attr), .config = i, .pinned = 1};
        struct perf_event *event =
            counters[i] ?: perf_event_create_kernel_counter(&attr, 0, NULL, NULL, NULL);

        if (IS_ERR(event))
            return PTR_ERR(event);
        counters[i] = event;
    }
    return attach_pairs(read_counters);
}

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_REGS
static notrace void on_ftrace(unsigned long ip, unsigned long parent, struct ftrace_ops *ops,
                              struct ftrace_regs *registers)
{
}

static struct ftrace_ops tracer = {.func = on_ftrace, .flags = FTRACE_OPS_FL_SAVE_REGS};

static int attach_ftrace(void)
{
    return ftrace_set_filter(&tracer, names[0], strlen(names[0]), 1) ?: register_ftrace_function(&tracer);
}

static void detach_ftrace(void)
{
    unregister_ftrace_function(&tracer);
    ftrace_free_filter(&tracer);
}
#endif

#ifdef CONFIG_FPROBE
static notrace int on_fprobe_entry(struct fprobe *probe, unsigned long ip, unsigned long parent,
                                   struct pt_regs *registers, void *data)
{
    return 0;
}

static notrace void on_fprobe_exit(struct fprobe *probe, unsigned long ip, unsigned long parent,
                                   struct pt_regs *registers, void *data)
{
}

static struct fprobe pair;

static int attach_fprobe(void)
{
    pair = (struct fprobe){.entry_handler = on_fprobe_entry, .exit_handler = on_fprobe_exit};
    return register_fprobe(&pair, names[0], NULL);
}

static void detach_fprobe(void)
{
    unregister_fprobe(&pair);
}
#endif

static notrace void on_tracepoint(void *data)
{
}

static void switch_tracepoint(struct tracepoint *tracepoint, void *on)
{
    static const char *const wanted[] = {"sched_switch", "irq_work_entry", "irq_work_exit"};

    if (match_string(wanted, ARRAY_SIZE(wanted), tracepoint->name) >= 0)
        (on ? tracepoint_probe_register : tracepoint_probe_unregister)(tracepoint, on_tracepoint, NULL);
}

static int attach_tracepoints(void)
{
    for_each_kernel_tracepoint(switch_tracepoint, &count);
    return 0;
}

static void detach_tracepoints(void)
{
    for_each_kernel_tracepoint(switch_tracepoint, NULL);
    tracepoint_synchronize_unregister();
}

static const struct way ways[] = {
    {"kprobe", attach_kprobes, detach_kprobes},       {"kretprobe", attach_kretprobes, detach_kretprobes},
    {"counting", attach_counting, detach_kretprobes}, {"tracepoints", attach_tracepoints, detach_tracepoints},
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_REGS
    {"ftrace", attach_ftrace, detach_ftrace},
#endif
#ifdef CONFIG_FPROBE
    {"fprobe", attach_fprobe, detach_fprobe},
#endif
};

static const struct way *attached;

static void clear(void)
{
    if (attached)
        attached->detach();
    attached = NULL;
}

static void on_interrupt(struct irq_work *work)
{
}

static int obey(const char *line)
{
    static struct irq_work work = IRQ_WORK_INIT_HARD(on_interrupt);
    char name[NAME_SIZE];
    unsigned int others = 0;

    if (sysfs_streq(line, "interrupt")) {
        irq_work_queue(&work);
        while (irq_work_is_busy(&work))
            cpu_relax();
        return 0;
    }
    clear();
    if (sscanf(line, "%63s %63s %u", name, names[0], &others) < 2 || others >= MOST_PROBES)
        return sysfs_streq(line, "clear") ? 0 : -EINVAL;
    for (count = 1; count <= others; count++)
        snprintf(names[count], NAME_SIZE, "crowd_%03d", count - 1);
    for (const struct way *way = ways; way < ways + ARRAY_SIZE(ways); way++) {
        if (strcmp(way->name, name) == 0) {
            int error = way->attach();

            attached = error ? NULL : way;
            return error;
        }
    }
    return -EOPNOTSUPP;
}

static ssize_t on_write(struct file *file, const char __user *bytes, size_t size, loff_t *position)
{
    char *line = memdup_user_nul(bytes, size);
    int error;

    if (IS_ERR(line))
        return PTR_ERR(line);
    error = obey(line);
    kfree(line);
    return error ?: (ssize_t)size;
}

static int __init start(void)
{
    static const struct proc_ops operations = {.proc_write = on_write};

    return proc_create("floor", 0200, NULL, &operations) ? 0 : -ENOMEM;
}

static void __exit stop(void)
{
    remove_proc_entry("floor", NULL);
    clear();
    for (size_t i = 0; i < ARRAY_SIZE(counters) && counters[i]; i++)
        perf_event_release_kernel(counters[i]);
}

module_init(start);
module_exit(stop);
MODULE_DESCRIPTION("Empty probes, the floor of pmtap's benchmark");
MODULE_LICENSE("GPL");
