// SPDX-License-Identifier: GPL-2.0-only
/* What BTF and DWARF can both be asked about one module, or about vmlinux. */
#pragma once

#include "debuginfo/ctype.h"

enum name_space {
    NAMES_OF_TYPES, /* tags and typedefs */
    NAMES_OF_ENUMERATORS,
    NAMES_OF_FUNCTIONS,
    NAMES_OF_VARIABLES,
};

/* The type that has the name, the enum that holds it, or the type of the function or variable. */
struct named {
    const struct ctype *type;
    bool is_per_cpu;
};

typedef VEC(struct named) named_vec;

struct type_source {
    struct ctype_source types;
    /* Appends, to a vector on the heap, what the module itself defines. There may be repeats. */
    void (*find)(struct type_source *type_source, enum name_space space, const char *name, named_vec *found);
    /* Calls `visit` with each name of a type. */
    void (*each_type_name)(struct type_source *type_source, void (*visit)(void *data, const char *name),
                           void *data);
    void (*close)(struct type_source *type_source);
};

/*
 * From a raw file as /sys/kernel/btf has them, or from an ELF file, which may be compressed. `base` is that
 * of vmlinux, for a module. NULL if the file has no BTF.
 */
struct type_source *btf_open(struct arena *arena, const char *path, const char *module,
                             struct type_source *base);
