// SPDX-License-Identifier: GPL-2.0-only
#include <linux/random.h>

void (*const test)(int irq) = add_interrupt_randomness;
