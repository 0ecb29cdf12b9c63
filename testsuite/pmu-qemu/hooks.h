// SPDX-License-Identifier: GPL-2.0-only
/* What QEMU's own files call. The script "build" inserts the calls. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* There is a PMU while instructions are counted, on a machine with one CPU. Otherwise no hook does anything.
 */
extern bool pmu_is_present;
/* How often a string instruction has gone back to its own start. QEMU counts each as an instruction. */
extern uint64_t pmu_repeats;

void pmu_amend_cpuid(uint32_t leaf, uint32_t *eax, uint32_t *ebx, uint32_t *ecx, uint32_t *edx);
void pmu_note_privilege(int level);
void pmu_note_interrupt(void);

/* These carry out the instruction, and return false if the register is not the PMU's. */
bool pmu_rdmsr(void);
bool pmu_wrmsr(void);
