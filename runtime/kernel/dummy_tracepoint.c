// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/dummy_tracepoint.h"

struct firing {
    const struct pt_dummy_tracepoint *dummy;
    u32 hits;
};

/* What a dummy is while its tracepoint is off. */
static void pass_by(void)
{
    pt_mark();
    asm volatile("nop");
    pt_mark();
    barrier();
}

static bool measure_callbacks(struct pt_cpu *cpu, const void *data, struct pt_calibration_report *reports)
{
    static struct pt_estimate off, on;
    const struct firing *firing = data;
    const u32 hits = firing->hits;

    for (enum pt_irq_state state = PT_IRQS_OFF; state < PT_IRQ_STATES; state++) {
        const struct pt_trial bare = {.body = pass_by, .irq_state = state, .steps = 3},
                              fired = {.body = firing->dummy->fire, .irq_state = state, .steps = 3 + hits};

        if (!pt_estimate(&bare, &off) || !pt_estimate(&fired, &on))
            return false;
        for (u32 i = 0; i < pt_config.call_counters; i++) {
            struct pt_trap_column *column = &on.traps[1]->columns[i];
            const s64 half = cpu->traps.half_reading[i];

            column->before += on.steps[1][i] - (off.steps[1][i] - half);
            column->after += on.steps[1 + hits][i] - half;
            reports[i] = (struct pt_calibration_report){.outer = column->before + column->after,
                                                        .spread = on.spreads[i]};
        }
        on.traps[1]->is_known = true;
    }
    return true;
}

static int fire_with(const struct firing *firing, void *callback, void *data, u32 subject)
{
    struct tracepoint *tracepoint = firing->dummy->tracepoint;
    const int error = PT_FALLIBLE(tracepoint_probe_register(tracepoint, callback, data));

    if (error)
        return error;
    pt_calibrate(measure_callbacks, firing, subject);
    return tracepoint_probe_unregister(tracepoint, callback, data);
}

int pt_calibrate_callback(const struct pt_dummy_tracepoint *dummy, void *callback, void *data, u32 subject)
{
    return fire_with(&(struct firing){dummy, 1}, callback, data, subject);
}

int pt_calibrate_callbacks(const struct pt_dummy_tracepoint *dummy, void *first, void *last, u32 subject)
{
    int error = PT_FALLIBLE(tracepoint_probe_register(dummy->tracepoint, first, NULL));

    if (error)
        return error;
    error = fire_with(&(struct firing){dummy, 2}, last, NULL, subject);
    return tracepoint_probe_unregister(dummy->tracepoint, first, NULL) ?: error;
}
