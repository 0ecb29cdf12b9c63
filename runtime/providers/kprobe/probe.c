// SPDX-License-Identifier: GPL-2.0-only
#include "providers/kprobe/probe.h"

#include "arch/arch.h"
#include "kernel/hit.h"

#include <linux/delay.h>
#include <linux/module.h>
#include <linux/uaccess.h>

enum {
    JUMP_POLL_MS = 4,
    JUMP_POLLS = 500,
};

unsigned long pt_return_trampoline __read_mostly;

static PT_FLATTEN int on_single(struct kprobe *kprobe, struct pt_regs *registers)
{
    struct pt_probe *probe = container_of(kprobe, struct pt_probe, kretprobe.kp);
    enum pt_mechanism mechanism;
    struct pt_hit hit;

    if (!pt_hit_begin(&hit)) {
        pt_hit_count_reentry(probe->live);
        return 0;
    }
    mechanism = pt_arch_mechanism(kprobe);
    pt_hit_single(hit.cpu, probe->live, registers, pt_arch_probed_preempt_count(mechanism),
                  &hit.cpu->traps[mechanism][PT_TRAP_SINGLE]);
    pt_hit_end(&hit);
    return 0;
}

static PT_FLATTEN int on_uncounted(struct kprobe *kprobe, struct pt_regs *registers)
{
    struct pt_live_site *live = container_of(kprobe, struct pt_probe, kretprobe.kp)->live;
    unsigned long flags;
    struct pt_cpu *cpu = pt_cpu_claim(&flags);

    if (unlikely(!cpu)) {
        pt_hit_count_reentry(live);
        return 0;
    }
    pt_hit_uncounted(cpu, live, registers);
    pt_cpu_release(cpu, flags);
    return 0;
}

/* Null while the probe is being removed. */
static struct pt_probe *probe_of(struct kretprobe_instance *instance)
{
    BUILD_BUG_ON(offsetof(struct pt_probe, kretprobe) != 0);
    return (struct pt_probe *)get_kretprobe(instance);
}

/* Returns nonzero to leave the return alone. */
static PT_FLATTEN int on_entry(struct kretprobe_instance *instance, struct pt_regs *registers)
{
    struct pt_probe *probe = probe_of(instance);
    struct pt_pair *pair = (struct pt_pair *)instance->data;
    struct pt_hit hit;
    bool wanted;

    if (unlikely(!probe))
        return 1;
    if (!pt_hit_begin(&hit)) {
        pt_hit_count_reentry(probe->live);
        return 1;
    }
    pair->mechanism = pt_arch_mechanism(&probe->kretprobe.kp);
    pair->trap = pt_arch_return_address(registers) == pt_return_trampoline ? PT_TRAP_TAIL : PT_TRAP_PAIR;
    wanted =
        pt_hit_entry(hit.cpu, probe->live, registers, pt_arch_probed_preempt_count(pair->mechanism), pair);
    pt_hit_end(&hit);
    return !wanted;
}

static PT_FLATTEN int on_return(struct kretprobe_instance *instance, struct pt_regs *registers)
{
    struct pt_probe *probe = probe_of(instance);
    struct pt_pair *pair = (struct pt_pair *)instance->data;
    struct pt_hit hit;

    /* The CPU is never busy here: it was not at this call's entry, and handlers nest as calls do. */
    if (likely(probe) && pt_hit_begin_return(&hit) && !pt_hit_return_lone(&hit, probe->live, pair)) {
        pt_hit_return(hit.cpu, probe->live, registers, pair);
        pt_hit_end(&hit);
    }
    return 0;
}

int pt_probe_register(struct pt_probe *probe, struct pt_live_site *live, const struct kprobe *place,
                      int max_active)
{
    int error;

    *probe = (struct pt_probe){.kretprobe.kp = *place, .live = live, .has_return = max_active > 0};
    if (probe->has_return) {
        probe->kretprobe.entry_handler = on_entry;
        probe->kretprobe.handler = on_return;
        probe->kretprobe.data_size = pt_pair_size(live);
        probe->kretprobe.maxactive = max_active;
        error = PT_FALLIBLE(register_kretprobe(&probe->kretprobe));
    } else {
        probe->kretprobe.kp.pre_handler = pt_config.call_counters ? on_single : on_uncounted;
        error = PT_FALLIBLE(register_kprobe(&probe->kretprobe.kp));
    }
    probe->registered = !error;
    return error;
}

static bool may_leave_jump_in_module(const struct pt_probe *probe)
{
    const struct kprobe *kprobe = &probe->kretprobe.kp;

    return IS_ENABLED(CONFIG_OPTPROBES) && !(kprobe->flags & (KPROBE_FLAG_FTRACE | KPROBE_FLAG_GONE)) &&
           (probe->live->site->module || within_module((unsigned long)kprobe->addr, THIS_MODULE));
}

/*
 * The kernel takes an optimised probe's jump out a few ticks after its removal. If the code's module goes
 * first, it may keep the dead probe, and then warns and refuses the next one at that address. The wait has a
 * limit because another tracer may hold the jump.
 */
static void await_jumps_gone(struct pt_probe *probes, size_t count)
{
    unsigned int polls = 0;

    for (struct pt_probe *probe = probes; probe < probes + count; probe++) {
        const struct kprobe *kprobe = &probe->kretprobe.kp;
        kprobe_opcode_t code;

        while (probe->leaves_jump && polls < JUMP_POLLS &&
               !copy_from_kernel_nofault(&code, kprobe->addr, sizeof(code)) && code != kprobe->opcode) {
            msleep(JUMP_POLL_MS);
            polls++;
        }
        probe->leaves_jump = false;
    }
}

void pt_probes_unregister(struct pt_probe *probes, size_t count,
                          bool (*chosen)(const struct pt_probe *probe, const void *data), const void *data)
{
    /* Static, so that removal cannot fail. The callers' lock guards them. */
    enum {
        BATCH = 1024
    };
    static struct kretprobe *pairs[BATCH];
    static struct kprobe *singles[BATCH];

    for (size_t next = 0; next < count;) {
        int pair_count = 0, single_count = 0;

        for (; next < count && pair_count < BATCH && single_count < BATCH; next++) {
            struct pt_probe *probe = &probes[next];

            if (!probe->registered || (chosen && !chosen(probe, data)))
                continue;
            probe->registered = false;
            probe->leaves_jump = may_leave_jump_in_module(probe);
            if (probe->has_return)
                pairs[pair_count++] = &probe->kretprobe;
            else
                singles[single_count++] = &probe->kretprobe.kp;
        }
        unregister_kretprobes(pairs, pair_count);
        unregister_kprobes(singles, single_count);
    }
    await_jumps_gone(probes, count);
}
