// SPDX-License-Identifier: GPL-2.0-only
/* The one model of C types. BTF and DWARF both fill it, a type at a time, and members only when asked. */
#pragma once

#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

enum ctype_kind {
    CTYPE_VOID,
    CTYPE_INTEGER,
    CTYPE_ENUM,
    CTYPE_FLOAT,
    CTYPE_POINTER,
    CTYPE_ARRAY,
    CTYPE_STRUCT,
    CTYPE_UNION,
    CTYPE_FUNCTION,
    CTYPE_TYPEDEF,
    CTYPE_QUALIFIER, /* named "const", "volatile" or "__user"; unnamed where it does not matter */
    CTYPE_UNKNOWN,   /* described in a way that cannot be read */
};

/* A field of a struct or a union, a parameter of a function, or an enumerator. */
struct cmember {
    const char *name; /* NULL if it has none */
    const struct ctype *type;
    uint64_t bit_offset;
    uint32_t bit_size; /* 0 unless it is a bit-field */
    int64_t value;
};

typedef VEC(struct cmember) cmember_vec;

struct ctype_source {
    const char *module; /* NULL for vmlinux */
    void (*read_members)(struct ctype_source *source, const struct ctype *type, cmember_vec *members);
};

struct ctype {
    enum ctype_kind kind;
    const char *name; /* without "struct"; NULL if it has none */
    uint64_t size;    /* in bytes; see ctype_size */
    uint64_t count;   /* of an array's elements; 0 if it is flexible */
    bool is_signed;
    bool is_variadic;           /* of a function */
    bool is_declaration;        /* of a struct or a union, whose members are described elsewhere if at all */
    const struct ctype *target; /* what is pointed at, held, returned, named or qualified */

    struct ctype_source *source;
    const void *handle; /* the source's own */
    bool has_members;
    cmember_vec members;
};

/* A source describes no chain of `target` that is longer than this, so none is circular. */
enum {
    CTYPE_MOST_DEPTH = 64
};

extern const struct ctype ctype_void, ctype_unknown, ctype_long;

const struct ctype *ctype_pointer_to(struct arena *arena, const struct ctype *target);
/* Without typedefs and qualifiers. */
const struct ctype *ctype_plain(const struct ctype *type);
uint64_t ctype_size(const struct ctype *type);
bool ctype_is_record(const struct ctype *type);
bool ctype_is_character(const struct ctype *type);
/* Whether it is marked __user. Only clang records that. */
bool ctype_is_user(const struct ctype *type);

const cmember_vec *ctype_members(const struct ctype *type);
/* Looks inside anonymous members too; the offset is from the start of `record`. */
bool ctype_find_member(const struct ctype *record, const char *name, struct cmember *found);
void ctype_member_names(struct arena *arena, const struct ctype *record, string_vec *names);

/* Whether two descriptions, perhaps from different sources, lay a value out alike under the same names. */
bool ctype_same(const struct ctype *a, const struct ctype *b);
/* As -L gives it, such as "struct file*" or "char const*". */
const char *ctype_spelling(struct arena *arena, const struct ctype *type);
