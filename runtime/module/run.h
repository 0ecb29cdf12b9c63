// SPDX-License-Identifier: GPL-2.0-only
/* The life of a run: reserve, attach, begin, serve, and the reverse to stop. Context: process, one caller at
 * a time. */
#pragma once

/* From pt_config. A failure leaves nothing behind. */
int pt_run_configure(void);
/* Returns 1 if the run is already over, through exit() or an error. */
int pt_run_start(void);
int pt_run_serve(void);
int pt_run_finish(void);
/* From any state. */
void pt_run_destroy(void);
