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
	specimen \prefix\()_bare, "\first", "ret"
	specimen \prefix\()_bare_tail, "\first", "b \prefix\()_bare"
	specimen \prefix\()_single, "\first", "ret"
	specimen \prefix\()_pair, "\first", "ret"
	specimen \prefix\()_pair_tail, "\first", "b \prefix\()_pair"
	.endm

	/* What ftrace leaves at the start of most functions. */
	specimens pt_stepped, "mov x9, x30"
	/* Relative to the program counter, so it cannot run out of line. */
	specimens pt_emulated, "adr x9, ."

SYM_FUNC_START(pt_arch_known_loop)
1:	subs	x0, x0, #1
	b.ne	1b
	ret
SYM_FUNC_END(pt_arch_known_loop)
