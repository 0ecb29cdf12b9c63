// SPDX-License-Identifier: GPL-2.0-only
/* Code whose every instruction is known: see arch/arch.h. */
#include <linux/linkage.h>

	.text

	/* A symbol within five bytes of a probe keeps the kernel from turning it into a jump. */
	.macro first_boosted name
	nop
\name\()_rest:
	.endm

	/* The kernel boosts no instruction that has this prefix. */
	.macro first_stepped name
	.byte	0x2e, 0x90
\name\()_rest:
	.endm

	.macro first_emulated name
	jmp	\name\()_rest
\name\()_rest:
	.endm

	.macro first_jump name
	movl	$0, %eax
	.endm

	.macro first_ftrace name
#ifdef CONFIG_KPROBES_ON_FTRACE
1:	call	__fentry__
#ifndef CONFIG_FTRACE_MCOUNT_USE_OBJTOOL
	.pushsection __mcount_loc, "a"
	.quad	1b
	.popsection
#endif
#endif
	.endm

	.macro specimen name, mechanism, callee
SYM_FUNC_START(\name)
#ifdef CONFIG_X86_KERNEL_IBT
	/* As in a compiled function. Since Linux 6.15 the macro above gives no landing pad. */
	.if . == \name
	ENDBR
	.endif
#endif
	first_\mechanism \name
	jmp	\callee
SYM_FUNC_END(\name)
	.endm

	.macro specimens mechanism
	specimen pt_\mechanism\()_bare, \mechanism, pt_mark
	specimen pt_\mechanism\()_probed, \mechanism, pt_mark
	specimen pt_\mechanism\()_tail, \mechanism, pt_\mechanism\()_probed
	.endm

	specimens stepped
	specimens boosted
	specimens emulated
	specimens ftrace
	specimens jump

	specimen pt_wrapped_bare, ftrace, pt_mark
	specimen pt_wrapped_probed, ftrace, pt_mark
	specimen pt_callback_probed, ftrace, pt_mark

	specimen pt_arch_unused_code, stepped, pt_mark

SYM_FUNC_START(pt_arch_known_loop)
1:	decq	%rdi
	jnz	1b
	RET
SYM_FUNC_END(pt_arch_known_loop)
