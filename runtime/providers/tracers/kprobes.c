// SPDX-License-Identifier: GPL-2.0-only
/* The cost of another tracer's kprobe cannot be bounded by readings, so a detector beside it spoils the step.
 */
#include "providers/tracers/tracers.h"

#include "kernel/memory.h"
#include "providers/function/kprobe.h"
#include "providers/function/traps.h"

#include <linux/module.h>

struct detector {
    struct pt_kprobe own; /* with no address while it is free */
    bool is_registered, is_wanted;
};

struct kprobe_search {
    bool overflows;
    struct kprobe *wrapped; /* one of ours */
};

static struct detector *detectors;
static u32 detector_count; /* those from here on are free */

int pt_other_kprobes_start(void)
{
    detectors = pt_reserve(PT_MAX_FOLLOWED, sizeof(*detectors));
    return detectors ? 0 : -ENOMEM;
}

static bool is_other_tracer(const struct kprobe *kprobe)
{
    const u64 kind = pt_kprobe_kind(kprobe);

    return !(kprobe->flags & (KPROBE_FLAG_DISABLED | KPROBE_FLAG_GONE)) && kind != PT_KPROBE_IS_DETECTOR &&
           kind != PT_KPROBE_IS_SPECIMEN;
}

static struct detector *detector_at(const kprobe_opcode_t *address)
{
    for (struct detector *detector = detectors; detector < detectors + detector_count; detector++)
        if (detector->own.kprobe.addr == address && !kprobe_gone(&detector->own.kprobe))
            return detector;
    return NULL;
}

static void want_detector(struct kprobe *kprobe, void *data)
{
    struct kprobe_search *search = data;
    struct detector *detector;

    if (pt_probe_of(kprobe) || within_module((unsigned long)kprobe, THIS_MODULE)) {
        if (!list_empty(&kprobe->list))
            search->wrapped = kprobe;
        return;
    }
    if (!is_other_tracer(kprobe))
        return;
    detector = detector_at(kprobe->addr) ?: detector_at(NULL);
    if (!detector && detector_count < PT_MAX_FOLLOWED)
        detector = &detectors[detector_count++];
    if (!detector) {
        search->overflows = true;
        return;
    }
    if (!detector->is_registered)
        detector->own =
            (struct pt_kprobe){{.addr = kprobe->addr, .pre_handler = pt_on_detector}, PT_KPROBE_IS_DETECTOR};
    detector->is_wanted = true;
}

static void remove_unwanted(void)
{
    static struct kprobe *leaving[PT_MAX_FOLLOWED];
    int count = 0;

    for (struct detector *detector = detectors; detector < detectors + detector_count; detector++)
        if (detector->is_registered && !detector->is_wanted)
            leaving[count++] = &detector->own.kprobe;
    unregister_kprobes(leaving, count);
    while (count--)
        *container_of(leaving[count], struct detector, own.kprobe) = (struct detector){};
}

static void want_none(void)
{
    for (struct detector *detector = detectors; detector < detectors + detector_count; detector++)
        detector->is_wanted = false;
}

int pt_other_kprobes_follow(void)
{
    struct kprobe_search search = {};
    int error;

    want_none();
    error = !pt_table_visit(want_detector, &search) ? -ENOENT : search.overflows ? -E2BIG : 0;
    for (struct detector *detector = detectors; detector < detectors + detector_count; detector++) {
        if (!detector->is_wanted || detector->is_registered)
            continue;
        error = error ?: register_kprobe(&detector->own.kprobe);
        detector->is_registered = !error;
        if (!detector->is_registered)
            *detector = (struct detector){};
    }
    remove_unwanted();
    if (search.wrapped)
        pt_traps_calibrate_sharing(search.wrapped);
    return error;
}

bool pt_other_kprobes_exist(void)
{
    for (struct detector *detector = detectors; detector < detectors + detector_count; detector++)
        if (detector->is_registered)
            return true;
    return false;
}

void pt_other_kprobes_stop(void)
{
    want_none();
    remove_unwanted();
}
