// SPDX-License-Identifier: GPL-2.0-only
/*
 * The functions that are measured. The compiler begins and ends them as it does the kernel's own, so that
 * they are attached in the same ways. All that lies between is assembly. A twin has the same code as another
 * function, and is left undisturbed.
 */
#pragma once

#include "lengths.h"

/* Twins must stay apart, and every function must keep its name. */
#ifdef __clang__
#define SUBJECT noinline __used
#else
#define SUBJECT __attribute__((noipa)) __used
#endif

/* Each is a loop. */
void selftest_short(unsigned long turns);
void selftest_child(unsigned long turns);
void selftest_child_twin(unsigned long turns);
void selftest_interrupted(unsigned long turns);
void selftest_interrupted_twin(unsigned long turns);
void selftest_hot(unsigned long turns);
void selftest_warm(unsigned long turns);

/* Each calls its child CHILDREN times, for SHORT_TURNS. */
void selftest_parent(void);
void selftest_parent_twin(void);

/* A loop, then SLEEP_MS of sleep, then the loop again. */
void selftest_sleeper(unsigned long turns);
/* Reads selftest_data, and nothing else. */
void selftest_loader(void);
