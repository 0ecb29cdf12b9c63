// SPDX-License-Identifier: GPL-2.0-only
/* Calibrates the wrapper, by the steps that traps.c describes. */
#include "providers/function/wrapper.h"

#include "kernel/calibrate.h"
#include "providers/function/traps.h"

#ifdef PT_HAS_WRAPPER

void pt_wrapper_init_specimen(struct pt_wrapped_site *site)
{
    *site = (struct pt_wrapped_site){.live = &pt_specimen_live, .pool = pt_shared_pool()};
}

static bool measure_with_kretprobe(struct pt_cpu *cpu, const void *data,
                                   struct pt_calibration_report *reports)
{
    const struct pt_wrapped_site *specimen = data;

    return pt_traps_measure_pair(cpu, specimen->way.mechanism, PT_IRQS_OFF, reports) &&
           pt_traps_measure_pair(cpu, specimen->way.mechanism, PT_IRQS_ON, reports);
}

/* The way in is known already, and so settles where the specimen's first step ends. */
static bool measure_body_call(struct pt_cpu *cpu, const struct pt_wrapper_way *way, enum pt_irq_state state,
                              struct pt_calibration_report *reports)
{
    static struct pt_estimate bare, probed;
    const struct pt_specimen *specimens = pt_specimens[way->mechanism];
    const struct pt_trial without = {.body = specimens[PT_BARE].call, .irq_state = state, .steps = 4};
    const struct pt_trial with = {.body = specimens[PT_PROBED].call, .irq_state = state, .steps = 5};
    struct pt_trap(*calls)[PT_IRQ_STATES] = cpu->traps.body_calls[way->mechanism - PT_WRAPPER];
    const struct pt_trap *entry = &cpu->traps.entries[way->mechanism][way->follows_landing_pad][state];
    struct pt_trap *call = &calls[way->follows_landing_pad][state], *exit = &cpu->traps.body_returns[state];

    if (!entry->is_known || !pt_estimate(&without, &bare) || !pt_estimate(&with, &probed))
        return false;
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        struct pt_trap_column *in = &call->columns[i], *out = &exit->columns[i];
        const s64 whole = bare.steps[1][i] - cpu->traps.instruction[i];
        const s64 to_mark = bare.steps[0][i] - probed.steps[0][i], from_mark = whole - to_mark;

        in->before = entry->columns[i].before;
        in->after += probed.steps[1][i] - to_mark;
        if (exit->is_known) {
            /* The other mechanism gave the way back, and only the sum counts. */
            in->after += probed.steps[2][i] - from_mark;
        } else {
            out->before += probed.steps[2][i] - from_mark;
            out->after += probed.steps[3][i] - (bare.steps[2][i] - from_mark);
        }
        reports[i] =
            (struct pt_calibration_report){.inner = in->after + out->before,
                                           .outer = in->before + in->after + out->before + out->after,
                                           .spread = max(reports[i].spread, probed.spreads[i])};
    }
    call->is_known = exit->is_known = true;
    pt_traps_derive_other_entry(&cpu->traps, calls, call);
    return true;
}

static bool measure_with_frame(struct pt_cpu *cpu, const void *data, struct pt_calibration_report *reports)
{
    const struct pt_wrapped_site *specimen = data;

    return measure_body_call(cpu, &specimen->way, PT_IRQS_OFF, reports) &&
           measure_body_call(cpu, &specimen->way, PT_IRQS_ON, reports);
}

void pt_wrapper_calibrate(struct pt_wrapped_site *specimen)
{
    pt_calibrate(measure_with_kretprobe, specimen, specimen->way.mechanism);
    specimen->unfit_depth = THREAD_SIZE;
    pt_calibrate(measure_with_frame, specimen, PT_WRAPPED_CALL);
}

#endif
