// SPDX-License-Identifier: GPL-2.0-only
/* What the dwarf_*.c files share, and nothing else sees. libdw calls a description a DIE. */
#pragma once

#include "base/table.h"
#include "debuginfo/code.h"
#include "debuginfo/convention.h"
#include "debuginfo/index.h"
#include "target/programs.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

struct dwarf_file {
    struct type_source type_source;
    struct arena *arena;
    const struct convention *convention;
    const char *path;

    struct index index;
    void *mapping;
    size_t mapping_size;

    /* Opened when the index is not enough. A module's sections are laid out and relocated. */
    bool tried_opening;
    Dwfl *session;
    Dwfl_Module *image;
    Dwarf *dwarf;

    struct table types; /* by where their DIEs are */
    uint64_t anchor;    /* the address of PT_ANCHOR_SYMBOL, once it is known */
};

enum {
    MOST_SCOPE_DEPTH = 200
};

#define EACH_CHILD(child, parent)                                                                         \
    for (Dwarf_Die child, *child##_more = dwarf_child(parent, &child) == 0 ? &child : NULL; child##_more; \
         child##_more = dwarf_siblingof(&child, &child) == 0 ? &child : NULL)

/* dwarf_file.c. False if the file, or that DIE, cannot be read. */
bool dwarf_file_load(struct dwarf_file *file);
bool die_at(struct dwarf_file *file, uint64_t offset, Dwarf_Die *die);
/* These also look in what the DIE is a copy or the definition of. */
uint64_t die_number(Dwarf_Die *die, unsigned attribute, uint64_t otherwise);
bool die_flag(Dwarf_Die *die, unsigned attribute);
bool die_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target);
/* What it is a copy of, or itself. */
Dwarf_Die die_origin(Dwarf_Die *die);
/* False if it has no code. */
bool die_entry_address(Dwarf_Die *die, uint64_t *address);
/* A path from the line table, as the kernel's source tree has it. */
const char *die_source_path(Dwarf_Die *die, const char *path);

/* dwarf_indexer.c: appends the bytes of an index. */
void dwarf_make_index(struct dwarf_file *file, struct strbuf *out);

/* dwarf_types.c */
extern const struct type_source dwarf_type_source;
/* The type that the DIE describes, a function's too; and the type that it has. */
const struct ctype *die_as_type(struct dwarf_file *file, Dwarf_Die *die);
const struct ctype *die_type(struct dwarf_file *file, Dwarf_Die *die);
bool attribute_constant(Dwarf_Attribute *attribute, int64_t *value);

/* dwarf_addresses.c */
bool address_is_per_cpu(struct dwarf_file *file, uint64_t address);
bool address_of_symbol(struct dwarf_file *file, const char *name, uint64_t *address);
/* Where a function's own code starts, after the landing pad and the room that is left for ftrace. */
uint64_t address_after_padding(struct dwarf_file *file, uint64_t entry);

/* dwarf_locations.c */
struct viewpoint {
    uint64_t address;
    Dwarf_Die *function;   /* the one that is not inlined; NULL for a global */
    bool is_called_here;   /* nothing of that function has run */
    bool wants_first_view; /* several steps of the source may share an address; otherwise the last is seen */
};

struct location die_location(struct dwarf_file *file, Dwarf_Die *variable, const struct viewpoint *view);
/* The address of PT_ANCHOR_SYMBOL, or 0. */
uint64_t dwarf_file_anchor(struct dwarf_file *file);
