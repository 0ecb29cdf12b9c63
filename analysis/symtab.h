// SPDX-License-Identifier: GPL-2.0-only
/* The functions that one run met, with the code that the kernel had for them. Addresses hold for that run. */
#pragma once

#include "analysis/disasm/disasm.h"
#include "base/strbuf.h"
#include "base/table.h"
#include "debuginfo/debuginfo.h"
#include "results/listing.h"

struct function {
    const char *name, *module; /* "kernel" in vmlinux */
    uint64_t start, size;
    VEC(uint8_t) code;
    instruction_vec instructions; /* after symtab_decode */
};

struct symtab {
    struct arena *arena;
    struct target *target;
    struct debuginfo *debuginfo;
    struct table by_address, by_start, targets;
    VEC(struct function *) functions;
    struct function *current; /* whose code is being read */

    VEC(const struct kernel_symbol *) namesakes; /* the symbols that have the name of one of the functions */
    bool has_namesakes;
    const struct function *listed; /* the last one, and its place in the debug file */
    uint64_t listed_address;
    bool listed_is_described;
};

/* The script's functions that print what the symtab reads. */
extern const char atlas_script[];

/* False if the line is not one of the symtab's. */
bool symtab_read(struct symtab *symtab, const char *line);
/* For an address that the script named; NULL if no symbol covers it. */
struct function *symtab_function_at(const struct symtab *symtab, uint64_t address);
/* The same function as in another run's symtab, or NULL. */
struct function *symtab_same_function(const struct symtab *symtab, const struct function *other);
/* The function whose start the direct call or jump at that address reaches, or NULL. */
struct function *symtab_target_of(const struct symtab *symtab, uint64_t address);
struct function *symtab_callee(const struct symtab *symtab, const struct function *caller,
                               const struct instruction *instruction);

MUST_CHECK struct error *symtab_decode(struct symtab *symtab, struct function *function);
/* An instruction as it is shown: with its target by name and, where DWARF tells, its source line. */
struct listed_instruction symtab_list(struct symtab *symtab, const struct function *function,
                                      const struct instruction *instruction);
/* Its place, from 0, among the functions of its name in its module. */
uint32_t symtab_instance(struct symtab *symtab, const struct function *function);

/* Whether the pattern matches the symbol's name, or that of the function which it is a copy or part of. */
bool function_name_matches(const char *pattern, const char *name);
