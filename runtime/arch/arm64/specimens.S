// SPDX-License-Identifier: GPL-2.0-only
/* Code whose every instruction is known: see arch/arch.h. */
#include <linux/linkage.h>

	.text

	.macro specimen name, first, last
SYM_CODE_START(\name)
	\first
	\last
SYM_CODE_END(\name)
	.endm

	.macro specimens prefix, first
	specimen \prefix\()_bare, "\first", "b pt_mark"
	specimen \prefix\()_probed, "\first", "b pt_mark"
	specimen \prefix\()_tail, "\first", "b \prefix\()_probed"
	.endm

	/* What ftrace leaves at the start of most functions. */
	specimens pt_stepped, "mov x9, x30"
	/* Relative to the program counter, so it cannot run out of line. */
	specimens pt_emulated, "adr x9, ."

#if defined(CONFIG_DYNAMIC_FTRACE_WITH_REGS) && !defined(PT_HAS_WRAPPER)
	/* As the compiler leaves a function for ftrace, which makes the first NOP a move. */
	.macro traceable name
	specimen \name, "nop; nop", "b pt_mark"
	.pushsection __patchable_function_entries, "aw"
	.balign	8
	.quad	\name
	.popsection
	.endm

	specimen pt_callback_bare, "mov x9, x30; nop", "b pt_mark"
	traceable pt_callback_probed
	traceable pt_callback_second
	traceable pt_callback_last
#endif

	specimen pt_arch_unused_code, "mov x9, x30", "ret"

SYM_FUNC_START(pt_arch_known_loop)
1:	subs	x0, x0, #1
	b.ne	1b
	ret
SYM_FUNC_END(pt_arch_known_loop)
