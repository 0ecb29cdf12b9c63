// SPDX-License-Identifier: GPL-2.0-only
/* Newer kernels keep x86's cpuid_eax in a header of its own. */
#pragma once

#ifdef HAVE_CPUID_HEADER
#include <asm/cpuid/api.h>
#else
#include <asm/processor.h>
#endif
