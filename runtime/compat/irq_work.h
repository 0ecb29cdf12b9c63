// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <linux/irq_work.h>

/* Linux 5.11, "irq_work: Cleanup". Before it, none is left to a thread. */
#ifndef IRQ_WORK_INIT_HARD
#define IRQ_WORK_INIT_HARD(function) \
    {                                \
        .func = (function)           \
    }
#endif
