// SPDX-License-Identifier: GPL-2.0-only
/* A profile: the one model that every format renders, and that saved results are read back into. */
#pragma once

#include "abi/event.h"
#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

#define PROFILE_FORMAT "pmtap-profile"
#define PROFILE_VERSION 1

struct machine_facts {
    const char *kernel, *arch, *cpu;
    bool emulated;
    const char *host, *command; /* its name, and what ran on it; each may be NULL */
};

struct losses {
    uint64_t missed_returns, reentry, lock, ring_full, map_full, throttled;
    uint64_t uncounted, errors, strings_cut, paths_full, other_stack, unpaired;
};

/* What every kind of result says of its run. */
struct run_facts {
    const struct machine_facts *machine;
    const struct losses *losses;
    const string_vec *notes;
};

#define FACTS_OF(result) ((struct run_facts){&(result)->machine, &(result)->losses, &(result)->notes})

struct bucket {
    uint64_t low, high, count; /* both ends included */
};

/* One event's figures in one row. With no measured call they are all 0, and mean nothing. */
struct figures {
    uint64_t total, self, raw_total, min, max;
    uint64_t in_interrupts; /* left out of `total`; FIELD_UNKNOWN if a saved result lacks it */
    double mean, stddev;
    uint64_t p50, p99;
    uint64_t measured; /* the calls during which the event counted */
    uint64_t noise;    /* the spread of the calibration that corrected them */
    VEC(struct bucket) histogram;
};

enum key_type {
    KEY_NONE,
    KEY_NUMBER,
    KEY_STRING,
};

struct row_key {
    enum key_type type;
    int64_t number;
    const char *string;
};

struct profile_row {
    const char *name, *module;
    const char *attached_by; /* may be NULL */
    struct row_key key;
    uint64_t instance; /* tells apart functions of one name in one module: 0, 1, ... by address */
    uint64_t entries, calls, missed, unfinished, unmeasured, interrupts, switches;
    uint64_t unselected;         /* calls of tasks that were not asked for, which are no entries */
    uint64_t unmeasured_inlines; /* places where the function is inlined, and so has no call */
    struct figures *figures;     /* for each event */
};

enum {
    CALLER_NONE = -1,
    CALLER_UNKNOWN = -2, /* there was no room to keep it */
};

/* The calls of one row that came through one chain of measured callers. A path comes after its caller. */
struct call_path {
    int64_t caller; /* an index into the paths, or CALLER_* */
    uint64_t row;
    uint64_t calls;
    uint64_t *total, *self; /* for each event */
};

struct logged_call {
    uint64_t row;
    uint64_t pid, tid, cpu; /* pid and tid are 0 in an interrupt; the CPU is that of the return */
    uint64_t start_ns, duration_ns;
    uint64_t depth;   /* how many measured calls were open around it */
    uint64_t missing; /* a bit for each event that did not count */
    uint64_t *values;
};

/* An argument or a result. */
struct call_value {
    const char *name, *text;
    bool is_number;
};

/* One of the most costly calls that no measured call was around. */
struct slow_call {
    struct logged_call call;
    const char *task;
    VEC(struct logged_call) callees; /* in the order in which they began */
    uint64_t omitted;                /* cheaper callees, for which there was no room */
    VEC(struct call_value) arguments;
    struct call_value result; /* without `text` if there is none, or it is not known */
    const char *error;        /* such as "ENOENT", if the result is one */
    string_vec stack;         /* the innermost first */
};

struct correction {
    int64_t inner, outer; /* taken from the call itself, and from each call around it */
    uint64_t spread;
    int64_t lone; /* taken from a call that no other is around */
};

/* What was subtracted for one probe mechanism, or for each interrupt or context switch. */
struct calibration {
    const char *subject;
    struct correction *corrections; /* for each event */
};

/* How a sampling probe was set up. One of the period and the frequency is 0. */
struct sampling {
    const char *event;
    uint64_t period, hz, precise;
};

/* Of a result that has everything under one function. */
struct graph_facts {
    const char *root;  /* NULL in any other result */
    uint64_t unprobed; /* functions that could not be probed, whose cost is in their callers' self */
};

/* Of a result that has one part of a run. */
struct interval {
    uint64_t number; /* from 1; 0 for the whole run */
    double start, seconds;
};

struct profile {
    struct arena arena;
    struct machine_facts machine;
    struct losses losses;
    bool raw, with_interrupts;
    struct graph_facts graph;
    struct interval interval;
    const char *cgroup; /* of --cgroup, or NULL */
    const char *split;  /* what --by said the keys are, or NULL */
    string_vec events;
    string_vec notes;             /* what a reader must know to trust the figures */
    VEC(struct profile_row) rows; /* the most costly first */
    VEC(struct call_path) paths;  /* each followed by its callees, the most costly first */
    VEC(struct logged_call) log;  /* the first calls, where they were asked for */
    VEC(struct slow_call) slowest;
    string_vec refused;  /* the optional probe points that the kernel would not take */
    string_vec uncalled; /* the functions that were measured and have no row, as function_label() has them */
    VEC(struct calibration) calibrations;
    VEC(struct sampling) samplings;
};

#define AUTO_PROFILE CLEANUP(profile_free)
void profile_free(struct profile *profile);

/* The plain numbers of those structs by name, so that no writer or reader can disagree with another. */
struct field {
    const char *name; /* NULL ends a table */
    size_t offset;
    bool is_real;  /* a double, not a uint64_t */
    bool optional; /* a saved result may lack it */
    bool may_be_unknown;
};

#define FIELD_UNKNOWN UINT64_MAX

// clang-format off
#define FIELD_COUNT(type, member) {.name = #member, .offset = offsetof(struct type, member)}
#define FIELD_OPTIONAL(type, member) \
    {.name = #member, .offset = offsetof(struct type, member), .optional = true}
#define FIELD_REAL(type, member) {.name = #member, .offset = offsetof(struct type, member), .is_real = true}
// clang-format on

extern const struct field loss_fields[], row_fields[], figure_fields[], logged_call_fields[],
    sampling_fields[], graph_fields[], interval_fields[];

uint64_t field_count(const void *object, const struct field *field);
bool field_is_known(const void *object, const struct field *field);
double field_real(const void *object, const struct field *field);

/* Whether it counts nanoseconds. */
bool event_is_time(const char *event);
/* -1 if the profile lacks the event. Knows that cpu-cycles is cycles. */
int profile_event_index(const struct profile *profile, const char *name);
/* One event's total over another's. False unless both counted over the same calls, and the second is not 0.
 */
bool profile_ratio(const struct profile *profile, const struct profile_row *row, const char *over,
                   const char *under, double *ratio);
bool profile_ipc(const struct profile *profile, const struct profile_row *row, double *ipc);
/* The calls of a path during which the event counted. Only rows know that, so it is the row's proportion. */
double path_measured_calls(const struct profile *profile, const struct call_path *path, size_t event);
/* By nearest rank. A bucket is at most 1/16 as wide as its values, so its middle is within 3.2% of them. */
uint64_t figures_percentile(const struct figures *figures, unsigned percent);
struct interval interval_between(uint64_t number, uint64_t start_ns, uint64_t end_ns);
/* Such as "from 2.0 to 3.0 s". */
const char *interval_text(struct arena *arena, const struct interval *interval);
bool figures_within_noise(const struct figures *figures);

/* Such as "Linux 6.12.0 on arm64, CPU (emulated)". */
const char *machine_text(struct arena *arena, const struct machine_facts *machine);

/* The function as people know it: `module:name` outside vmlinux, and `#2` on the second of one name. */
const char *function_label(struct arena *arena, const char *module, const char *name, uint64_t instance);
const char *row_function(struct arena *arena, const struct profile_row *row);
/* "" without a key. */
const char *row_key_text(struct arena *arena, const struct profile_row *row);
/* `function[key]`. */
const char *row_label(struct arena *arena, const struct profile_row *row);
/* Orders by module, name, instance and key: 0 for the same row of two profiles. */
int row_compare_identity(const struct profile_row *a, const struct profile_row *b);
