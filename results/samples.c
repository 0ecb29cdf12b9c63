// SPDX-License-Identifier: GPL-2.0-only
#include "results/samples.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

const struct field samples_fields[] = {
    FIELD_COUNT(samples, period),
    FIELD_OPTIONAL(samples, hz),
    FIELD_COUNT(samples, precise),
    FIELD_COUNT(samples, samples),
    FIELD_OPTIONAL(samples, events),
    FIELD_OPTIONAL(samples, all_samples),
    {0},
};

const struct field sampled_function_fields[] = {FIELD_OPTIONAL(sampled_function, instance),
                                                FIELD_COUNT(sampled_function, samples),
                                                FIELD_OPTIONAL(sampled_function, events),
                                                {0}};

const struct field sampled_stack_fields[] = {
    FIELD_COUNT(sampled_stack, samples), FIELD_COUNT(sampled_stack, events), {0}};

const struct field load_fields[] = {
    FIELD_COUNT(sampled_load, source),      FIELD_COUNT(sampled_load, samples),
    FIELD_COUNT(sampled_load, timed),       FIELD_COUNT(sampled_load, latency_total),
    FIELD_COUNT(sampled_load, latency_max), {0},
};

const struct field branch_fields[] = {
    FIELD_COUNT(sampled_branch, taken),        FIELD_COUNT(sampled_branch, judged),
    FIELD_COUNT(sampled_branch, mispredicted), FIELD_COUNT(sampled_branch, timed),
    FIELD_COUNT(sampled_branch, cycles_total), {0},
};

void load_add(struct sampled_load *sum, const struct sampled_load *part)
{
    if (!sum->samples || part->first_address < sum->first_address)
        sum->first_address = part->first_address;
    if (part->last_address > sum->last_address)
        sum->last_address = part->last_address;
    if (part->latency_max > sum->latency_max)
        sum->latency_max = part->latency_max;
    sum->samples += part->samples;
    sum->timed += part->timed;
    sum->latency_total += part->latency_total;
}

void branch_add(struct sampled_branch *sum, const struct sampled_branch *part)
{
    sum->taken += part->taken;
    sum->judged += part->judged;
    sum->mispredicted += part->mispredicted;
    sum->timed += part->timed;
    sum->cycles_total += part->cycles_total;
}

struct profile_row sampled_identity(const struct sampled_function *function)
{
    return (struct profile_row){function->name, function->module, .key = function->key,
                                .instance = function->instance};
}

const char *sampled_label(struct arena *arena, const struct sampled_function *function)
{
    const struct profile_row row = sampled_identity(function);
    return row_label(arena, &row);
}

static int compare_places(const struct code_place *a, const struct code_place *b)
{
    return strcmp(a->module, b->module) ?: strcmp(a->function, b->function) ?: ORDER(a->offset, b->offset);
}

static int compare_functions(const void *first, const void *second)
{
    const struct sampled_function *a = first, *b = second;
    const struct profile_row one = sampled_identity(a), other = sampled_identity(b);
    return ORDER(b->events, a->events) ?: row_compare_identity(&one, &other);
}

static int compare_stacks(const void *first, const void *second)
{
    const struct sampled_stack *a = first, *b = second;
    int order = ORDER(b->events, a->events);
    for (size_t i = 0; !order && i < a->frames.count && i < b->frames.count; i++)
        order = strcmp(a->frames.items[i], b->frames.items[i]);
    return order ?: ORDER(a->frames.count, b->frames.count);
}

static int compare_loads(const void *first, const void *second)
{
    const struct sampled_load *a = first, *b = second;
    int order = ORDER(b->latency_total, a->latency_total) ?: ORDER(b->samples, a->samples);
    return order ?: compare_places(&a->place, &b->place) ?: ORDER(a->first_address, b->first_address);
}

static int compare_branches(const void *first, const void *second)
{
    const struct sampled_branch *a = first, *b = second;
    return ORDER(b->taken, a->taken) ?: compare_places(&a->from, &b->from) ?: compare_places(&a->to, &b->to);
}

#define SORT(vec, compare) qsort((vec).items ?: (void *)"", (vec).count, sizeof(*(vec).items), compare)

void samples_sort(struct samples *samples)
{
    SORT(samples->functions, compare_functions);
    SORT(samples->stacks, compare_stacks);
    SORT(samples->loads, compare_loads);
    SORT(samples->branches, compare_branches);
}

/* Newer drivers give the level as a number, and older ones as a bit. */
const char *load_level(struct arena *arena, uint64_t source)
{
    static const char *const numbered[16] = {[1] = "L1",
                                             [2] = "L2",
                                             [3] = "L3",
                                             [4] = "L4",
                                             [5] = "L2 miss buffer",
                                             [6] = "memory-side cache",
                                             [8] = "uncached",
                                             [9] = "CXL",
                                             [10] = "I/O",
                                             [11] = "cache",
                                             [12] = "fill buffer",
                                             [13] = "RAM",
                                             [14] = "persistent memory"};
    static const char *const flagged[] = {
        "L1",         "fill buffer",  "L2",           "L3",  "RAM",      "remote RAM",
        "remote RAM", "remote cache", "remote cache", "I/O", "uncached",
    };
    const union perf_mem_data_src bits = {.val = source};
    const char *level = numbered[bits.mem_lvl_num];
    const bool is_remote = level && bits.mem_remote;
    for (size_t i = 0; !level && i < COUNT_OF(flagged); i++)
        if (bits.mem_lvl & PERF_MEM_LVL_L1 << i)
            level = flagged[i];
    const bool missed = (bits.mem_lvl & (PERF_MEM_LVL_HIT | PERF_MEM_LVL_MISS)) == PERF_MEM_LVL_MISS;
    return level ? arena_printf(arena, "%s%s%s", is_remote ? "remote " : "", level, missed ? " miss" : "")
                 : NULL;
}

const char *place_text(struct arena *arena, const struct code_place *place)
{
    const char *label = function_label(arena, place->module, place->function, 0);
    return place->offset ? arena_printf(arena, "%s+0x%" PRIx64, label, place->offset) : label;
}

void samples_as_profile(const struct samples *samples, struct profile *profile)
{
    *profile =
        (struct profile){.machine = samples->machine, .losses = samples->losses, .notes = samples->notes};
    VEC_PUSH_IN(&profile->arena, &profile->events, samples->event);
    VEC_EACH(function, &samples->functions) {
        const double events = (double)function->events;
        struct figures figures = {.total = function->events,
                                  .self = function->events,
                                  .mean = events,
                                  .stddev = events,
                                  .measured = function->samples};
        VEC_PUSH_IN(&profile->arena, &profile->rows,
                    (struct profile_row){function->name, function->module, .key = function->key,
                                         .instance = function->instance, .calls = function->samples,
                                         .figures = arena_copy(&profile->arena, &figures, sizeof(figures))});
    }
}
