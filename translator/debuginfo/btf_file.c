// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/btf_file.h"

/* The offsets count from its end. */
struct btf_header {
    uint16_t magic;
    uint8_t version, flags;
    uint32_t size;
    uint32_t types_offset, types_size, strings_offset, strings_size;
};

static size_t size_of(const struct btf_type *type)
{
    static const struct {
        size_t once, each;
    } rests[BTF_KIND_COUNT] = {
        [BTF_INT] = {sizeof(struct btf_int)},
        [BTF_ARRAY] = {sizeof(struct btf_array)},
        [BTF_STRUCT] = {.each = sizeof(struct btf_member)},
        [BTF_UNION] = {.each = sizeof(struct btf_member)},
        [BTF_ENUM] = {.each = sizeof(struct btf_enum)},
        [BTF_FUNC_PROTO] = {.each = sizeof(struct btf_param)},
        [BTF_VAR] = {sizeof(uint32_t)},
        [BTF_DATASEC] = {.each = sizeof(struct btf_placed_var)},
        [BTF_DECL_TAG] = {sizeof(uint32_t)},
        [BTF_ENUM64] = {.each = sizeof(struct btf_enum64)},
    };
    return sizeof(*type) + rests[type->kind].once + rests[type->kind].each * type->count;
}

static bool read_types(struct arena *arena, const char *next, size_t left, struct btf_file *file)
{
    while (left) {
        const struct btf_type *type = (const void *)next;
        if (left < sizeof(*type) || !type->kind || type->kind >= BTF_KIND_COUNT || size_of(type) > left)
            return false;
        VEC_PUSH_IN(arena, &file->types, type);
        next += size_of(type);
        left -= size_of(type);
    }
    return true;
}

bool btf_file_read(struct arena *arena, const char *bytes, size_t size, const struct btf_file *base,
                   struct btf_file *file)
{
    const struct btf_header *header = (const void *)bytes;
    if (size < sizeof(*header) || header->magic != BTF_MAGIC || header->version != 1)
        return false;
    const size_t types = (size_t)header->size + header->types_offset,
                 strings = (size_t)header->size + header->strings_offset;
    if (types % sizeof(uint32_t) || types + header->types_size > size ||
        strings + header->strings_size > size ||
        (header->strings_size && bytes[strings + header->strings_size - 1]))
        return false;
    *file = (struct btf_file){.base = base,
                              .first_id = base ? base->first_id + (uint32_t)base->types.count : 1,
                              .strings = bytes + strings,
                              .first_string = base ? base->end_string : 0};
    file->end_string = file->first_string + header->strings_size;
    return read_types(arena, bytes + types, header->types_size, file);
}

const char *btf_file_name(const struct btf_file *file, uint32_t offset)
{
    if (offset < file->first_string)
        return btf_file_name(file->base, offset);
    const char *name = offset < file->end_string ? file->strings + (offset - file->first_string) : "";
    return *name ? name : NULL;
}
