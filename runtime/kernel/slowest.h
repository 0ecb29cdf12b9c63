// SPDX-License-Identifier: GPL-2.0-only
/*
 * --slowest. Each CPU knows the costs of its own most costly calls, and sends a call only if it is among
 * them. pmtap-run chooses among those. A callee is always sent, since the cost of its caller is not known
 * yet.
 */
#pragma once

#include "abi/slow_call.h"
#include "kernel/site.h"

#include <linux/ptrace.h>

/* A call keeps them until its return, just before the site's entry data. */
#define PT_SAVED_ARGUMENTS_SIZE (PT_CALL_ARGUMENTS * sizeof(u64))

/* Context: process. */
int pt_slowest_create(void);
/* Before the profiles are sent: the calls that follow compete only with each other. */
void pt_slowest_restart(void);
void pt_slowest_report(struct pt_status *status);

/* Context: any, with the CPU claimed. */

static __always_inline void pt_save_arguments(char *entry_data, const struct pt_regs *registers)
{
    u64 *saved = (u64 *)(entry_data - PT_SAVED_ARGUMENTS_SIZE);

#ifdef CONFIG_X86_64
    saved[0] = registers->di;
    saved[1] = registers->si;
    saved[2] = registers->dx;
    saved[3] = registers->cx;
    saved[4] = registers->r8;
    saved[5] = registers->r9;
    saved[6] = saved[7] = 0;
#else
#pragma GCC unroll 8
    for (u32 i = 0; i < PT_CALL_ARGUMENTS; i++)
        saved[i] = registers->regs[i];
#endif
}

struct pt_cpu;
struct pt_call;

/* When the call's cost is in the worker, and in the profile. */
void pt_slowest_consider(struct pt_cpu *cpu, const struct pt_live_site *live, const struct pt_call *call);
