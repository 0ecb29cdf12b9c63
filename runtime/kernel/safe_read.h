// SPDX-License-Identifier: GPL-2.0-only
/* The one way in which a handler reads memory that is not pmtap's. Context: any. */
#pragma once

#include "abi/script.h"

#include <linux/types.h>

/* Returns 0, -EFAULT, or -ENODEV for a device's memory, where a mere read can lose data or hang the bus. */
int pt_read_foreign(void *out, enum pt_address_space space, u64 address, size_t size);
