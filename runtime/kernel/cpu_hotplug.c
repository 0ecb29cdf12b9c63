// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/cpu_hotplug.h"

#include "kernel/session.h"

#include <linux/cpuhotplug.h>
#include <linux/delay.h>

enum {
    MOST_WAIT_MS = 100
};

static void serve_arrivals(struct work_struct *work)
{
    struct pt_arrivals *arrivals = container_of(work, struct pt_arrivals, work);
    u32 cpu;

    mutex_lock(&arrivals->lock);
    for_each_possible_cpu(cpu)
        if (cpumask_test_and_clear_cpu(cpu, &arrivals->pending))
            arrivals->arrives(cpu, false);
    mutex_unlock(&arrivals->lock);
}

static int on_cpu_online(unsigned int cpu, struct hlist_node *node)
{
    struct pt_arrivals *arrivals = container_of(node, struct pt_arrivals, node);

    cpumask_set_cpu(cpu, &arrivals->pending);
    queue_work(system_highpri_wq, &arrivals->work);
    /* Most events are back at once. The wait has a limit, since the others need the lock that we are under.
     */
    for (int waited = 0; work_busy(&arrivals->work) && waited < MOST_WAIT_MS; waited++)
        usleep_range(1000, 2000);
    return 0;
}

int pt_arrivals_start(struct pt_arrivals *arrivals)
{
    const int state =
        PT_FALLIBLE(cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "pmtap:online", on_cpu_online, NULL));
    int error;
    u32 cpu;

    if (state < 0)
        return state;
    INIT_WORK(&arrivals->work, serve_arrivals);
    error = cpuhp_state_add_instance_nocalls(state, &arrivals->node);
    if (error) {
        cpuhp_remove_multi_state(state);
        return error;
    }
    arrivals->state = state;
    mutex_lock(&arrivals->lock);
    for_each_online_cpu(cpu)
        arrivals->arrives(cpu, true);
    mutex_unlock(&arrivals->lock);
    return 0;
}

void pt_arrivals_stop(struct pt_arrivals *arrivals)
{
    if (!arrivals->state)
        return;
    cpuhp_state_remove_instance_nocalls(arrivals->state, &arrivals->node);
    cpuhp_remove_multi_state(arrivals->state);
    cancel_work_sync(&arrivals->work);
    arrivals->state = 0;
}
