// SPDX-License-Identifier: GPL-2.0-only
/* Where an event's samples fell. `events` is what samples stand for: the sum of their periods. */
#pragma once

#include "results/listing.h"

#define SAMPLES_FORMAT "pmtap-samples"
#define SAMPLES_VERSION 1

/* The module of a row that is a program's time in user space. */
#define USER_MODULE "[user]"

struct sampled_function {
    const char *name, *module;
    uint64_t instance; /* as in a profile */
    struct row_key key;
    uint64_t samples, events;
    listing instructions; /* those with samples, and their neighbours */
};

struct sampled_stack {
    string_vec frames; /* the outermost first */
    uint64_t samples, events;
};

struct code_place {
    const char *function, *module;
    uint64_t offset;
};

/* The samples of one instruction that reached one symbol, or one page without a symbol, from one source. */
struct sampled_load {
    struct code_place place;
    const char *symbol; /* may be NULL */
    uint64_t first_address, last_address;
    uint64_t source; /* perf's bits; 0 if the hardware gave none */
    uint64_t samples;
    uint64_t timed, latency_total, latency_max; /* of the samples that had a latency */
};

struct sampled_branch {
    struct code_place from, to;
    uint64_t taken;
    uint64_t judged, mispredicted; /* of the records that say whether it was predicted */
    uint64_t timed, cycles_total;  /* of those that have the cycles since the branch before */
};

struct samples {
    struct arena arena;
    struct machine_facts machine;
    struct losses losses;
    string_vec notes;
    struct interval interval;
    const char *event;
    const char *split;            /* as in a profile */
    uint64_t period, hz, precise; /* with `hz`, the period is the mean */
    uint64_t samples, events;
    string_vec within;            /* only the samples taken inside these were kept */
    uint64_t all_samples;         /* before that choice */
    bool has_loads, has_branches; /* they were asked for */
    VEC(struct sampled_function) functions;
    VEC(struct sampled_stack) stacks;
    VEC(struct sampled_load) loads;
    VEC(struct sampled_branch) branches;
};

extern const struct field samples_fields[], sampled_function_fields[], sampled_stack_fields[], load_fields[],
    branch_fields[];

void load_add(struct sampled_load *sum, const struct sampled_load *part);
void branch_add(struct sampled_branch *sum, const struct sampled_branch *part);
/* Puts the heaviest first, in every list. */
void samples_sort(struct samples *samples);
/* Such as "L2" or "remote RAM"; NULL if the source does not say. */
const char *load_level(struct arena *arena, uint64_t source);
/* A row of a profile with its name, module, instance and key. */
struct profile_row sampled_identity(const struct sampled_function *function);
const char *sampled_label(struct arena *arena, const struct sampled_function *function);
const char *place_text(struct arena *arena, const struct code_place *place);
/* For a diff: each function is a row, whose mean is its events and whose error is that of so many samples. */
void samples_as_profile(const struct samples *samples, struct profile *profile);
