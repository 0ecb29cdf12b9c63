// SPDX-License-Identifier: GPL-2.0-only
/* The cost of another tracer's kprobe cannot be bounded by readings, so a marker beside it spoils the step.
 */
#include "providers/tracers/tracers.h"

#include "kernel/memory.h"
#include "providers/function/kprobe.h"
#include "providers/function/traps.h"

#include <linux/module.h>

struct marker {
    struct pt_kprobe own; /* with no address while it is free */
    bool is_registered, is_wanted;
};

struct kprobe_search {
    bool overflows;
    struct kprobe *wrapped; /* one of our sites' */
};

static struct marker *markers;
static u32 marker_count; /* those from here on are free */

int pt_other_kprobes_start(void)
{
    markers = pt_reserve(PT_MAX_FOLLOWED, sizeof(*markers));
    return markers ? 0 : -ENOMEM;
}

static bool is_other_tracer(const struct kprobe *kprobe)
{
    const u64 kind = pt_kprobe_kind(kprobe);

    return !(kprobe->flags & (KPROBE_FLAG_DISABLED | KPROBE_FLAG_GONE)) && kind != PT_KPROBE_IS_MARKER &&
           kind != PT_KPROBE_IS_SPECIMEN && !within_module((unsigned long)kprobe, THIS_MODULE);
}

static struct marker *marker_at(const kprobe_opcode_t *address)
{
    for (struct marker *marker = markers; marker < markers + marker_count; marker++)
        if (marker->own.kprobe.addr == address && !kprobe_gone(&marker->own.kprobe))
            return marker;
    return NULL;
}

static void want_marker(struct kprobe *kprobe, void *data)
{
    struct kprobe_search *search = data;
    struct marker *marker;

    if (pt_probe_of(kprobe)) {
        if (!list_empty(&kprobe->list))
            search->wrapped = kprobe;
        return;
    }
    if (!is_other_tracer(kprobe))
        return;
    marker = marker_at(kprobe->addr) ?: marker_at(NULL);
    if (!marker && marker_count < PT_MAX_FOLLOWED)
        marker = &markers[marker_count++];
    if (!marker) {
        search->overflows = true;
        return;
    }
    if (!marker->is_registered)
        marker->own =
            (struct pt_kprobe){{.addr = kprobe->addr, .pre_handler = pt_on_marker}, PT_KPROBE_IS_MARKER};
    marker->is_wanted = true;
}

static void remove_unwanted(void)
{
    static struct kprobe *leaving[PT_MAX_FOLLOWED];
    int count = 0;

    for (struct marker *marker = markers; marker < markers + marker_count; marker++)
        if (marker->is_registered && !marker->is_wanted)
            leaving[count++] = &marker->own.kprobe;
    unregister_kprobes(leaving, count);
    while (count--)
        *container_of(leaving[count], struct marker, own.kprobe) = (struct marker){};
}

static void want_none(void)
{
    for (struct marker *marker = markers; marker < markers + marker_count; marker++)
        marker->is_wanted = false;
}

int pt_other_kprobes_follow(void)
{
    struct kprobe_search search = {};
    int error;

    want_none();
    error = !pt_table_visit(want_marker, &search) ? -ENOENT : search.overflows ? -E2BIG : 0;
    for (struct marker *marker = markers; marker < markers + marker_count; marker++) {
        if (!marker->is_wanted || marker->is_registered)
            continue;
        error = error ?: register_kprobe(&marker->own.kprobe);
        marker->is_registered = !error;
        if (!marker->is_registered)
            *marker = (struct marker){};
    }
    remove_unwanted();
    if (search.wrapped)
        pt_traps_calibrate_sharing(search.wrapped);
    return error;
}

bool pt_other_kprobes_exist(void)
{
    for (struct marker *marker = markers; marker < markers + marker_count; marker++)
        if (marker->is_registered)
            return true;
    return false;
}

void pt_other_kprobes_stop(void)
{
    want_none();
    remove_unwanted();
}
