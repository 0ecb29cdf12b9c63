// SPDX-License-Identifier: GPL-2.0-only
/* The functions in a symbol table, under the names that their source gave them. */
#pragma once

#include "probes/probes.h"

enum symbol_role {
    SYMBOL_OTHER,    /* data, padding, a label, or a function's cold tail */
    SYMBOL_FUNCTION, /* f, or a copy such as f.isra.0 */
    SYMBOL_PART,     /* f.part.0: what is left of f once its first tests are inlined */
};

struct symbol {
    const struct kernel_symbol *kernel;
    const char *source_name;
    struct symbol *next_in_bucket;
    struct symbol *same_source_name; /* set by symbols_named */
    enum symbol_role role;
    bool is_freed; /* code for booting, which is gone */
};

struct symbol_index {
    VEC(struct symbol) symbols;
    struct symbol **buckets; /* a hash table by source name */
    size_t bucket_mask;
    bool is_loaded;
};

/* Of the running kernel and its modules for NULL, else of a module's file. NULL after a failure. */
const struct symbol_index *symbols_open(struct probe_resolver *resolver, const char *unloaded_module);
/* The list of the symbols whose source name is that of `name`. */
const struct symbol *symbols_named(const struct symbol_index *index, const char *name);
bool symbol_is_in(const struct symbol *symbol, const char *module);
/* The one that stands for all that the compiler made of the same function: f, if there is an f. */
const struct symbol *symbol_origin(const struct symbol_index *index, const struct symbol *symbol);
/* Its place, from 0, among the `namesakes` symbols of code that have its full name in its module. */
uint32_t symbol_rank(const struct symbol_index *index, const struct symbol *symbol, uint32_t *namesakes);
/* The reverse. NULL unless there are just so many. */
const struct symbol *symbols_ranked(const struct symbol_index *index, const char *module, const char *name,
                                    uint32_t rank, uint32_t namesakes);
/* A symbol that the kernel can find by name, at or before this one. NULL if addresses are not known. */
const struct symbol *symbols_anchor(const struct symbol_index *index, const struct symbol *symbol);
/* The bytes up to the next symbol, or UINT64_MAX for the last. 0 if addresses are not known. */
uint64_t symbol_extent(const struct symbol_index *index, const struct symbol *symbol);
/* Whether what looks like a function is only a mark in the code. Too slow to ask of every symbol. */
bool symbol_is_label(const struct symbol *symbol);
