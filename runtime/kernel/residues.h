// SPDX-License-Identifier: GPL-2.0-only
/* Calibrates what interrupts and context switches leave in a call, outside the hooks that bound them. */
#pragma once

/* Context: process, with tracking started. */
void pt_residues_calibrate(void);
