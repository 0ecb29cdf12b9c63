// SPDX-License-Identifier: GPL-2.0-only
/* What a probe family gives to the registry, and the helpers that all families share. */
#pragma once

#include "probes/probes.h"

/* A point that has one of a family's forms. Its names are the form's, with no wildcard left. */
struct probe_request {
    struct probe_resolver *resolver;
    const struct probe_point *point;
    int64_t detail; /* of the form */
    site_vec *sites;
};

struct probe_form {
    /* Such as "timer.s(N)": N is a number, S a string, a component "_" is any name, and "*" is any name
     * or pattern. NULL ends a list. */
    const char *pattern;
    void (*resolve)(const struct probe_request *request);
    int64_t detail;
};

extern const struct probe_form lifecycle_forms[], timer_forms[], function_forms[], source_forms[],
    perf_forms[], tracepoint_forms[], procfs_forms[], syscall_forms[], netfilter_forms[], watchpoint_forms[],
    process_forms[], process_event_forms[];

/* The kernel has a function of this name, followed by the tracepoint's, for each tracepoint. */
#define TRACEPOINT_CALLER "__traceiter_"

/* The component of that name, or NULL. */
const struct point_component *request_component(const struct probe_request *request, const char *name);
/* A new site, already in the result, named as the request is. */
struct site *request_add_site(const struct probe_request *request, enum place place, enum pt_family family);
/* False, after an error, unless the component's number is in the range. */
bool request_number(const struct probe_request *request, const struct point_component *component,
                    int64_t least, int64_t most, int64_t *number);

bool is_glob(const char *pattern);
/* "some-module" and "/a/path/some-module.ko" are both some_module. */
const char *module_name(struct arena *arena, const char *written);
void warn_module_not_loaded(struct probe_resolver *resolver, struct span span, const char *module);

void resolver_miss(struct probe_resolver *resolver, struct span span, enum diag_tag tag, const char *format,
                   ...) PRINTF_LIKE(4, 5);
void resolver_suggest(struct probe_resolver *resolver, const char *spelling);
/* Takes over the error. Returns whether there was none. */
bool resolver_check(struct probe_resolver *resolver, struct error *error);
