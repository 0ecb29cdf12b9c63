// SPDX-License-Identifier: GPL-2.0-only
/* See arch/wrapper.h. The function's call of the wrapper has pushed the address of its body. */
#include <linux/linkage.h>

#include <asm/nospec-branch.h>
#include <asm/ptrace-abi.h>
#include <asm/unwind_hints.h>

#ifdef PT_HAS_WRAPPER

#ifdef CONFIG_SMP
#define PT_THIS_CPU(variable) %gs:variable(%rip)
#else
#define PT_THIS_CPU(variable) variable(%rip)
#endif

	.text

	.macro save_arguments
	movq	%rdi, RDI(%rsp)
	movq	%rsi, RSI(%rsp)
	movq	%rdx, RDX(%rsp)
	movq	%rcx, RCX(%rsp)
	movq	%r8, R8(%rsp)
	movq	%r9, R9(%rsp)
	.endm

	.macro save_others
	movq	%rbx, RBX(%rsp)
	movq	%r10, R10(%rsp)
	movq	%r11, R11(%rsp)
	movq	%r12, R12(%rsp)
	movq	%r13, R13(%rsp)
	movq	%r14, R14(%rsp)
	movq	%r15, R15(%rsp)
	.endm

	.macro wrapper name, kind, is_full
SYM_CODE_START(\name)
	UNWIND_HINT type=UNWIND_HINT_TYPE_CALL sp_reg=ORC_REG_SP sp_offset=16
	ANNOTATE_NOENDBR
#ifdef CALL_DEPTH_ACCOUNT
	CALL_DEPTH_ACCOUNT
#endif
	/* Without the body's address between them, the frame is that of any function which the caller calls. */
	popq	%r11
	UNWIND_HINT_FUNC
	pushq	%rbp
	movq	%rsp, %rbp
	subq	pt_wrapper_room(%rip), %rsp
	movq	%r11, RIP(%rsp)
	save_arguments
	.if \is_full
	movq	%rax, RAX(%rsp)
	save_others
	.endif
	movq	%rsp, %rdi
	movq	%r11, %rsi
	call	pt_wrapper_enter_\kind
	movq	RDI(%rsp), %rdi
	movq	RSI(%rsp), %rsi
	movq	RDX(%rsp), %rdx
	movq	RCX(%rsp), %rcx
	movq	R8(%rsp), %r8
	movq	R9(%rsp), %r9
	movq	RIP(%rsp), %r11
	testb	%al, %al
	jnz	1f
	leave
	pushq	%r11
	RET

1:	addq	$FRAME_SIZE, %rsp
	call	pt_wrapper_go_to_body
	subq	$FRAME_SIZE, %rsp
	movq	%rax, RAX(%rsp)
	.if \is_full
	save_arguments
	save_others
	.else
	movq	%rdx, RDX(%rsp)
	.endif
	movq	%rsp, %rdi
	call	pt_wrapper_leave_\kind
	movq	RAX(%rsp), %rax
	movq	RDX(%rsp), %rdx
	leave
	RET
SYM_CODE_END(\name)
	.endm

SYM_FUNC_START_LOCAL(pt_wrapper_go_to_body)
	pushq	%r11
	UNWIND_HINT_FUNC
	RET
SYM_FUNC_END(pt_wrapper_go_to_body)

	wrapper pt_wrapper_uncounted, uncounted, 0
	wrapper pt_wrapper_uncounted_full, uncounted, 1
	wrapper pt_wrapper_detailed, detailed, 0
	wrapper pt_wrapper_counted, counted, 0
	wrapper pt_wrapper_counted_full, counted, 1
.Lend:

	.macro gate name, flag, wrapper
SYM_CODE_START(\name)
	UNWIND_HINT type=UNWIND_HINT_TYPE_CALL sp_reg=ORC_REG_SP sp_offset=8
	ANNOTATE_NOENDBR
	cmpb	$0, PT_THIS_CPU(\flag)
	jne	\wrapper
#ifdef CALL_DEPTH_ACCOUNT
	CALL_DEPTH_ACCOUNT
#endif
	RET
SYM_CODE_END(\name)
	.endm

	gate pt_wrapper_gate, pt_is_watching, pt_wrapper_counted
	gate pt_wrapper_gate_full, pt_is_watching, pt_wrapper_counted_full
	gate pt_wrapper_open_gate, pt_always, pt_wrapper_counted
	gate pt_wrapper_open_gate_full, pt_always, pt_wrapper_counted_full

	.pushsection .rodata
	.balign	8
SYM_DATA(pt_wrappers_size, .quad .Lend - pt_wrapper_uncounted)
	.popsection

#endif
