// SPDX-License-Identifier: GPL-2.0-only
/*
 * A specimen is called inside a trial, and holds a mark, so its probes divide the trial into these steps:
 *
 *     bare:    start ------------- 0 ------------- mark -- 1 -- mark ------------- 2 ------------- mark
 *     probed:  start -- 0 -- entry ------ 1 ------------ mark --------- 2 ------- return -- 3 -- mark
 *
 * Each trap is what it takes to make the probed steps add up to the bare ones, and steps 1 and 2 to the
 * specimen's own cost. Step 1 is taken to be half_reading: any other choice moves every entry and return
 * alike.
 */
#include "providers/function/traps.h"

#include "arch/arch.h"
#include "kernel/calibrate.h"
#include "providers/function/detours.h"

static unsigned long tried_mechanisms;
static int knows_sharing;
struct pt_live_site pt_specimen_live;

static void do_nothing_at_return(struct pt_context *c)
{
}

/* Where the tail call's specimen has hooked the return already. */
static void learn_trampoline(struct pt_context *c)
{
    const struct pt_pair *caller = pt_innermost_pair();

    if (caller && caller->live == &pt_specimen_live)
        pt_return_trampoline = pt_arch_return_address(c->registers);
}

/* The specimens are probed through the very code that a script's sites use. */
static const struct pt_handler specimen_handlers[] = {{.run = learn_trampoline},
                                                      {.run = do_nothing_at_return}};
static const struct pt_step specimen_steps[] = {{.handler = &specimen_handlers[0]},
                                                {.handler = &specimen_handlers[1]}};
static const struct pt_site specimen_site = {
    .steps = &specimen_steps[0], .step_count = 1, .return_steps = &specimen_steps[1], .return_step_count = 1};

static bool estimate_call(void (*call)(void), enum pt_irq_state state, u32 steps,
                          struct pt_estimate *estimate)
{
    return pt_estimate(&(struct pt_trial){.body = call, .irq_state = state, .steps = steps}, estimate);
}

void pt_traps_derive_other_entry(const struct pt_traps *traps, struct pt_trap entries[2][PT_IRQ_STATES],
                                 const struct pt_trap *entry)
{
    const ptrdiff_t place = entry - entries[0];
    const bool has_pad = place >= PT_IRQ_STATES;
    struct pt_trap *other = &entries[!has_pad][place % PT_IRQ_STATES];

    *other = *entry;
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        other->columns[i].before += has_pad ? -traps->instruction[i] : traps->instruction[i];
        other->columns[i].after -= has_pad ? -traps->instruction[i] : traps->instruction[i];
    }
}

bool pt_traps_measure_pair(struct pt_cpu *cpu, enum pt_mechanism mechanism, enum pt_irq_state state,
                           struct pt_calibration_report *reports)
{
    static struct pt_estimate bare, probed;
    const struct pt_specimen *specimens = pt_specimens[mechanism];
    struct pt_trap *entry, *exit;

    if (!estimate_call(specimens[PT_BARE].call, state, 4, &bare) ||
        !estimate_call(specimens[PT_PROBED].call, state, 5, &probed))
        return false;
    entry = probed.traps[0];
    exit = probed.traps[2];
    /* The kernel may have changed its mechanism meanwhile. */
    if (entry < cpu->traps.entries[mechanism][0] || entry >= cpu->traps.entries[mechanism + 1][0])
        return false;
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        struct pt_trap_column *in = &entry->columns[i], *out = &exit->columns[i];
        /* From one mark to the next is the whole specimen, and one instruction to call it. */
        const s64 whole = bare.steps[1][i] - cpu->traps.instruction[i], to_mark = cpu->traps.half_reading[i],
                  from_mark = whole - to_mark;

        in->before += probed.steps[0][i] - (bare.steps[0][i] - to_mark);
        in->after += probed.steps[1][i] - to_mark;
        if (exit->is_known) {
            /* Another mechanism's specimen gave the return, and may be longer or shorter than this one. */
            in->after += probed.steps[2][i] - from_mark;
            in->before -= probed.steps[2][i] - from_mark;
        } else {
            out->before += probed.steps[2][i] - from_mark;
            out->after += probed.steps[3][i] - (bare.steps[2][i] - from_mark);
        }
        reports[i] =
            (struct pt_calibration_report){.inner = in->after + out->before,
                                           .outer = in->before + in->after + out->before + out->after,
                                           .spread = max(reports[i].spread, probed.spreads[i])};
    }
    entry->is_known = exit->is_known = true;
    pt_traps_derive_other_entry(&cpu->traps, cpu->traps.entries[mechanism], entry);
    return true;
}

/* Its steps are: to the caller's entry, to the callee's, to the mark, to each of the returns, and to the end.
 */
static bool measure_tail_call(struct pt_cpu *cpu, enum pt_mechanism mechanism, enum pt_irq_state state)
{
    static struct pt_estimate single, tail;
    const struct pt_specimen *specimens = pt_specimens[mechanism];
    struct pt_return_traps *traps;

    if (!estimate_call(specimens[PT_PROBED].call, state, 5, &single))
        return false;
    traps = container_of(single.traps[2], struct pt_return_traps, plain);
    /* A trial leaves out the runs that meet an unknown cost. */
    traps->tails_first.is_known = traps->tails_later.is_known = traps->tails_last.is_known = true;
    if (!estimate_call(specimens[PT_PROBED_TAIL].call, state, 7, &tail))
        return traps->tails_first.is_known = false;
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        traps->tails_first.columns[i].before += tail.steps[3][i] - single.steps[2][i];
        traps->tails_later.columns[i].before += tail.steps[4][i];
        traps->tails_last.columns[i].after += tail.steps[5][i] - single.steps[3][i];
    }
    return true;
}

struct trap_subject {
    enum pt_mechanism mechanism;
    bool has_tail_call;
};

static bool measure_traps(struct pt_cpu *cpu, const void *data, struct pt_calibration_report *reports)
{
    const struct trap_subject *subject = data;
    struct pt_trap *const preemptions[] = {NULL, &cpu->traps.entry_preemption[subject->mechanism], NULL,
                                           &cpu->traps.return_preemption, NULL};

    for (enum pt_irq_state state = PT_IRQS_OFF; state < PT_IRQ_STATES; state++)
        if (!pt_traps_measure_pair(cpu, subject->mechanism, state, reports) ||
            (subject->has_tail_call && !measure_tail_call(cpu, subject->mechanism, state)))
            return false;
    return pt_estimate_preemption(pt_specimens[subject->mechanism][PT_PROBED].call, ARRAY_SIZE(preemptions),
                                  preemptions);
}

static int probe_specimen(struct pt_probe *probe, const struct pt_specimen *specimen)
{
    const struct pt_kprobe place = {
        {.addr = (kprobe_opcode_t *)specimen->code}, PT_KPROBE_IS_SPECIMEN, &pt_searching_task};

    return pt_probe_register(probe, &pt_specimen_live, &place, pt_shared_pool());
}

void pt_traps_calibrate_sharing(struct kprobe *kprobe)
{
    const kprobe_pre_handler_t wrapper = knows_sharing ? NULL : pt_table_wrapper(kprobe);

    if (wrapper && !xchg(&knows_sharing, true))
        pt_detours_calibrate_sharing(wrapper);
}

static int calibrate_mechanism(enum pt_mechanism mechanism, struct pt_probe *probes)
{
    const struct pt_specimen *specimens = pt_specimens[mechanism];
    struct pt_probe *probe = &probes[mechanism], *tail = &probes[PT_MECHANISM_COUNT];
    const struct trap_subject subject = {mechanism,
                                         .has_tail_call = !tail->registered && mechanism != PT_JUMP};
    int error = probe_specimen(probe, &specimens[PT_PROBED]);

    if (!error && subject.has_tail_call)
        error = probe_specimen(tail, &specimens[PT_PROBED_TAIL]);
    if (error)
        return error;
    /* Once the kernel has optimised this probe, it has done so for the sites. */
    if (!pt_table_holds(&probe->own.kprobe) || !pt_table_await_mechanism(&probe->own.kprobe, mechanism)) {
        pt_calibration_fails(mechanism);
        return 0;
    }
    pt_traps_calibrate_sharing(&probe->own.kprobe);
    pt_calibrate(measure_traps, &subject, mechanism);
    return 0;
}

int pt_traps_calibrate(u32 mechanisms, struct pt_probe *probes)
{
    int error = 0;

    mechanisms &= ~(BIT(PT_WRAPPER) | BIT(PT_FAR_WRAPPER) | BIT(PT_CALLBACK));
    if (!tried_mechanisms) {
        pt_site_init_own(&pt_specimen_live, &specimen_site);
        pt_detours_calibrate_lookup();
        /* One is always calibrated, which confirms the kernel's table and gives the kretprobes' cost. */
        mechanisms = mechanisms ?: BIT(PT_STEPPED);
    }
    for (u32 mechanism = 0; !error && mechanism < PT_MECHANISM_COUNT; mechanism++)
        if (mechanisms & BIT(mechanism) && !__test_and_set_bit(mechanism, &tried_mechanisms))
            error = calibrate_mechanism(mechanism, probes);
    return error;
}
