// SPDX-License-Identifier: GPL-2.0-only
#include "arch/arch.h"

#include "arch/ftrace_site.h"
#include "arch/wrapper.h"

#include <linux/kprobes.h>

PT_DECLARE_SPECIMENS(pt_stepped)
PT_DECLARE_SPECIMENS(pt_emulated)

#ifdef PT_HAS_WRAPPER
/* See wrapper.S. */
void pt_wrapped_bare(unsigned long unused), pt_wrapped_bare_again(void);
void pt_near_probed(unsigned long target), pt_far_probed(unsigned long target);

/* The callers must be equally long. In C, one target may take the compiler an instruction more than the
 * other. */
#define DECLARE_WRAPPED(name, is_far, rest)                                      \
    static noinline void call_##name(void)                                       \
    {                                                                            \
        unsigned long target;                                                    \
                                                                                 \
        asm volatile("adrp %0, pt_specimen_targets + 8 * " #is_far "\n\t"        \
                     "ldr %0, [%0, :lo12:pt_specimen_targets + 8 * " #is_far "]" \
                     : "=r"(target)                                              \
                     :                                                           \
                     : "memory");                                                \
        name(target);                                                            \
        rest;                                                                    \
        pt_mark();                                                               \
        barrier();                                                               \
    }

DECLARE_WRAPPED(pt_wrapped_bare, 0, pt_wrapped_bare_again())
DECLARE_WRAPPED(pt_near_probed, 0, )
DECLARE_WRAPPED(pt_far_probed, 1, )
#endif

#ifdef PT_HAS_CALLBACK
PT_DECLARE_SPECIMEN(pt_callback_bare, 2)
PT_DECLARE_SPECIMEN(pt_callback_probed, 1)
PT_DECLARE_SPECIMEN(pt_callback_second, 1)
PT_DECLARE_SPECIMEN(pt_callback_last, 1)

const struct pt_specimen pt_callback_specimens[3] = {
    PT_SPECIMEN(pt_callback_probed), PT_SPECIMEN(pt_callback_second), PT_SPECIMEN(pt_callback_last)};
#endif

const struct pt_specimen pt_specimens[PT_MECHANISM_COUNT][PT_SPECIMEN_COUNT] = {
    [PT_STEPPED] = PT_SPECIMENS(pt_stepped),
    [PT_EMULATED] = PT_SPECIMENS(pt_emulated),
#ifdef PT_HAS_WRAPPER
    [PT_WRAPPER] = {{NULL, call_pt_wrapped_bare}, {(void *)pt_near_probed, call_pt_near_probed}},
    [PT_FAR_WRAPPER] = {{NULL, call_pt_wrapped_bare}, {(void *)pt_far_probed, call_pt_far_probed}},
#endif
#ifdef PT_HAS_CALLBACK
    [PT_CALLBACK] = {PT_SPECIMEN(pt_callback_bare), PT_SPECIMEN(pt_callback_probed)},
#endif
};

enum pt_mechanism pt_arch_mechanism(struct kprobe *probe)
{
    return probe->ainsn.api.handler ? PT_EMULATED : PT_STEPPED;
}

u32 pt_arch_mechanisms(struct kprobe *probe)
{
    return BIT(pt_arch_mechanism(probe));
}

bool pt_arch_uses(struct kprobe *probe, enum pt_mechanism mechanism)
{
    return pt_arch_mechanism(probe) == mechanism;
}

int pt_arch_probed_preempt_count(enum pt_mechanism mechanism)
{
    return preempt_count();
}

unsigned long pt_arch_return_address(struct pt_regs *registers)
{
    return registers->regs[30];
}

bool pt_arch_had_interrupts_on(const struct pt_regs *registers)
{
    return !(registers->pstate & PSR_I_BIT) && irqs_priority_unmasked(registers);
}

bool pt_arch_is_landing_pad(unsigned long address)
{
    u32 code;

    return !copy_from_kernel_nofault(&code, (void *)address, sizeof(code)) && code == PT_CODE_BTI_C;
}

/* A probe at a function's start is on the landing pad itself. */
bool pt_arch_follows_landing_pad(const struct kprobe *probe)
{
    return false;
}

void pt_arch_emulate(struct kprobe *probe, struct pt_regs *registers)
{
    probe->ainsn.api.handler((__force u32)probe->opcode, (long)probe->addr, registers);
}

void *pt_arch_step_end(const struct kprobe *probe)
{
    return NULL;
}

int pt_arch_watch_nmis(void (*callback)(bool is_entry))
{
    return 0;
}

void pt_arch_unwatch_nmis(void)
{
}
