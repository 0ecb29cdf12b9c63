// SPDX-License-Identifier: GPL-2.0-only
/*
 * What only DWARF knows: the copies of a function, its lines, labels and calls, and where its variables are.
 * An address here is one in the debug file, and means nothing to the kernel until it is made a position.
 */
#pragma once

#include "debuginfo/debuginfo.h"
#include "debuginfo/location.h"

enum dwarf_need {
    DWARF_IF_INSTALLED,
    DWARF_NEEDED, /* worth asking debuginfod for */
};

/* NULL if there is none. The first use of a build indexes it. */
struct dwarf_file *debuginfo_dwarf(struct debuginfo *info, const char *module, enum dwarf_need need);

/* One copy of a function's code. */
struct instance {
    const char *name, *file;
    unsigned line, end_line; /* the next function of the file starts on the second */
    bool is_inlined;
    uint64_t address;      /* of its entry */
    uint64_t entry_offset; /* of its description */
    uint64_t host_offset;  /* of that of the function whose frame it runs in */
};

typedef VEC(struct instance) instance_vec;

/* Appends, to a vector on the heap, the copies whose name matches. Those of one name are together. */
void code_find_instances(struct dwarf_file *file, const char *pattern, instance_vec *found);
/* The copy that is called at that address. False if there is none. */
bool code_instance_at(struct dwarf_file *file, uint64_t address, struct instance *instance);
/* The innermost copy that the instruction is part of. False if none is found, as in a function's cold part.
 */
bool code_instance_around(struct dwarf_file *file, uint64_t address, struct instance *instance);
/* Whether the path, or its last few components, match. */
bool code_file_matches(const char *pattern, const char *path);

/* So many bytes into the one that is at `rank`, from 0, among the `namesakes` functions of this name. */
struct code_position {
    const char *symbol;
    uint32_t rank, namesakes, offset;
};

/* Where a function has several names, one that starts with `preferred` is chosen. */
bool code_position_of(struct dwarf_file *file, uint64_t address, const char *preferred,
                      struct code_position *position);
/* The address when the kernel runs; NULL if that cannot be told. */
const struct formula *code_address_formula(struct dwarf_file *file, uint64_t address);

/* The start of the function at `rank` among those of that name. */
bool code_address_of(struct dwarf_file *file, const char *symbol, uint32_t rank, uint64_t *address);
/* The source file of the instruction, or NULL. */
const char *code_line_at(struct dwarf_file *file, uint64_t function, uint32_t offset, unsigned *line);

/* A place in a copy of a function. */
struct code_mark {
    uint64_t address;
    unsigned line;
    const char *name; /* of a label */
};

typedef VEC(struct code_mark) code_mark_vec;

struct code_call {
    struct instance callee; /* unless it is inlined, only its name */
    uint64_t return_address;
    bool is_jump; /* a tail call */
};

typedef VEC(struct code_call) code_call_vec;

/* Each appends to a vector on the heap. The lines come in order, each with its first statement. */
void code_find_lines(struct dwarf_file *file, const struct instance *instance, code_mark_vec *found);
void code_find_labels(struct dwarf_file *file, const struct instance *instance, code_mark_vec *found);
void code_find_calls(struct dwarf_file *file, const struct instance *instance, code_call_vec *found);

struct code_scope {
    cvariable_vec variables; /* parameters first, then the locals that are not hidden */
    const struct ctype *function;
    const char *unit; /* the file that was compiled */
    bool returns_as_declared;
};

/*
 * With no `function` if it cannot be read. `is_entry`: none of the copy's statements has run.
 * `is_conventional`: it is also called as its type says, as far as its symbol tells.
 */
struct code_scope code_scope_at(struct dwarf_file *file, const struct instance *instance, uint64_t address,
                                bool is_entry, bool is_conventional);

struct global_query {
    const char *name;
    const char *file; /* a pattern for the file that was compiled, or NULL */
    const char *unit; /* whose static variables come first, or NULL */
    bool hides_other_statics;
};

/* Returns how many variables fit equally well, and gives one of them. */
size_t code_find_global(struct dwarf_file *file, const struct global_query *query,
                        struct cvariable *variable);
