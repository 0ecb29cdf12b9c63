// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's variables that a handler can read at a site. */
#pragma once

#include "debuginfo/code.h"
#include "probes/probes.h"

/* A place in a copy of a function. */
struct site_code {
    struct dwarf_file *file;
    struct instance instance;
    uint64_t address;
    bool is_entry;
    const char *host; /* the symbol that holds it */
    uint32_t offset;
};

struct site_frame {
    /* Parameters first, then locals from the innermost block out. At a return, as they were at entry. */
    cvariable_vec variables;
    struct cvariable result; /* with no type unless the site is the return of a function that gives one */
    bool has_locals;         /* so that the list is whole */
    const char *unit;        /* the file that was compiled, where DWARF tells */
    struct probe_miss miss;  /* with a message, why not even the parameters are known */
};

/* Read when it is first asked for. */
const struct site_frame *site_frame(struct probe_resolver *resolver, const struct site *site);
/* False if DWARF does not describe it. `is_conventional` is as for code_scope_at. */
bool site_frame_from_code(struct probe_resolver *resolver, const struct site *site, struct site_frame *frame,
                          const struct site_code *code, bool is_conventional);
/* At a function's entry: whether its type shows that it is passed nothing on the stack. */
bool site_has_arguments_in_registers(struct probe_resolver *resolver, const struct site *site);
/* At a function's entry: its parameters, and its result as it will be. It fetches no DWARF. */
struct site_frame site_call_frame(struct probe_resolver *resolver, const struct site *site);
/* As -L lists them, each after a space. */
const char *site_list_variables(struct probe_resolver *resolver, const struct site *site);

struct global_request {
    const char *name;
    const char *file;        /* a pattern, or NULL */
    const char *module;      /* NULL for vmlinux */
    const struct site *site; /* whose own file is looked in first; may be NULL */
    bool is_implied;         /* as $name, which may have meant a local */
};

/* False if there is none; `miss` has a message where there is more to say than that. */
bool globals_find(struct probe_resolver *resolver, const struct global_request *request,
                  struct cvariable *variable, struct probe_miss *miss);
/* Whether the word names vmlinux or a module that is loaded or installed. */
bool module_find(struct probe_resolver *resolver, const char *written, const char **module);
