// SPDX-License-Identifier: GPL-2.0-only
/* Calibrates what an interrupt leaves in a call, outside the hooks that bound it. */
#pragma once

/* Context: process, with tracking calibrated. */
void pt_residues_calibrate(void);
