// SPDX-License-Identifier: GPL-2.0-only
/* How a program in the guest says what is to be counted. */
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

/* Instructions without effect that no compiler emits. Each is four bytes, and the plugin records between
 * them. */
#define X86_START_MARK 0x70401f0f   /* nopl 0x70(%rax) */
#define X86_STOP_MARK 0x71401f0f    /* nopl 0x71(%rax) */
#define ARM64_START_MARK 0xd28e0e1f /* mov xzr, #0x7070 */
#define ARM64_STOP_MARK 0xd28e0e3f  /* mov xzr, #0x7071 */

#define MARK_TEXT(word) #word
#ifdef __aarch64__
#define MARK(x86, arm64) __asm__ volatile(".inst " MARK_TEXT(arm64)::: "memory")
#else
#define MARK(x86, arm64) __asm__ volatile(".long " MARK_TEXT(x86)::: "memory")
#endif

static inline void start_recording(void)
{
    MARK(X86_START_MARK, ARM64_START_MARK);
}

static inline void stop_recording(void)
{
    MARK(X86_STOP_MARK, ARM64_STOP_MARK);
}

/* A task's calls count from the first of these system calls to the second, or to its end. A probe sees them
 * too. */
static inline void select_task(void)
{
    syscall(SYS_getsid, 0);
}

static inline void deselect_task(void)
{
    syscall(SYS_getpgid, 0);
}
