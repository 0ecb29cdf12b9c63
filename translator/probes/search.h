// SPDX-License-Identifier: GPL-2.0-only
/* The search for the code that a point names, through vmlinux or modules. function.c and source.c use it. */
#pragma once

#include "debuginfo/code.h"
#include "probes/family.h"
#include "probes/pattern.h"
#include "probes/symbols.h"

/* Bits of a form's detail. */
enum {
    AT_RETURN = 1,
    ONLY_EXPORTED = 2,
    IN_ANY_MODULE = 4, /* where vmlinux has no such function */
    ONLY_CALLED = 8,
    ONLY_INLINED = 16,
    AT_OFFSET = 32,
};

struct search {
    const struct probe_request *request;
    struct probe_resolver *resolver;
    const struct node *argument; /* of function() or statement() */
    struct code_pattern pattern;
    const char *needs_dwarf; /* what does, if anything */
    bool is_wide;            /* the point has a wildcard, so no one site is essential */
    uint32_t max_active, offset;
    void (*scan)(struct search *search);    /* one module */
    void (*explain)(struct search *search); /* why functions that match gave no site */

    const char *module; /* NULL for vmlinux */
    const struct symbol_index *index;
    struct dwarf_file *dwarf; /* may be NULL unless it is needed */

    bool module_is_glob, saw_dwarf;
    size_t found, lone_parts, skipped_parts, functions_matched;
    const char *first_lone_part, *first_skipped_part, *first_unsafe, *unsafe_reason;
    unsigned line_before, line_after; /* the nearest with code, for a line that has none */
};

/* search.c. False after an error. */
bool search_start(struct search *search, const struct probe_request *request, const char *component);
void search_run(struct search *search);
/* Whether the copy is of a function that the point names, in its file and around its lines. */
bool search_wants(const struct search *search, const struct instance *instance);
/* "name@file:line". */
const char *search_source_name(const struct search *search, const struct instance *instance, unsigned line);
/* The point with exact names for its patterns; `last` is for label() or callee(). */
const char *search_point(const struct search *search, const char *function, const char *last);

/* placing.c. Worded to follow the function's name; NULL if it can be probed. */
const char *symbol_unsafe_reason(struct probe_resolver *resolver, const struct symbol_index *index,
                                 const struct symbol *symbol);
/* Says where a site's function is. `anchor` is the symbol's symbols_anchor. */
void site_set_symbol(struct probe_resolver *resolver, const struct symbol_index *index, struct site *site,
                     const struct symbol *symbol, const struct symbol *anchor);
/* Each of these gives NULL for code that cannot be probed, and notes why. */
struct site *place_at_function(struct search *search, const struct symbol *symbol);
struct site *place_at_offset(struct search *search, const struct symbol *symbol, uint32_t offset);
struct site *place_inside(struct search *search, const struct instance *instance, uint64_t address,
                          bool is_entry);
/* The symbol that holds the address, if that code is in the running kernel. */
const struct symbol *symbol_holding(const struct search *search, const struct instance *instance,
                                    uint64_t address, uint32_t *offset);
