// SPDX-License-Identifier: GPL-2.0-only
/* What the .c files of this folder use of the C library, whether or not there is one. Never for a header. */
#pragma once

#ifdef PT_IN_KERNEL
#undef NULL
#undef true
#undef false
#undef memcpy
#undef memset
#define NULL ((void *)0)
#define true 1
#define false 0
#define memcpy __builtin_memcpy
#define memset __builtin_memset
#else
#include <string.h>
#endif
