// SPDX-License-Identifier: GPL-2.0-only
/* The one way in which a handler reads or writes memory that is not pmtap's. Context: any. */
#pragma once

#include "abi/script.h"

#include <linux/types.h>

/* Returns 0, -EFAULT, or -ENODEV for a device's memory, where a mere read can lose data or hang the bus. */
int pt_read_foreign(void *out, enum pt_address_space space, u64 address, size_t size);
/* 0 if it cannot be read. */
unsigned long pt_kernel_word(const void *address);
/* The same errors as a read. A word, or a half or a quarter of one, is written by one store. */
int pt_write_foreign(enum pt_address_space space, u64 address, const void *bytes, size_t size);
