// SPDX-License-Identifier: GPL-2.0-only
/* The sample that a perf probe's handler is running for. It has one shape, whatever hardware took it. */
#pragma once

#include "abi/context.h"
#include "abi/event.h"

pt_s64 pt_sample_period(void);
pt_s64 pt_sample_precise(void);
/* `field` is one enum pt_sample_field. */
pt_s64 pt_sample_has(pt_u32 field);
/* These stop the handler (PT_ABANDONED) at a sample that lacks the field, rather than give a false 0. */
pt_s64 pt_sample_memory(struct pt_context *c, pt_u32 field);
pt_s64 pt_branch_count(struct pt_context *c);

enum pt_branch_part {
    PT_BRANCH_FROM,
    PT_BRANCH_TO,
    PT_BRANCH_CYCLES,
    PT_BRANCH_MISPREDICTED,
};

/* Branch 0 is the newest. A part that the hardware did not record is an error, which `try` can catch. */
pt_s64 pt_branch(struct pt_context *c, pt_u32 where, pt_s64 index, enum pt_branch_part part);

/* For `pmtap sample`: sends the sample as one record, with those of `fields` that it has. */
void pt_send_sample(struct pt_context *c, pt_u32 fields);
