// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tells of each CPU that is online, and of each that comes later. The kernel stops a CPU's perf events for
 * good when it goes offline. They cannot be replaced inside a hotplug callback: creating or releasing some
 * takes the hotplug lock.
 *
 * Context: process.
 */
#pragma once

#include <linux/cpumask.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

struct pt_cpu_hotplug {
    /* Under `lock`, and no lock of the kernel's, so the CPU may be gone again. */
    void (*arrives)(u32 cpu, bool at_start);
    struct mutex lock;
    struct work_struct work;
    struct hlist_node node;
    struct cpumask pending;
    int state;
};

#define PT_DEFINE_CPU_HOTPLUG(name, callback) \
    static struct pt_cpu_hotplug name = {.arrives = (callback), .lock = __MUTEX_INITIALIZER(name.lock)}

int pt_cpu_hotplug_start(struct pt_cpu_hotplug *hotplug);
/* No call is running or will follow. It may come without a start. */
void pt_cpu_hotplug_stop(struct pt_cpu_hotplug *hotplug);
