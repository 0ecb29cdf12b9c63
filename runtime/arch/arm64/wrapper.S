// SPDX-License-Identifier: GPL-2.0-only
/* See arch/wrapper.h. The function has moved its return address to x9, and x30 is the address of its body. */
#include <linux/linkage.h>

#include <asm/asm-offsets.h>
#include <asm/assembler.h>

#ifdef PT_HAS_WRAPPER

	.text

	.macro save_pairs first, second, rest:vararg
	stp	x\first, x\second, [sp, #S_X0 + 8 * \first]
	.ifnb \rest
	save_pairs \rest
	.endif
	.endm

	.macro save_others
	save_pairs 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27
	str	x28, [sp, #S_X28]
	.endm

	.macro wrapper name, kind, is_full
SYM_CODE_START(\name)
	bti	c
	mov	x10, x30
	mov	x30, x9
#ifdef CONFIG_ARM64_PTR_AUTH_KERNEL
	paciasp
#endif
	stp	x29, x30, [sp, #-16]!
	mov	x29, sp
	ldr_l	x11, pt_wrapper_room
	sub	sp, sp, x11
	save_pairs 0, 1, 2, 3, 4, 5, 6, 7
	/* x9 holds nothing of the function's, so its place keeps the body's address. */
	stp	x8, x10, [sp, #S_X8]
	.if \is_full
	save_others
	.endif
	/* A kretprobe may replace this. */
	str	x9, [sp, #S_LR]
	mov	x0, sp
	mov	x1, x10
	bl	pt_wrapper_enter_\kind
	ldp	x2, x3, [sp, #S_X2]
	ldp	x4, x5, [sp, #S_X4]
	ldp	x6, x7, [sp, #S_X6]
	ldp	x8, x10, [sp, #S_X8]
	tbnz	w0, #0, 1f
	ldp	x0, x1, [sp, #S_X0]
	ldr	x30, [sp, #S_LR]
	mov	sp, x29
	ldr	x29, [sp], #16
2:	ret	x10

1:	ldp	x0, x1, [sp], #PT_REGS_SIZE
	bl	2b
	stp	x0, x1, [sp, #-PT_REGS_SIZE]!
	.if \is_full
	save_pairs 2, 3, 4, 5, 6, 7, 8, 9
	save_others
	.endif
	mov	x0, sp
	bl	pt_wrapper_leave_\kind
	ldp	x0, x1, [sp, #S_X0]
	mov	sp, x29
	ldp	x29, x30, [sp], #16
#ifdef CONFIG_ARM64_PTR_AUTH_KERNEL
	autiasp
#endif
	ret
SYM_CODE_END(\name)
	.endm

	wrapper pt_wrapper_uncounted, uncounted, 0
	wrapper pt_wrapper_uncounted_full, uncounted, 1
	wrapper pt_wrapper_detailed, detailed, 0
	wrapper pt_wrapper_counted, counted, 0
	wrapper pt_wrapper_counted_full, counted, 1
.Lend:

	/* The task may move to another CPU meanwhile, and then the gate is open. */
	.macro gate name, flag, wrapper
SYM_CODE_START(\name)
	bti	c
	get_this_cpu_offset x10
	adr_l	x11, \flag
	ldrb	w11, [x11, x10]
	get_this_cpu_offset x12
	eor	x10, x10, x12
	orr	x11, x11, x10
	cbnz	x11, \wrapper
	mov	x10, x30
	mov	x30, x9
	ret	x10
SYM_CODE_END(\name)
	.endm

	gate pt_wrapper_gate, pt_is_watching, pt_wrapper_counted
	gate pt_wrapper_gate_full, pt_is_watching, pt_wrapper_counted_full
	gate pt_wrapper_open_gate, pt_always, pt_wrapper_counted
	gate pt_wrapper_open_gate_full, pt_always, pt_wrapper_counted_full

	/*
	 * Each starts as a function does that ftrace has patched, but calls the address that it is given. For
	 * ftrace_caller, the address of an ftrace_ops comes before it.
	 */
	.macro specimen name, call
	.balign	8
	.quad	pt_specimen_ops
SYM_CODE_START_NOALIGN(\name)
	mov	x9, x30
	\call
	b	pt_mark
SYM_CODE_END(\name)
	.endm

	specimen pt_wrapped_bare, nop
	specimen pt_near_probed, "blr x0"
	specimen pt_far_probed, "blr x0"
	.global	pt_wrapped_bare_again
	.set	pt_wrapped_bare_again, pt_wrapped_bare

	.pushsection .rodata
	.balign	8
SYM_DATA(pt_wrappers_size, .quad .Lend - pt_wrapper_uncounted)
	.popsection

#endif
