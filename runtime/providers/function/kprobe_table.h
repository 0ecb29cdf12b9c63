// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel's hash table of kprobes. Each probe that it passes on its way to one of ours adds to that hit's
 * trap: those before it in its chain, and those at the same address, which share a list.
 */
#pragma once

#include "kernel/hit.h"

#include <linux/kprobes.h>

/* What one run of pmtap tells another about its kprobes. */
#define PT_KPROBE_IS_DETECTOR 0x706d7461704d524bULL /* its handler is pt_on_detector */
#define PT_KPROBE_IS_SPECIMEN 0x706d746170535043ULL /* only calibration hits it */

struct pt_kprobe {
    struct kprobe kprobe;
    u64 kind;                      /* one of those, or 0 */
    struct task_struct **searcher; /* of a specimen: its run's pt_searching_task */
};

/* The task that is looking for other tracers' ftrace hooks, which it does by registering one. */
extern struct task_struct *pt_searching_task;

/* Context: process. `anchor` has only just been registered, which puts it at the head of its chain. */
void pt_table_find(struct kprobe *anchor);
/* With probes that are registered at several addresses. Unless each is where it should be, the table is not
 * used. */
bool pt_table_holds(const struct kprobe *kprobe);
/* The handler of the kernel's wrapper around that probe, or null if it has none. */
kprobe_pre_handler_t pt_table_wrapper(struct kprobe *kprobe);
/* The kernel makes a probe a jump some time after it is registered. False if it never gets round to it. */
bool pt_table_await_mechanism(struct kprobe *kprobe, enum pt_mechanism mechanism);
/* Calls `visit` for every registered kprobe, under RCU. False if the table is not known. */
bool pt_table_visit(void (*visit)(struct kprobe *kprobe, void *data), void *data);

/* Context: any. */
/* For any run of pmtap. Two runs would otherwise take each other's search for a new tracer, without end. */
bool pt_current_is_searching(void);
u64 pt_kprobe_kind(const struct kprobe *kprobe);
/* The handler of a kprobe that is put beside another tracer's, to tell when that is hit. */
int pt_on_detector(struct kprobe *kprobe, struct pt_regs *registers);

/* Context: a hit of `kprobe`. */
void pt_table_add_detours(struct pt_trap_sum *sum, const struct pt_traps *traps, struct kprobe *kprobe,
                          enum pt_mechanism mechanism);
void pt_table_meet_tracer(struct pt_trap_sum *sum, const struct kprobe *kprobe);
