// SPDX-License-Identifier: GPL-2.0-only
/*
 * The records of a BTF file, as the kernel's Documentation/bpf/btf.rst lays them out. Neither libbpf nor
 * <linux/btf.h> is used, since a distribution's are often older than its kernel, and refuse newer kinds.
 */
#pragma once

#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

#define BTF_MAGIC 0xeb9f

enum btf_kind {
    BTF_INT = 1, /* a struct btf_int follows */
    BTF_PTR,
    BTF_ARRAY,  /* a struct btf_array */
    BTF_STRUCT, /* `count` of struct btf_member */
    BTF_UNION,
    BTF_ENUM, /* of struct btf_enum */
    BTF_FWD,
    BTF_TYPEDEF,
    BTF_VOLATILE,
    BTF_CONST,
    BTF_RESTRICT,
    BTF_FUNC,
    BTF_FUNC_PROTO, /* of struct btf_param */
    BTF_VAR,
    BTF_DATASEC, /* of struct btf_placed_var */
    BTF_FLOAT,
    BTF_DECL_TAG,
    BTF_TYPE_TAG,
    BTF_ENUM64, /* of struct btf_enum64 */
    BTF_KIND_COUNT,
};

struct btf_type {
    uint32_t name;
    uint32_t count : 24, kind : 7;
    uint32_t flag : 1; /* signed, of an enum; a union, of BTF_FWD; members have widths, of a struct */
    union {
        uint32_t size, type;
    };
};

struct btf_int {
    uint32_t bits : 16, bit_offset : 8, is_signed : 1;
};

struct btf_array {
    uint32_t type, index_type, count;
};

/* With the struct's flag, the top 8 bits of `place` are the width of a bit-field. */
struct btf_member {
    uint32_t name, type, place;
};

struct btf_enum {
    uint32_t name;
    int32_t value;
};

struct btf_enum64 {
    uint32_t name, low, high;
};

struct btf_param {
    uint32_t name, type;
};

struct btf_placed_var {
    uint32_t type, offset, size;
};

#define BTF_REST(record, raw) ((const struct record *)(const void *)((raw) + 1))

/* A module's continues the numbering of its base's types and strings. */
struct btf_file {
    const struct btf_file *base;
    uint32_t first_id;
    VEC(const struct btf_type *) types;
    const char *strings;
    uint32_t first_string, end_string;
};

/* False if the bytes are no whole BTF. They must be aligned, and outlive the file. `base` may be NULL. */
bool btf_file_read(struct arena *arena, const char *bytes, size_t size, const struct btf_file *base,
                   struct btf_file *file);
/* NULL for an empty name. */
const char *btf_file_name(const struct btf_file *file, uint32_t offset);
