// SPDX-License-Identifier: GPL-2.0-only
#include "providers/function/kprobe.h"

#include "arch/arch.h"
#include "compat/kprobes.h"
#include "kernel/call.h"
#include "kernel/memory.h"

#include <linux/delay.h>
#include <linux/module.h>
#include <linux/uaccess.h>

enum {
    JUMP_POLL_MS = 4,
    JUMP_POLLS = 500,
};

static struct pt_probe *probe_of(struct kprobe *kprobe)
{
    return container_of(kprobe, struct pt_probe, own.kprobe);
}

/* The kernel's way to this probe passes others, which come and go. So it is gone over again for each hit. */
static noinline struct pt_trap *add_detours(struct pt_cpu *cpu, struct pt_probe *probe, struct pt_trap *base,
                                            enum pt_mechanism mechanism)
{
    struct pt_trap_sum *sum = pt_trap_sum_start(cpu, base);

    pt_table_add_detours(sum, &cpu->traps, &probe->own.kprobe, mechanism);
    if (READ_ONCE(probe->has_other_tracer))
        pt_table_meet_tracer(sum, &probe->own.kprobe);
    return &sum->trap;
}

static __always_inline void run_site(struct pt_cpu *cpu, const struct pt_probe *probe,
                                     struct pt_regs *registers)
{
    if (unlikely(probe->live->is_part) && pt_call_continues(cpu, probe->live, pt_innermost_pair()))
        return;
    if (probe->pool)
        pt_pool_enter(cpu, probe->pool, probe->live, registers);
    else
        pt_hit_run(cpu, probe->live, &probe->live->in, registers);
}

/* Returns whether the probed instruction has been emulated. That is done here, since its cost varies. */
static PT_FLATTEN bool enter_site(struct pt_cpu *cpu, struct pt_probe *probe, struct pt_regs *registers)
{
    struct kprobe *kprobe = &probe->own.kprobe;
    const enum pt_mechanism mechanism = pt_arch_mechanism(kprobe);
    struct pt_trap *trap =
        &cpu->traps.entries[mechanism][probe->follows_landing_pad][pt_arch_had_interrupts_on(registers)];
    const bool is_alone = list_empty(&kprobe->list);
    const bool is_plain = is_alone && !cpu->account.watching && !READ_ONCE(probe->has_other_tracer) &&
                          !(mechanism == PT_STEPPED && pt_arch_step_end(kprobe));

    cpu->preempt = pt_arch_probed_preempt_count(mechanism);
    if (!is_plain)
        trap = add_detours(cpu, probe, trap, mechanism);
    pt_hit_advance(cpu, mechanism == PT_FTRACE || mechanism == PT_JUMP
                            ? pt_trap_with_preemption(cpu, trap, &cpu->traps.entry_preemption[mechanism])
                            : trap);
    run_site(cpu, probe, registers);
    if (mechanism != PT_EMULATED || !is_alone)
        return false;
    pt_arch_emulate(kprobe, registers);
    return true;
}

static int on_counted(struct kprobe *kprobe, struct pt_regs *registers)
{
    struct pt_hit hit;
    bool is_emulated;

    if (!pt_hit_begin(&hit)) {
        pt_hit_count_reentry(probe_of(kprobe)->live);
        return 0;
    }
    is_emulated = enter_site(hit.cpu, probe_of(kprobe), registers);
    pt_hit_end(&hit);
    return is_emulated;
}

static PT_FLATTEN int on_uncounted(struct kprobe *kprobe, struct pt_regs *registers)
{
    const struct pt_probe *probe = probe_of(kprobe);
    unsigned long flags;
    struct pt_cpu *cpu = pt_cpu_claim(&flags);

    if (unlikely(!cpu)) {
        pt_hit_count_reentry(probe->live);
        return 0;
    }
    pt_load_begins(cpu);
    if (unlikely(probe->live->is_part | probe->live->has_parts))
        cpu->preempt = pt_arch_probed_preempt_count(pt_arch_mechanism(kprobe));
    run_site(cpu, probe, registers);
    pt_load_ends(cpu);
    pt_cpu_release(cpu, flags);
    return 0;
}

#ifdef HAVE_KPROBE_FAULT_HANDLER
/* Before Linux 5.14, each fault that a handler's read survives is counted as a missed hit. */
static int on_fault(struct kprobe *kprobe, struct pt_regs *registers, int trap)
{
    atomic_long_inc(&probe_of(kprobe)->faults);
    return 0;
}
#endif

struct pt_probe *pt_probe_of(struct kprobe *kprobe)
{
    return kprobe->pre_handler == on_counted ? probe_of(kprobe) : NULL;
}

int pt_kprobe_aim(struct kprobe *kprobe, struct pt_live_site *live)
{
    const struct pt_site *site = live->site;
    const size_t size = strlen(site->module ?: "") + sizeof(":") + strlen(site->text.symbol);

    /* Once for each site, however often its module comes. A registered kprobe points at its name. */
    live->provider = live->provider ?: pt_reserve(1, size);
    if (!live->provider)
        return -ENOMEM;
    snprintf(live->provider, size, "%s%s%s", site->module ?: "", site->module ? ":" : "", site->text.symbol);
    kprobe->symbol_name = live->provider;
    kprobe->offset = site->text.offset;
    return 0;
}

int pt_probe_register(struct pt_probe *probe, struct pt_live_site *live, const struct pt_kprobe *place,
                      const struct pt_pool *pool)
{
    struct kprobe *kprobe = &probe->own.kprobe;
    int error;

    *probe = (struct pt_probe){.own = *place, .live = live};
    kprobe->pre_handler = pt_config.call_counters ? on_counted : on_uncounted;
#ifdef HAVE_KPROBE_FAULT_HANDLER
    kprobe->fault_handler = on_fault;
#endif
    error = PT_FALLIBLE(register_kprobe(kprobe));
    if (error)
        return error;
    probe->registered = true;
    probe->follows_landing_pad = pt_arch_follows_landing_pad(kprobe);
    /* Anywhere else, what would be replaced is no return address. */
    if (pool && !kprobe_is_on_entry(kprobe)) {
        probe->is_leaving = true;
        pt_probes_unregister(probe, 1);
        return -EINVAL;
    }
    WRITE_ONCE(probe->pool, pool);
    return 0;
}

static bool may_leave_jump_in_module(const struct pt_probe *probe)
{
    const struct kprobe *kprobe = &probe->own.kprobe;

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
        const struct kprobe *kprobe = &probe->own.kprobe;
        kprobe_opcode_t code;

        while (probe->leaves_jump && polls < JUMP_POLLS &&
               !copy_from_kernel_nofault(&code, kprobe->addr, sizeof(code)) && code != kprobe->opcode) {
            msleep(JUMP_POLL_MS);
            polls++;
        }
        probe->leaves_jump = false;
    }
}

void pt_probes_unregister(struct pt_probe *probes, size_t count)
{
    /* Static, so that removal cannot fail. The callers' lock guards them. */
    enum {
        BATCH = 1024
    };
    static struct kprobe *batch[BATCH];

    for (size_t next = 0; next < count;) {
        int batched = 0;

        for (; next < count && batched < BATCH; next++) {
            struct pt_probe *probe = &probes[next];

            if (!probe->registered || !probe->is_leaving)
                continue;
            probe->registered = false;
            probe->leaves_jump = may_leave_jump_in_module(probe);
            batch[batched++] = &probe->own.kprobe;
        }
        unregister_kprobes(batch, batched);
    }
    await_jumps_gone(probes, count);
}
