// SPDX-License-Identifier: GPL-2.0-only
/*
 * A counter's number is part of the instruction that reads it, and choosing one through PMSELR_EL0 needs a
 * barrier. So here is a function for each, in the order of the driver's hw.idx. All have one size, and change
 * only x16, which is the result.
 */
#include <linux/linkage.h>

	.text

	.macro reader register
#ifdef CONFIG_ARM64_BTI_KERNEL
	hint	#34	/* bti c */
#endif
	mrs	x16, \register
	ret
#ifdef CONFIG_ARM64_BTI_KERNEL
	nop
#endif
	.endm

SYM_CODE_START(pt_counter_readers)
/* Linux 6.12, "perf: arm_pmu: Remove event index to counter remapping". */
#ifndef HAVE_ARM_PMU_COUNTER_MASK
	reader	pmccntr_el0
#endif
	.irp number, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30
	reader	pmevcntr\number\()_el0
	.endr
#ifdef HAVE_ARM_PMU_COUNTER_MASK
	reader	pmccntr_el0
	reader	s3_3_c9_c4_0	/* PMICNTR_EL0, which older assemblers cannot name */
#endif
SYM_CODE_END(pt_counter_readers)
