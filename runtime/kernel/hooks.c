// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/hooks.h"

#include "kernel/session.h"

#include <linux/string.h>
#include <linux/tracepoint.h>

struct search {
    const char *name;
    struct tracepoint *found;
};

static void compare_name(struct tracepoint *tracepoint, void *data)
{
    struct search *search = data;

    if (strcmp(tracepoint->name, search->name) == 0)
        search->found = tracepoint;
}

int pt_hooks_attach(struct pt_hook *hooks, size_t count)
{
    for (struct pt_hook *hook = hooks; hook < hooks + count; hook++) {
        struct search search = {.name = hook->name};
        int error;

        for_each_kernel_tracepoint(compare_name, &search);
        if (!search.found && hook->optional)
            continue;
        error = search.found ? PT_FALLIBLE(tracepoint_probe_register_prio(search.found, hook->callback,
                                                                          hook->data, hook->priority))
                             : -ENOENT;
        if (error)
            return error;
        hook->attached = search.found;
    }
    return 0;
}

void pt_hooks_detach(struct pt_hook *hooks, size_t count)
{
    bool any = false;

    while (count--) {
        struct pt_hook *hook = &hooks[count];

        if (hook->attached) {
            tracepoint_probe_unregister(hook->attached, hook->callback, hook->data);
            hook->attached = NULL;
            any = true;
        }
    }
    if (any)
        tracepoint_synchronize_unregister();
}
