// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's tracepoints, found by name because few are exported. Context: process. */
#pragma once

#include <linux/types.h>

struct pt_hook {
    const char *name;
    void *callback;
    void *data; /* the callback's first argument */
    bool optional;
    struct tracepoint *attached;
};

/* In order. After a failure, some are attached. */
int pt_hooks_attach(struct pt_hook *hooks, size_t count);
/* In reverse, and waits for callbacks that are running. */
void pt_hooks_detach(struct pt_hook *hooks, size_t count);
