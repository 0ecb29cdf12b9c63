// SPDX-License-Identifier: GPL-2.0-only
#include <linux/mm_types.h>

const size_t test = offsetof(struct mm_struct, mm_mt);
