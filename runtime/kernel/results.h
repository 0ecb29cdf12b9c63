// SPDX-License-Identifier: GPL-2.0-only
/* Sends pmtap-run what the run has come to so far. Context: process, through the process worker. */
#pragma once

#include "kernel/site.h"

void pt_results_send_site(struct pt_live_site *live);
/* The profile, what each site missed, and the losses. */
void pt_results_send(void);
/* The error that stopped the run, if there is one. */
bool pt_results_send_error(void);
/* Says why a guard ended the run, if one did. */
void pt_results_send_halt(void);
