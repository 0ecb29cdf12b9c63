// SPDX-License-Identifier: GPL-2.0-only
#if !__has_include(<asm/cpuid/api.h>)
#error absent
#endif
