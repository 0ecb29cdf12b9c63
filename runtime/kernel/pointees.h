// SPDX-License-Identifier: GPL-2.0-only
/* Puts into words what a pointer leads to. Nothing is trusted, and no lock is taken. Context: any. */
#pragma once

#include "abi/slow_call.h"

#include <linux/types.h>

#define PT_POINTEE_SIZE 512

/* `out` has PT_POINTEE_SIZE bytes. It is left empty where there is nothing to say. */
void pt_describe_pointee(enum pt_pointee kind, u64 address, char *out);
