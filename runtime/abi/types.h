// SPDX-License-Identifier: GPL-2.0-only
/* Exact types for code that may include neither the kernel's headers nor libc's. */
#pragma once

typedef unsigned char pt_u8;
typedef unsigned short pt_u16;
typedef unsigned int pt_u32;
typedef unsigned long long pt_u64;
typedef int pt_s32;
typedef long long pt_s64;

#ifndef PT_IN_KERNEL
#include <stdbool.h>
#elif !defined(bool)
typedef _Bool bool;
#endif

#define PT_S64_MAX 0x7fffffffffffffffLL
#define PT_S64_MIN (-PT_S64_MAX - 1)

#define PT_MAYBE_UNUSED __attribute__((unused))
#define PT_NOINLINE __attribute__((__noinline__))
/* For a hot path: all that it calls is inlined, but for what is marked as not to be. */
#define PT_FLATTEN __attribute__((__noinline__, __flatten__))
#define pt_likely(condition) __builtin_expect(!!(condition), 1)
#define pt_unlikely(condition) __builtin_expect(!!(condition), 0)
