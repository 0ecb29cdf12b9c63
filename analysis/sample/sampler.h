// SPDX-License-Identifier: GPL-2.0-only
/* `pmtap sample`: writes its script, and makes the result from its records. */
#pragma once

#include "analysis/programs/unwind.h"
#include "results/samples.h"

/* FUNCTION on a command line. */
struct function_request {
    const char *word;
    const char *module; /* a pattern; NULL for anywhere */
    const char *name;   /* a pattern */
};

typedef VEC(struct function_request) function_request_vec;

struct sample_request {
    const char *event;   /* NULL for cycles or, without a PMU, the CPU clock */
    uint64_t period, hz; /* one is 0 */
    function_request_vec within;
    enum pt_split split;
    bool with_interrupts;
    bool stacks, branches, memory;
    bool only_addresses; /* the event is a fault, which has no latency or source */
};

/* The samples that had one stack, and what they carried. */
struct hist_entry {
    const char *task;
    bool is_in_user; /* then `ip` is as its file was linked, or 0 if no symbol covers it */
    struct user_stack user;
    uint64_t interval;  /* its number */
    struct row_key key; /* unless the split is by caller */
    uint64_t ip, link_register, stack_top[PT_STACK_TOP_WORDS];
    VEC(uint64_t) callers; /* return addresses, the innermost first */
    uint64_t samples, events;
    struct table loads, branches;
};

struct raw_load {
    uint64_t source;
    const char *symbol;
    struct sampled_load load;
};

struct raw_branch {
    uint64_t from, to;
    struct sampled_branch branch;
};

struct sampler {
    const struct sample_request *request;
    struct symtab symtab;
    struct unwinder unwinder;
    struct table entries;
    VEC(struct interval) intervals;
};

void sampler_write_script(const struct sample_request *request, struct strbuf *script);
/* False if the record is not a sample, a mapping or an interval's end, or is damaged. */
bool sampler_read(struct sampler *sampler, const struct pt_record *record, struct payload *payload);
/* Once the symbol table is complete. `samples` has its arena, and the facts of the run; and its `interval`,
 * unless it is to be of the whole run. */
void sampler_summarise(struct sampler *sampler, struct samples *samples);
