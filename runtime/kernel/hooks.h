// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's tracepoints, found by name because few are exported. Context: process. */
#pragma once

#include <linux/limits.h>
#include <linux/types.h>

/* The kernel calls the callbacks of one tracepoint from the highest priority down. */
#define PT_FIRST_CALLBACK INT_MAX
#define PT_LAST_CALLBACK INT_MIN

struct pt_hook {
    const char *name;
    void *callback;
    void *data; /* the callback's first argument */
    int priority;
    bool optional;
    struct tracepoint *attached;
};

/* In order. After a failure, some are attached. */
int pt_hooks_attach(struct pt_hook *hooks, size_t count);
/* In reverse, and waits for callbacks that are running. */
void pt_hooks_detach(struct pt_hook *hooks, size_t count);
