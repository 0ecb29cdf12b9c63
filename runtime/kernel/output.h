// SPDX-License-Identifier: GPL-2.0-only
/* Records on their way to pmtap-run. */
#pragma once

#include "kernel/cpu.h"

struct vm_area_struct;

/* Context: process. */
int pt_output_create(void);
void pt_output_destroy(void);
int pt_output_map(struct vm_area_struct *area);
/* Whether the reader has been called to a ring. If not, it is woken when it has something to read. */
bool pt_output_poll(void);

/*
 * Context: that of the worker. A record that finds no room is counted as lost, unless the worker may wait.
 * The payload is `head` and then `tail`.
 */
void pt_output_send(struct pt_worker *worker, enum pt_record_kind kind, u32 id, const void *head,
                    size_t head_size, const void *tail, size_t tail_size);
/* For a record that is written piece by piece to the worker's ring. */
bool pt_output_begin(struct pt_worker *worker, const struct pt_record *record);
/* Lets the reader see what the worker has written. */
void pt_output_publish(struct pt_worker *worker);
/* The same, touching nothing that CPUs share. The reader sees it when the ring fills, or when the run ends.
 */
void pt_output_publish_in_any_order(struct pt_worker *worker);

/*
 * The process worker claims a CPU while probes are firing, so that none can interrupt it and want its locks.
 * It lets go only to wait for room.
 */
void pt_process_worker_claim(void);
void pt_process_worker_release(void);
