// SPDX-License-Identifier: GPL-2.0-only
/*
 * Connects the counters to QEMU's instruction count, to the instructions that reach them, and to the APIC.
 * The counters catch up only when something could tell: an access, a change of privilege, or a timer that is
 * set for the next overflow. While the guest runs, all of it happens on the CPU's thread.
 */
#include "qemu/osdep.h"

#include "counters.h"
#include "cpu.h"
#include "exec/exec-all.h"
#include "exec/helper-proto.h"
#include "hooks.h"
#include "hw/boards.h"
#include "hw/i386/apic_internal.h"
#include "migration/vmstate.h"
#include "sysemu/cpu-timers.h"
#include "sysemu/runstate.h"
#include "sysemu/sysemu.h"
#include "tcg/helper-tcg.h"

enum {
    INTEL_PMU_LEAF = 0xa,
    INTEL_PMU_VERSION = 2,
    INTEL_LISTED_EVENTS = 7,
    INTEL_MISSING_EVENTS = 0x78, /* those of the cache and of branches */
    FIRST_AMD_FAMILY_WITH_SIX = 0x15,
};

#define EXTENDED_FEATURES_LEAF 0x80000001U

bool pmu_is_present;
uint64_t pmu_repeats;

static X86CPU *cpu;
static QEMUTimer *overflow_timer;
static struct saved {
    struct counters counters;
} pmu;
static uint64_t counted; /* what retired() gave when the counters last caught up */

/*
 * QEMU charges a whole block when it enters it, and so refuses to be asked from inside one. Every instruction
 * that comes here is the last of its block, where the answer is exact.
 */
static int64_t read_clock(int64_t (*clock)(void))
{
    uint32_t was_allowed = CPU(cpu)->can_do_io;
    CPU(cpu)->can_do_io = 1;
    int64_t reading = clock();
    CPU(cpu)->can_do_io = was_allowed;
    return reading;
}

static uint64_t retired(void)
{
    return (uint64_t)read_clock(icount_get_raw) - pmu_repeats;
}

static void catch_up(void)
{
    uint64_t now = retired();
    counters_advance(&pmu.counters, now - counted);
    counted = now;
}

/* A timer that comes early does no harm, so it is only ever moved forward: each move stops the CPU. */
static void set_timer(void)
{
    uint64_t left = counters_until_interrupt(&pmu.counters);
    if (left != UINT64_MAX)
        timer_mod_anticipate_ns(overflow_timer, read_clock(icount_get) + icount_to_ns((int64_t)left));
}

/* Linux asks for an NMI, so no other mode of delivery is provided. */
static void deliver_interrupt(void)
{
    uint32_t *entry = &APIC_COMMON(cpu->apic_state)->lvt[APIC_LVT_PERFORM];
    if ((*entry & APIC_LVT_MASKED) || (*entry >> 8 & 7) != APIC_DM_NMI)
        return;
    if (pmu.counters.is_intel)
        *entry |= APIC_LVT_MASKED;
    cpu_interrupt(CPU(cpu), CPU_INTERRUPT_NMI);
}

static void on_timer(void *unused)
{
    catch_up();
    if (pmu.counters.wants_interrupt)
        deliver_interrupt();
    pmu.counters.wants_interrupt = false;
    /* A halted CPU counts nothing while the clock goes on. The interrupt that wakes it sets the timer. */
    if (!CPU(cpu)->halted)
        set_timer();
}

void pmu_note_interrupt(void)
{
    if (!pmu_is_present || timer_pending(overflow_timer))
        return;
    catch_up();
    set_timer();
}

void pmu_note_privilege(int level)
{
    if (!pmu_is_present || pmu.counters.in_user_mode == (level != 0))
        return;
    catch_up();
    pmu.counters.in_user_mode = level != 0;
    set_timer();
}

static void give_result(uint64_t value)
{
    cpu->env.regs[R_EAX] = (uint32_t)value;
    cpu->env.regs[R_EDX] = value >> 32;
}

bool pmu_rdmsr(void)
{
    uint64_t value;
    if (!pmu_is_present)
        return false;
    catch_up();
    if (!counters_read_msr(&pmu.counters, (uint32_t)cpu->env.regs[R_ECX], &value))
        return false;
    give_result(value);
    return true;
}

bool pmu_wrmsr(void)
{
    if (!pmu_is_present)
        return false;
    catch_up();
    const target_ulong *registers = cpu->env.regs;
    if (!counters_write_msr(&pmu.counters, (uint32_t)registers[R_ECX],
                            registers[R_EDX] << 32 | (uint32_t)registers[R_EAX]))
        return false;
    set_timer();
    return true;
}

void helper_pmu_rdpmc(CPUX86State *env)
{
    uint64_t value;
    bool is_allowed = !pmu.counters.in_user_mode || (env->cr[4] & CR4_PCE_MASK);
    /* A fault takes the instruction back, so the counters must not have passed it by then. */
    if (!is_allowed || !counters_read_pmc(&pmu.counters, (uint32_t)env->regs[R_ECX], &value))
        raise_exception_ra(env, EXCP0D_GPF, GETPC());
    catch_up();
    counters_read_pmc(&pmu.counters, (uint32_t)env->regs[R_ECX], &value);
    give_result(value);
}

static uint32_t family(void)
{
    return extract32(cpu->env.cpuid_version, 8, 4) + extract32(cpu->env.cpuid_version, 20, 8);
}

void pmu_amend_cpuid(uint32_t leaf, uint32_t *eax, uint32_t *ebx, uint32_t *ecx, uint32_t *edx)
{
    if (!pmu_is_present)
        return;
    if (!pmu.counters.is_intel) {
        if (leaf == EXTENDED_FEATURES_LEAF && family() >= FIRST_AMD_FAMILY_WITH_SIX)
            *ecx |= CPUID_EXT3_PERFCORE;
    } else if (leaf == 1) {
        *ecx |= CPUID_EXT_PDCM;
    } else if (leaf == INTEL_PMU_LEAF) {
        *eax =
            INTEL_PMU_VERSION | INTEL_GENERAL_COUNTERS << 8 | COUNTER_BITS << 16 | INTEL_LISTED_EVENTS << 24;
        *ebx = INTEL_MISSING_EVENTS;
        *edx = INTEL_FIXED_COUNTERS | COUNTER_BITS << 5;
    }
}

/* A guest that is restored from a snapshot goes on from another instruction count. */
static void on_run_state(void *unused, bool is_running, RunState state)
{
    if (is_running) {
        counted = retired();
        set_timer();
    } else {
        catch_up();
    }
}

static const VMStateDescription saved_form = {
    .name = "pmtap-pmu",
    .version_id = 1,
    .fields = (VMStateField[]){VMSTATE_BUFFER_UNSAFE(counters, struct saved, 0, sizeof(struct counters)),
                               VMSTATE_END_OF_LIST()},
};

static void on_machine_ready(Notifier *notifier, void *unused)
{
    if (!icount_enabled() || current_machine->smp.max_cpus != 1 || !first_cpu)
        return;
    cpu = X86_CPU(first_cpu);
    counters_reset(&pmu.counters, IS_INTEL_CPU(&cpu->env), (uint64_t)icount_to_ns(1));
    overflow_timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, on_timer, NULL);
    vmstate_register(NULL, 0, &saved_form, &pmu);
    qemu_add_vm_change_state_handler(on_run_state, NULL);
    pmu_is_present = true;
}

static void await_machine(void)
{
    static Notifier notifier = {.notify = on_machine_ready};
    qemu_add_machine_init_done_notifier(&notifier);
}

type_init(await_machine);
