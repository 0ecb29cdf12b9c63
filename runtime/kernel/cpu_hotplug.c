// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/cpu_hotplug.h"

#include "kernel/session.h"

#include <linux/cpuhotplug.h>
#include <linux/delay.h>

enum {
    MOST_WAIT_MS = 100
};

static void serve_hotplug(struct work_struct *work)
{
    struct pt_cpu_hotplug *hotplug = container_of(work, struct pt_cpu_hotplug, work);
    u32 cpu;

    mutex_lock(&hotplug->lock);
    for_each_possible_cpu(cpu)
        if (cpumask_test_and_clear_cpu(cpu, &hotplug->pending))
            hotplug->arrives(cpu, false);
    mutex_unlock(&hotplug->lock);
}

static int on_cpu_online(unsigned int cpu, struct hlist_node *node)
{
    struct pt_cpu_hotplug *hotplug = container_of(node, struct pt_cpu_hotplug, node);

    cpumask_set_cpu(cpu, &hotplug->pending);
    queue_work(system_highpri_wq, &hotplug->work);
    /* Most events are back at once. The wait has a limit, since the others need the lock that we are under.
     */
    for (int waited = 0; work_busy(&hotplug->work) && waited < MOST_WAIT_MS; waited++)
        usleep_range(1000, 2000);
    return 0;
}

int pt_cpu_hotplug_start(struct pt_cpu_hotplug *hotplug)
{
    const int state =
        PT_FALLIBLE(cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "pmtap:online", on_cpu_online, NULL));
    int error;
    u32 cpu;

    if (state < 0)
        return state;
    INIT_WORK(&hotplug->work, serve_hotplug);
    error = cpuhp_state_add_instance_nocalls(state, &hotplug->node);
    if (error) {
        cpuhp_remove_multi_state(state);
        return error;
    }
    hotplug->state = state;
    mutex_lock(&hotplug->lock);
    for_each_online_cpu(cpu)
        hotplug->arrives(cpu, true);
    mutex_unlock(&hotplug->lock);
    return 0;
}

void pt_cpu_hotplug_stop(struct pt_cpu_hotplug *hotplug)
{
    if (!hotplug->state)
        return;
    cpuhp_state_remove_instance_nocalls(hotplug->state, &hotplug->node);
    cpuhp_remove_multi_state(hotplug->state);
    cancel_work_sync(&hotplug->work);
    hotplug->state = 0;
}
