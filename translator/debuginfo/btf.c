// SPDX-License-Identifier: GPL-2.0-only
/* Types from BTF. A module's continues the numbering of vmlinux's, and refers to it. */
#include "base/table.h"
#include "debuginfo/btf_file.h"
#include "debuginfo/type_source.h"
#include "target/elf.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Listing every name takes as long as this many searches, and most scripts ask for only a few. */
enum {
    SEARCHES_BEFORE_LISTING = 16
};

struct listing {
    uint32_t id;
    struct listing *next;
};

struct btf_type_source {
    struct type_source type_source;
    struct arena *arena;
    struct btf_file file;
    bool is_summary; /* its structs have no members, and stand for vmlinux's */
    struct btf_type_source *base;
    uint32_t first_id, end_id;
    const struct ctype **types; /* from `first_id` */
    struct table names[NAMES_OF_VARIABLES + 1];
    bool is_listed[NAMES_OF_VARIABLES + 1];
    unsigned searches[NAMES_OF_VARIABLES + 1];
};

static const char *name_at(const struct btf_type_source *self, uint32_t offset)
{
    return btf_file_name(&self->file, offset);
}

static const struct btf_type *raw_at(const struct btf_type_source *self, uint32_t id)
{
    return self->file.types.items[id - self->first_id];
}

static bool is_composite(const struct btf_type *raw)
{
    return raw->kind == BTF_STRUCT || raw->kind == BTF_UNION;
}

static bool is_enum(const struct btf_type *raw)
{
    return raw->kind == BTF_ENUM || raw->kind == BTF_ENUM64;
}

static const struct ctype *type_at_depth(struct btf_type_source *self, uint32_t id, unsigned depth);

static const char *qualifier_name(const struct btf_type *raw, const char *tag)
{
    if (raw->kind == BTF_CONST || raw->kind == BTF_VOLATILE)
        return raw->kind == BTF_CONST ? "const" : "volatile";
    return tag && strcmp(tag, "user") == 0 ? "__user" : NULL;
}

static void describe(struct btf_type_source *self, const struct btf_type *raw, struct ctype *type,
                     unsigned depth)
{
    static const enum ctype_kind kinds[BTF_KIND_COUNT] = {
        [BTF_INT] = CTYPE_INTEGER,        [BTF_PTR] = CTYPE_POINTER,         [BTF_ARRAY] = CTYPE_ARRAY,
        [BTF_STRUCT] = CTYPE_STRUCT,      [BTF_UNION] = CTYPE_UNION,         [BTF_ENUM] = CTYPE_ENUM,
        [BTF_ENUM64] = CTYPE_ENUM,        [BTF_FWD] = CTYPE_STRUCT,          [BTF_TYPEDEF] = CTYPE_TYPEDEF,
        [BTF_VOLATILE] = CTYPE_QUALIFIER, [BTF_CONST] = CTYPE_QUALIFIER,     [BTF_RESTRICT] = CTYPE_QUALIFIER,
        [BTF_TYPE_TAG] = CTYPE_QUALIFIER, [BTF_FUNC_PROTO] = CTYPE_FUNCTION, [BTF_FLOAT] = CTYPE_FLOAT,
    };
    type->kind = kinds[raw->kind] ? kinds[raw->kind] : CTYPE_UNKNOWN;
    type->name = name_at(self, raw->name);
    type->is_variadic =
        raw->kind == BTF_FUNC_PROTO && raw->count && !BTF_REST(btf_param, raw)[raw->count - 1].type;
    if (raw->kind == BTF_FWD) {
        type->kind = raw->flag ? CTYPE_UNION : CTYPE_STRUCT;
        type->is_declaration = true;
    } else if (raw->kind == BTF_ARRAY) {
        type->count = BTF_REST(btf_array, raw)->count;
        type->target = type_at_depth(self, BTF_REST(btf_array, raw)->type, depth + 1);
    } else if (type->kind == CTYPE_POINTER || type->kind >= CTYPE_FUNCTION) {
        type->target = type->kind == CTYPE_UNKNOWN ? NULL : type_at_depth(self, raw->type, depth + 1);
    } else {
        type->size = raw->size;
        type->is_declaration = self->is_summary && is_composite(raw) && type->name;
        type->is_signed =
            raw->kind == BTF_INT ? BTF_REST(btf_int, raw)->is_signed : type->kind == CTYPE_ENUM && raw->flag;
    }
    if (type->kind == CTYPE_QUALIFIER)
        type->name = qualifier_name(raw, type->name);
}

static const struct ctype *type_at_depth(struct btf_type_source *self, uint32_t id, unsigned depth)
{
    if (!id)
        return &ctype_void;
    if (id >= self->end_id || depth > CTYPE_MOST_DEPTH)
        return &ctype_unknown;
    if (id < self->first_id)
        return type_at_depth(self->base, id, depth);
    if (!self->types[id - self->first_id]) {
        struct ctype *type = ARENA_NEW(self->arena, struct ctype);
        *type = (struct ctype){.source = &self->type_source.types, .handle = raw_at(self, id)};
        describe(self, type->handle, type, depth);
        self->types[id - self->first_id] = type;
    }
    return self->types[id - self->first_id];
}

static const struct ctype *type_at(struct btf_type_source *self, uint32_t id)
{
    return type_at_depth(self, id, 0);
}

static struct cmember field_at(struct btf_type_source *self, const struct btf_type *raw, unsigned index)
{
    const struct btf_member *field = BTF_REST(btf_member, raw) + index;
    struct cmember member = {.name = name_at(self, field->name),
                             .type = type_at(self, field->type),
                             .bit_offset = raw->flag ? field->place & 0xffffff : field->place,
                             .bit_size = raw->flag ? field->place >> 24 : 0};
    /* The older way to describe a bit-field is as an integer type of its own. */
    const struct ctype *plain = ctype_plain(member.type);
    const struct btf_int *integer =
        plain->kind == CTYPE_INTEGER ? BTF_REST(btf_int, (const struct btf_type *)plain->handle) : NULL;
    if (!raw->flag && integer && integer->bits != 8 * plain->size) {
        member.bit_offset += integer->bit_offset;
        member.bit_size = integer->bits;
    }
    return member;
}

static struct cmember enumerator_at(const struct btf_type_source *self, const struct btf_type *raw,
                                    unsigned index)
{
    if (raw->kind == BTF_ENUM64) {
        const struct btf_enum64 *wide = BTF_REST(btf_enum64, raw) + index;
        return (struct cmember){.name = name_at(self, wide->name),
                                .value = (int64_t)((uint64_t)wide->high << 32 | wide->low)};
    }
    const struct btf_enum *narrow = BTF_REST(btf_enum, raw) + index;
    return (struct cmember){.name = name_at(self, narrow->name),
                            .value = raw->flag ? (int64_t)narrow->value : (int64_t)(uint32_t)narrow->value};
}

static void read_members(struct ctype_source *source, const struct ctype *type, cmember_vec *members)
{
    struct btf_type_source *self = (struct btf_type_source *)source;
    const struct btf_type *raw = type->handle;
    for (unsigned i = 0; i < raw->count; i++) {
        if (is_composite(raw))
            VEC_PUSH_IN(self->arena, members, field_at(self, raw, i));
        else if (is_enum(raw))
            VEC_PUSH_IN(self->arena, members, enumerator_at(self, raw, i));
        else if (raw->kind == BTF_FUNC_PROTO && BTF_REST(btf_param, raw)[i].type) /* which "..." lacks */
            VEC_PUSH_IN(self->arena, members,
                        (struct cmember){.name = name_at(self, BTF_REST(btf_param, raw)[i].name),
                                         .type = type_at(self, BTF_REST(btf_param, raw)[i].type)});
    }
}

static void list(struct btf_type_source *self, enum name_space space, const char *name, uint32_t id)
{
    struct listing *listing = ARENA_NEW(self->arena, struct listing);
    *listing = (struct listing){id, table_get(&self->names[space], name)};
    table_set(self->arena, &self->names[space], name, listing);
}

static bool is_named_in(const struct btf_type *raw, enum name_space space)
{
    if (space == NAMES_OF_TYPES)
        return is_composite(raw) || is_enum(raw) || raw->kind == BTF_TYPEDEF || raw->kind == BTF_INT;
    return space == NAMES_OF_FUNCTIONS ? raw->kind == BTF_FUNC
                                       : space == NAMES_OF_VARIABLES && raw->kind == BTF_VAR;
}

/* Lists those that are `wanted`, or all for NULL. Backwards, so that each list is in the file's order. */
static void list_names(struct btf_type_source *self, enum name_space space, const char *wanted)
{
    for (uint32_t id = self->end_id; id-- > self->first_id;) {
        const struct btf_type *raw = raw_at(self, id);
        const bool has_enumerators = space == NAMES_OF_ENUMERATORS && is_enum(raw);
        const unsigned count = has_enumerators ? raw->count : is_named_in(raw, space);
        for (unsigned i = 0; i < count; i++) {
            const char *name = has_enumerators ? enumerator_at(self, raw, i).name : name_at(self, raw->name);
            if (name && (!wanted || (*name == *wanted && strcmp(name, wanted) == 0)))
                list(self, space, name, id);
        }
    }
}

/* A table that has at least the `wanted` name, if the file does; or every name, for NULL. */
static struct table *names_in(struct btf_type_source *self, enum name_space space, const char *wanted)
{
    struct table *names = &self->names[space];
    if (self->is_listed[space] || (wanted && table_get(names, wanted)))
        return names;
    if (!wanted || ++self->searches[space] > SEARCHES_BEFORE_LISTING) {
        *names = (struct table){0};
        self->is_listed[space] = true;
    }
    list_names(self, space, self->is_listed[space] ? NULL : wanted);
    return names;
}

static bool is_per_cpu(const struct btf_type_source *self, uint32_t variable)
{
    for (uint32_t id = self->end_id; id-- > self->first_id;) {
        const struct btf_type *section = raw_at(self, id);
        const char *name = section->kind == BTF_DATASEC ? name_at(self, section->name) : NULL;
        for (unsigned i = 0; name && i < section->count; i++)
            if (BTF_REST(btf_placed_var, section)[i].type == variable)
                return strcmp(name, ".data..percpu") == 0;
    }
    return false;
}

static void find(struct type_source *type_source, enum name_space space, const char *name, named_vec *found)
{
    struct btf_type_source *self = (struct btf_type_source *)type_source;
    for (const struct listing *each = table_get(names_in(self, space, name), name); each; each = each->next) {
        const struct btf_type *raw = raw_at(self, each->id);
        VEC_PUSH(found,
                 (struct named){
                     type_at(self, raw->kind == BTF_FUNC || raw->kind == BTF_VAR ? raw->type : each->id),
                     raw->kind == BTF_VAR && is_per_cpu(self, each->id)});
    }
}

static void each_type_name(struct type_source *type_source, void (*visit)(void *data, const char *name),
                           void *data)
{
    struct table *names = names_in((struct btf_type_source *)type_source, NAMES_OF_TYPES, NULL);
    TABLE_EACH(entry, names)
        visit(data, entry->key);
}

/* All that it has is in the arena. */
static void close_btf(struct type_source *type_source)
{
    (void)type_source;
}

static struct btf_type_source *read_source(struct arena *arena, const char *bytes, size_t size,
                                           const char *module, struct btf_type_source *base)
{
    struct btf_type_source *self = ARENA_NEW(arena, struct btf_type_source);
    *self = (struct btf_type_source){.type_source = {{module, read_members}, find, each_type_name, close_btf},
                                     .arena = arena,
                                     .base = base};
    if (!bytes || !btf_file_read(arena, bytes, size, base ? &base->file : NULL, &self->file))
        return NULL;
    self->first_id = self->file.first_id;
    self->end_id = self->first_id + (uint32_t)self->file.types.count;
    self->types = ARENA_ARRAY(arena, const struct ctype *, self->file.types.count + 1);
    return self;
}

/* A module that was built outside the kernel's tree may have its own summary of vmlinux's types. */
static struct btf_type_source *read_elf(struct arena *arena, const char *path, const char *module,
                                        struct btf_type_source *vmlinux)
{
    size_t size = 0;
    const char *bytes = vmlinux ? elf_read_section(arena, path, ".BTF.base", &size) : NULL;
    struct btf_type_source *summary = read_source(arena, bytes, size, NULL, NULL);
    if (summary)
        summary->is_summary = true;
    else if (bytes)
        return NULL;
    bytes = elf_read_section(arena, path, ".BTF", &size);
    return read_source(arena, bytes, size, module, summary ?: vmlinux);
}

static struct btf_type_source *read_raw(struct arena *arena, int fd, const char *module,
                                        struct btf_type_source *vmlinux)
{
    struct stat status;
    const size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    char *bytes = arena_alloc(arena, size);
    size_t done = 0;
    for (ssize_t got; done < size && (got = pread(fd, bytes + done, size - done, (off_t)done)) > 0;)
        done += (size_t)got;
    return read_source(arena, bytes, done, module, vmlinux);
}

struct type_source *btf_open(struct arena *arena, const char *path, const char *module,
                             struct type_source *base)
{
    struct btf_type_source *vmlinux = (struct btf_type_source *)base;
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    uint16_t magic;
    if (pread(fd, &magic, sizeof(magic), 0) != sizeof(magic))
        return NULL;
    struct btf_type_source *self =
        magic == BTF_MAGIC ? read_raw(arena, fd, module, vmlinux) : read_elf(arena, path, module, vmlinux);
    return self ? &self->type_source : NULL;
}
