// SPDX-License-Identifier: GPL-2.0-only
#include "arch/arch.h"

#include <linux/kprobes.h>

#include <asm/text-patching.h>

PT_DECLARE_SPECIMENS(pt_stepped)
PT_DECLARE_SPECIMENS(pt_emulated)
PT_DECLARE_SPECIMENS(pt_ftrace)
PT_DECLARE_SPECIMENS(pt_jump)

const struct pt_specimen pt_specimens[PT_MECHANISM_COUNT][PT_SPECIMEN_COUNT] = {
    [PT_STEPPED] = PT_SPECIMENS(pt_stepped),
    [PT_EMULATED] = PT_SPECIMENS(pt_emulated),
    [PT_FTRACE] = PT_SPECIMENS(pt_ftrace),
    [PT_JUMP] = PT_SPECIMENS(pt_jump),
};

static enum pt_mechanism breakpoint_mechanism(const struct kprobe *probe)
{
    return probe->ainsn.emulate_op ? PT_EMULATED : PT_STEPPED;
}

/* The kernel turns a breakpoint into a jump when it can, some time later, and may turn it back. */
u32 pt_arch_mechanisms(struct kprobe *probe)
{
    if (kprobe_ftrace(probe))
        return BIT(PT_FTRACE);
    /* Only a probe that can become a jump is wrapped in another while it is alone at its address. */
    return BIT(breakpoint_mechanism(probe)) | (list_empty(&probe->list) ? 0 : BIT(PT_JUMP));
}

bool pt_arch_uses(struct kprobe *probe, enum pt_mechanism mechanism)
{
    return mechanism != PT_JUMP || READ_ONCE(*probe->addr) == JMP32_INSN_OPCODE;
}

/* The breakpoint's trap is entered as an NMI. */
enum pt_mechanism pt_arch_mechanism(struct kprobe *probe)
{
    if (kprobe_ftrace(probe))
        return PT_FTRACE;
    return in_nmi() ? breakpoint_mechanism(probe) : PT_JUMP;
}

int pt_arch_probed_preempt_count(enum pt_mechanism mechanism)
{
    bool trapped = mechanism == PT_STEPPED || mechanism == PT_EMULATED;

    return preempt_count() - (trapped ? NMI_OFFSET + HARDIRQ_OFFSET : 0);
}

unsigned long pt_arch_return_address(struct pt_regs *registers)
{
    return *(unsigned long *)registers->sp;
}
