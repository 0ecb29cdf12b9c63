// SPDX-License-Identifier: GPL-2.0-only
/* Calibrates what the kernel's way to a kprobe costs for each other that it passes. Context: process. */
#pragma once

#include <linux/kprobes.h>

void pt_detours_calibrate_lookup(void);
/* `wrapper` is the handler that the kernel gives to an address with several probes. */
void pt_detours_calibrate_sharing(kprobe_pre_handler_t wrapper);
