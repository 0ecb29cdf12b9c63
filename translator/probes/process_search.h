// SPDX-License-Identifier: GPL-2.0-only
/* The search of one file for the places of one point. */
#pragma once

#include "probes/family.h"
#include "probes/pattern.h"
#include "probes/process.h"

enum process_place {
    AT_ENTRY, /* called or inlined */
    AT_CALL,
    AT_INLINED,
    AT_RETURN,
    AT_STATEMENT,
    AT_LABEL,
    AT_MARK,
};

struct process_search {
    const struct probe_request *request;
    struct probe_resolver *resolver;
    const struct node *argument; /* of function(), statement(), plt() or mark() */
    struct code_pattern pattern;
    struct process_scope scope;
    const char *program; /* its path */
    struct process_file *file;
    size_t found;
    const char *first_refused, *refusal;
    bool lacks_dwarf;
    bool is_of_stubs; /* for .plt */
};

/* process_search.c */
struct site *process_search_new_site(struct process_search *search, enum place place);
void process_search_add(struct process_search *search, struct site *site, const char *component,
                        const char *name);
/* NULL, which the search remembers, if the file has none. */
struct dwarf_file *process_search_dwarf(struct process_search *search);
/* A site in that copy of a function, not yet added; NULL if the file has no code there. */
struct site *process_search_inside(struct process_search *search, const struct instance *instance,
                                   uint64_t address, bool is_entry);

/* process_functions.c */
void process_search_functions(struct process_search *search);
void process_search_stubs(struct process_search *search);
