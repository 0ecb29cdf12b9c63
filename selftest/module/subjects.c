// SPDX-License-Identifier: GPL-2.0-only
#include "subjects.h"

#include <linux/cache.h>
#include <linux/delay.h>
#include <linux/kernel.h>

#ifdef CONFIG_ARM64
#define LOOP(turns) asm volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(turns) : : "cc")
#define KEPT_REGISTER "x19"
#define CALL_LOOP(left, child)                                                                               \
    asm volatile("1: mov x0, %1; bl " #child "; subs %0, %0, #1; b.ne 1b"                                    \
                 : "+r"(left)                                                                                \
                 : "i"(SHORT_TURNS)                                                                          \
                 : "cc", "memory", "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", \
                   "x12", "x13", "x14", "x15", "x16", "x17", "x30")
#else
#define LOOP(turns) asm volatile("1: dec %0; jnz 1b" : "+r"(turns) : : "cc")
#define KEPT_REGISTER "rbx"
#define CALL_LOOP(left, child)                                        \
    asm volatile("1: movl %2, %%edi; call " #child "; dec %0; jnz 1b" \
                 : "+r"(left), ASM_CALL_CONSTRAINT                    \
                 : "i"(SHORT_TURNS)                                   \
                 : "cc", "memory", "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11")
#endif

#define DEFINE_LOOP(name)                  \
    SUBJECT void name(unsigned long turns) \
    {                                      \
        LOOP(turns);                       \
    }

#define DEFINE_PARENT(name, child)                                 \
    SUBJECT void name(void)                                        \
    {                                                              \
        register unsigned long left asm(KEPT_REGISTER) = CHILDREN; \
                                                                   \
        CALL_LOOP(left, child);                                    \
    }

DEFINE_LOOP(selftest_short)
DEFINE_LOOP(selftest_child)
DEFINE_LOOP(selftest_child_twin)
DEFINE_LOOP(selftest_interrupted)
DEFINE_LOOP(selftest_interrupted_twin)
DEFINE_LOOP(selftest_hot)
DEFINE_LOOP(selftest_warm)
DEFINE_PARENT(selftest_parent, selftest_child)
DEFINE_PARENT(selftest_parent_twin, selftest_child_twin)

SUBJECT void selftest_sleeper(unsigned long turns)
{
    unsigned long again = turns;

    LOOP(turns);
    usleep_range(SLEEP_MS * 1000UL, SLEEP_MS * 1000UL + 1);
    LOOP(again);
}

/* More than a first-level cache holds. */
static __used u8 selftest_data[256 << 10];

SUBJECT void selftest_loader(void)
{
    for (size_t i = 0; i < sizeof(selftest_data); i += SMP_CACHE_BYTES)
        READ_ONCE(selftest_data[i]);
}
