// SPDX-License-Identifier: GPL-2.0-only
#include "arch/arch.h"

#include "compat/kprobes.h"

#include <linux/uaccess.h>

#include <asm/text-patching.h>

PT_DECLARE_SPECIMENS(pt_stepped)
PT_DECLARE_SPECIMENS(pt_boosted)
PT_DECLARE_SPECIMENS(pt_emulated)
PT_DECLARE_SPECIMENS(pt_ftrace)
PT_DECLARE_SPECIMENS(pt_jump)
PT_DECLARE_SPECIMEN(pt_wrapped_bare, 2)
PT_DECLARE_SPECIMEN(pt_wrapped_probed, 1)
PT_DECLARE_SPECIMEN(pt_callback_probed, 1)

const struct pt_specimen pt_callback_specimens[3] = {PT_SPECIMEN(pt_callback_probed)};

const struct pt_specimen pt_specimens[PT_MECHANISM_COUNT][PT_SPECIMEN_COUNT] = {
    [PT_STEPPED] = PT_SPECIMENS(pt_stepped),
    [PT_BOOSTED] = PT_SPECIMENS(pt_boosted),
    [PT_EMULATED] = PT_SPECIMENS(pt_emulated),
    [PT_FTRACE] = PT_SPECIMENS(pt_ftrace),
    [PT_JUMP] = PT_SPECIMENS(pt_jump),
    [PT_WRAPPER] = {PT_SPECIMEN(pt_wrapped_bare), PT_SPECIMEN(pt_wrapped_probed)},
    [PT_CALLBACK] = {PT_SPECIMEN(pt_wrapped_bare), PT_SPECIMEN(pt_callback_probed)},
};

static enum pt_mechanism breakpoint_mechanism(const struct kprobe *probe)
{
    if (!IS_ENABLED(CONFIG_PREEMPTION) && probe->ainsn.boostable)
        return PT_BOOSTED;
#ifdef HAVE_KPROBE_EMULATION
    if (probe->ainsn.emulate_op)
        return PT_EMULATED;
#endif
    return PT_STEPPED;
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
    return mechanism == PT_JUMP ? READ_ONCE(*probe->addr) == JMP32_INSN_OPCODE
                                : pt_arch_mechanisms(probe) == BIT(mechanism);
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
    bool trapped = mechanism != PT_FTRACE && mechanism != PT_JUMP;

    return preempt_count() - (trapped ? NMI_OFFSET + HARDIRQ_OFFSET : 0);
}

unsigned long pt_arch_return_address(struct pt_regs *registers)
{
    return *(unsigned long *)registers->sp;
}

bool pt_arch_had_interrupts_on(const struct pt_regs *registers)
{
    return registers->flags & X86_EFLAGS_IF;
}

bool pt_arch_is_landing_pad(unsigned long address)
{
    /* ENDBR64, inverted so that this code holds none; then what kernels put in the place of an unused one. */
    static const u32 inverted_pads[] = {~0xfa1e0ff3U, ~0x001f0f66U, ~0xd6401f0fU};
    u32 code;

    if (!IS_ENABLED(CONFIG_X86_KERNEL_IBT) || copy_from_kernel_nofault(&code, (void *)address, sizeof(code)))
        return false;
    code = ~code;
    OPTIMIZER_HIDE_VAR(code);
    for (size_t i = 0; i < ARRAY_SIZE(inverted_pads); i++)
        if (code == inverted_pads[i])
            return true;
    return false;
}

bool pt_arch_follows_landing_pad(const struct kprobe *probe)
{
    return pt_arch_is_landing_pad((unsigned long)probe->addr - PT_LANDING_PAD_SIZE) &&
           kprobe_is_on_entry(probe);
}

void pt_arch_emulate(struct kprobe *probe, struct pt_regs *registers)
{
#ifdef HAVE_KPROBE_EMULATION
    probe->ainsn.emulate_op(probe, registers);
#endif
}

/* A second breakpoint follows the instruction's copy. Before Linux 5.13, the CPU's own single step did. */
void *pt_arch_step_end(const struct kprobe *probe)
{
#ifdef HAVE_KPROBE_EMULATION
    return probe->ainsn.insn + probe->ainsn.size;
#else
    return NULL;
#endif
}
