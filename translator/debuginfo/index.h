// SPDX-License-Identifier: GPL-2.0-only
/*
 * What would otherwise take a walk through all of a file's DWARF. It is mapped from the cache as it is: the
 * header, the three tables, and the strings, to which the tables hold offsets.
 */
#pragma once

#include "base/strbuf.h"
#include "debuginfo/type_source.h"

/* Part of the cache's key. */
#define INDEX_VERSION "2"

struct index_header {
    uint64_t function_count, name_count, symbol_count, strings_size;
};

/* By name, and then by address. */
struct index_function {
    uint32_t name, file, line, end_line;
    uint64_t address;
    uint64_t entry_offset, host_offset; /* as in struct instance; they differ if it is inlined */
};

/* By name. A type that many files describe alike is listed once. */
struct index_name {
    uint32_t name, space;
    uint64_t entry_offset;
};

/* Of code, by address. */
struct index_symbol {
    uint64_t address;
    uint32_t size, name, rank, namesakes;
};

struct index {
    struct index_header header;
    const struct index_function *functions;
    const struct index_name *names;
    const struct index_symbol *symbols;
    const char *strings;
};

/* False unless the bytes, which must outlive the index, are a whole one. */
bool index_view(struct index *index, const void *bytes, size_t size);
const char *index_string(const struct index *index, uint32_t offset);

/* The first row whose name is not before `name`. */
size_t index_first_function(const struct index *index, const char *name);
/* The row after `previous`, or the first for NULL, that has the name. NULL at the end. */
const struct index_name *index_next_name(const struct index *index, enum name_space space, const char *name,
                                         const struct index_name *previous);
/* The last that starts at or before the address, or NULL. */
const struct index_symbol *index_symbol_before(const struct index *index, uint64_t address);
