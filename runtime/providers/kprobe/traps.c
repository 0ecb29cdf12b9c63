// SPDX-License-Identifier: GPL-2.0-only
#include "providers/kprobe/traps.h"

#include "arch/arch.h"
#include "kernel/calibrate.h"
#include "providers/kprobe/lookup.h"

#include <linux/delay.h>

enum {
    POOL_SIZE = 4,
    OPTIMISER_POLL_MS = 10,
    OPTIMISER_POLLS = 500,
};

static u32 calibrated;
static struct pt_cost pair_cost, tail_cost;
static bool learning_trampoline;

static void learn_trampoline(struct pt_context *c)
{
    if (learning_trampoline)
        pt_return_trampoline = pt_arch_return_address(c->registers);
}

static void keep_cost(struct pt_context *c, struct pt_cost *kept)
{
    if (pt_worker_of(c)->cost)
        *kept = *pt_worker_of(c)->cost;
}

static void keep_pair_cost(struct pt_context *c)
{
    keep_cost(c, &pair_cost);
}

static void keep_tail_cost(struct pt_context *c)
{
    keep_cost(c, &tail_cost);
}

/* The specimens are probed through the very code that a script's sites use. */
static const struct pt_handler handlers[] = {{.run = learn_trampoline},
                                             {.run = keep_pair_cost, .flags = PT_USES_COST},
                                             {.run = keep_tail_cost, .flags = PT_USES_COST}};
static const struct pt_step steps[] = {
    {.handler = &handlers[0]}, {.handler = &handlers[1]}, {.handler = &handlers[2]}};
static const struct pt_site idle_site;
static const struct pt_site pair_site = {
    .steps = &steps[0], .step_count = 1, .return_steps = &steps[1], .return_step_count = 1};
static const struct pt_site tail_site = {.return_steps = &steps[2], .return_step_count = 1};

static struct pt_live_site single_live, pair_live, tail_live;

static struct pt_estimate empty_call, estimate;
static s64 specimen_cost[PT_MAX_EVENTS];

/*
 * Stores what `source`, or else the enclosing call, cost beyond the `specimens` that ran in it. The enclosing
 * call's own overhead is `empty_call`, which has one specimen in it.
 */
static void measure_excess(const struct pt_specimen *specimen, const struct pt_cost *source, int specimens,
                           s64 *excess)
{
    pt_estimate(&(struct pt_trial){.body = specimen->call, .source = source}, &estimate);
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        s64 due =
            source ? specimens * specimen_cost[i] : empty_call.values[i] + (specimens - 1) * specimen_cost[i];

        excess[i] = estimate.values[i] - due;
    }
}

static void measure_cancelled(const struct pt_specimen *specimens, struct pt_trap_cost *trap)
{
    const u32 lookup_steps = pair_live.lookup_steps;

    pt_site_init_own(&pair_live, &idle_site);
    pair_live.lookup_steps = lookup_steps;
    measure_excess(&specimens[PT_PAIR], NULL, 1, trap->outer);
    pt_site_init_own(&pair_live, &pair_site);
    pair_live.lookup_steps = lookup_steps;
}

/* The caller's own pair is already corrected, so whatever is left over belongs to the tail call. */
static void measure_tail(const struct pt_specimen *specimens, struct pt_trap_cost *trap)
{
    static struct pt_trap_cost found;

    learning_trampoline = true;
    specimens[PT_PAIR_TAIL].call();
    learning_trampoline = false;
    measure_excess(&specimens[PT_PAIR_TAIL], &pair_cost, 1, found.inner);
    measure_excess(&specimens[PT_PAIR_TAIL], &tail_cost, 2, found.outer);
    measure_excess(&specimens[PT_PAIR_TAIL], NULL, 2, found.after);
    for (u32 i = 0; i < pt_config.call_counters; i++)
        found.after[i] -= found.outer[i];
    *trap = found;
}

static void measure_traps(struct pt_cpu *cpu, u32 mechanism, struct pt_calibration_report *reports)
{
    const struct pt_specimen *specimens = pt_specimens[mechanism];
    struct pt_trap_cost *traps = cpu->traps[mechanism], *pair = &traps[PT_TRAP_PAIR];

    /* One instruction and a jump cost what one instruction and a return do, in any event. */
    pt_estimate(&(struct pt_trial){.body = specimens[PT_BARE].call}, &empty_call);
    measure_excess(&specimens[PT_BARE_TAIL], NULL, 1, specimen_cost);

    measure_excess(&specimens[PT_SINGLE], NULL, 1, traps[PT_TRAP_SINGLE].outer);
    measure_cancelled(specimens, &traps[PT_TRAP_CANCELLED]);
    measure_excess(&specimens[PT_PAIR], NULL, 1, pair->outer);
    measure_excess(&specimens[PT_PAIR], &pair_cost, 1, pair->inner);
    for (u32 i = 0; i < pt_config.call_counters; i++)
        reports[i] = (struct pt_calibration_report){pair->inner[i], pair->outer[i], estimate.spreads[i]};
    measure_tail(specimens, &traps[PT_TRAP_TAIL]);

    pt_estimate(&(struct pt_trial){.body = specimens[PT_PAIR].call, .source = &pair_cost, .is_lone = true},
                &estimate);
    for (u32 i = 0; i < pt_config.call_counters; i++)
        reports[i].lone = traps[PT_TRAP_LONE].inner[i] = max(estimate.values[i] - specimen_cost[i], 0LL);
}

static int probe_specimen(struct pt_probe *probe, struct pt_live_site *live,
                          const struct pt_specimen *specimen, int pool)
{
    return pt_probe_register(probe, live, &(struct kprobe){.addr = (kprobe_opcode_t *)specimen->code}, pool);
}

/* False if the kernel never gets round to it, which means that it is switched off. */
static bool wait_for_mechanism(struct pt_probe *probes, enum pt_mechanism mechanism)
{
    for (int poll = 0, ready = 0; poll < OPTIMISER_POLLS; poll++) {
        while (pt_arch_uses(&probes[ready].kretprobe.kp, mechanism))
            if (++ready == 3)
                return true;
        msleep(OPTIMISER_POLL_MS);
    }
    return false;
}

int pt_traps_calibrate(u32 mechanisms, struct pt_probe *probes)
{
    static const struct pt_calibrator calibrator = {.measure = measure_traps, .copy = pt_copy_traps};

    for (u32 mechanism = 0; mechanism < PT_MECHANISM_COUNT; mechanism++, probes += 3) {
        const struct pt_specimen *specimens = pt_specimens[mechanism];
        int error;

        if (!(mechanisms & ~calibrated & BIT(mechanism)) || !pt_config.call_counters)
            continue;
        if (!calibrated)
            pt_lookup_calibrate();
        pt_site_init_own(&single_live, &idle_site);
        pt_site_init_own(&pair_live, &pair_site);
        pt_site_init_own(&tail_live, &tail_site);
        error = probe_specimen(&probes[0], &single_live, &specimens[PT_SINGLE], 0)
                    ?: probe_specimen(&probes[1], &pair_live, &specimens[PT_PAIR], POOL_SIZE)
                    ?: probe_specimen(&probes[2], &tail_live, &specimens[PT_PAIR_TAIL], POOL_SIZE);
        if (error) {
            pt_probes_unregister(probes, 3, NULL, NULL);
            return error;
        }
        pt_lookup_count_steps(probes, 3);
        if (wait_for_mechanism(probes, mechanism))
            pt_calibrate(&calibrator, mechanism);
        calibrated |= BIT(mechanism);
    }
    return 0;
}
