// SPDX-License-Identifier: GPL-2.0-only
/* Types from BTF. A module's continues the numbering of vmlinux's, and refers to it. */
#include "base/file.h"
#include "base/table.h"
#include "base/unpack.h"
#include "debuginfo/type_source.h"

#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <string.h>
#include <sys/mman.h>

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
    struct btf *btf;
    struct btf_type_source *base;
    uint32_t first_id, end_id;
    const struct ctype **types; /* from `first_id` */
    struct table names[NAMES_OF_VARIABLES + 1];
    bool is_listed[NAMES_OF_VARIABLES + 1];
    unsigned searches[NAMES_OF_VARIABLES + 1];
};

static const char *name_at(const struct btf_type_source *self, uint32_t offset)
{
    const char *name = btf__name_by_offset(self->btf, offset);
    return name && *name ? name : NULL;
}

static const struct ctype *type_at_depth(struct btf_type_source *self, uint32_t id, unsigned depth);

static const char *qualifier_name(const struct btf_type *raw, const char *tag)
{
    if (btf_is_const(raw) || btf_is_volatile(raw))
        return btf_is_const(raw) ? "const" : "volatile";
    return tag && strcmp(tag, "user") == 0 ? "__user" : NULL;
}

static void describe(struct btf_type_source *self, const struct btf_type *raw, struct ctype *type,
                     unsigned depth)
{
    static const enum ctype_kind kinds[NR_BTF_KINDS] = {
        [BTF_KIND_INT] = CTYPE_INTEGER,        [BTF_KIND_PTR] = CTYPE_POINTER,
        [BTF_KIND_ARRAY] = CTYPE_ARRAY,        [BTF_KIND_STRUCT] = CTYPE_STRUCT,
        [BTF_KIND_UNION] = CTYPE_UNION,        [BTF_KIND_ENUM] = CTYPE_ENUM,
        [BTF_KIND_ENUM64] = CTYPE_ENUM,        [BTF_KIND_FWD] = CTYPE_STRUCT,
        [BTF_KIND_TYPEDEF] = CTYPE_TYPEDEF,    [BTF_KIND_VOLATILE] = CTYPE_QUALIFIER,
        [BTF_KIND_CONST] = CTYPE_QUALIFIER,    [BTF_KIND_RESTRICT] = CTYPE_QUALIFIER,
        [BTF_KIND_TYPE_TAG] = CTYPE_QUALIFIER, [BTF_KIND_FUNC_PROTO] = CTYPE_FUNCTION,
        [BTF_KIND_FLOAT] = CTYPE_FLOAT,
    };
    type->kind = btf_kind(raw) < NR_BTF_KINDS && kinds[btf_kind(raw)] ? kinds[btf_kind(raw)] : CTYPE_UNKNOWN;
    type->name = name_at(self, raw->name_off);
    type->is_variadic = btf_is_func_proto(raw) && btf_vlen(raw) && !btf_params(raw)[btf_vlen(raw) - 1].type;
    if (btf_is_fwd(raw)) {
        type->kind = btf_kflag(raw) ? CTYPE_UNION : CTYPE_STRUCT;
        type->is_declaration = true;
    } else if (btf_is_array(raw)) {
        type->count = btf_array(raw)->nelems;
        type->target = type_at_depth(self, btf_array(raw)->type, depth + 1);
    } else if (type->kind == CTYPE_POINTER || type->kind >= CTYPE_FUNCTION) {
        type->target = type->kind == CTYPE_UNKNOWN ? NULL : type_at_depth(self, raw->type, depth + 1);
    } else {
        type->size = raw->size;
        type->is_signed = btf_is_int(raw) ? btf_int_encoding(raw) & BTF_INT_SIGNED
                                          : type->kind == CTYPE_ENUM && btf_kflag(raw);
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
        *type = (struct ctype){.source = &self->type_source.types, .handle = btf__type_by_id(self->btf, id)};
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
    const struct btf_member *field = btf_members(raw) + index;
    struct cmember member = {.name = name_at(self, field->name_off),
                             .type = type_at(self, field->type),
                             .bit_offset = btf_member_bit_offset(raw, index),
                             .bit_size = btf_member_bitfield_size(raw, index)};
    /* The older way to describe a bit-field is as an integer type of its own. */
    const struct ctype *plain = ctype_plain(member.type);
    if (!btf_kflag(raw) && plain->kind == CTYPE_INTEGER && btf_int_bits(plain->handle) != 8 * plain->size) {
        member.bit_offset += btf_int_offset(plain->handle);
        member.bit_size = btf_int_bits(plain->handle);
    }
    return member;
}

static struct cmember enumerator_at(const struct btf_type_source *self, const struct btf_type *raw,
                                    unsigned index)
{
    if (btf_is_enum64(raw))
        return (struct cmember){.name = name_at(self, btf_enum64(raw)[index].name_off),
                                .value = (int64_t)btf_enum64_value(btf_enum64(raw) + index)};
    int32_t value = btf_enum(raw)[index].val;
    return (struct cmember){.name = name_at(self, btf_enum(raw)[index].name_off),
                            .value = btf_kflag(raw) ? (int64_t)value : (int64_t)(uint32_t)value};
}

static void read_members(struct ctype_source *source, const struct ctype *type, cmember_vec *members)
{
    struct btf_type_source *self = (struct btf_type_source *)source;
    const struct btf_type *raw = type->handle;
    for (unsigned i = 0; i < btf_vlen(raw); i++) {
        if (btf_is_composite(raw))
            VEC_PUSH_IN(self->arena, members, field_at(self, raw, i));
        else if (btf_is_any_enum(raw))
            VEC_PUSH_IN(self->arena, members, enumerator_at(self, raw, i));
        else if (btf_is_func_proto(raw) && btf_params(raw)[i].type) /* which "..." lacks */
            VEC_PUSH_IN(self->arena, members,
                        (struct cmember){.name = name_at(self, btf_params(raw)[i].name_off),
                                         .type = type_at(self, btf_params(raw)[i].type)});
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
        return btf_is_composite(raw) || btf_is_any_enum(raw) || btf_is_typedef(raw) || btf_is_int(raw);
    return space == NAMES_OF_FUNCTIONS ? btf_is_func(raw) : space == NAMES_OF_VARIABLES && btf_is_var(raw);
}

/* Lists those that are `wanted`, or all for NULL. Backwards, so that each list is in the file's order. */
static void list_names(struct btf_type_source *self, enum name_space space, const char *wanted)
{
    for (uint32_t id = self->end_id; id-- > self->first_id;) {
        const struct btf_type *raw = btf__type_by_id(self->btf, id);
        const bool has_enumerators = space == NAMES_OF_ENUMERATORS && btf_is_any_enum(raw);
        const unsigned count = has_enumerators ? btf_vlen(raw) : is_named_in(raw, space);
        for (unsigned i = 0; i < count; i++) {
            const char *name =
                has_enumerators ? enumerator_at(self, raw, i).name : name_at(self, raw->name_off);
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
        const struct btf_type *section = btf__type_by_id(self->btf, id);
        const char *name = btf_is_datasec(section) ? name_at(self, section->name_off) : NULL;
        for (unsigned i = 0; name && i < btf_vlen(section); i++)
            if (btf_var_secinfos(section)[i].type == variable)
                return strcmp(name, ".data..percpu") == 0;
    }
    return false;
}

static void find(struct type_source *type_source, enum name_space space, const char *name, named_vec *found)
{
    struct btf_type_source *self = (struct btf_type_source *)type_source;
    for (const struct listing *each = table_get(names_in(self, space, name), name); each; each = each->next) {
        const struct btf_type *raw = btf__type_by_id(self->btf, each->id);
        VEC_PUSH(found,
                 (struct named){type_at(self, btf_is_func(raw) || btf_is_var(raw) ? raw->type : each->id),
                                btf_is_var(raw) && is_per_cpu(self, each->id)});
    }
}

static void each_type_name(struct type_source *type_source, void (*visit)(void *data, const char *name),
                           void *data)
{
    struct table *names = names_in((struct btf_type_source *)type_source, NAMES_OF_TYPES, NULL);
    TABLE_EACH(entry, names)
        visit(data, entry->key);
}

static void close_btf(struct type_source *type_source)
{
    btf__free(((struct btf_type_source *)type_source)->btf);
}

/* Such a module's BTF is numbered against a summary of vmlinux's, which older libbpf takes for the whole. */
static bool needs_newer_libbpf(const struct strbuf *image)
{
    static const char section[] = ".BTF.base";
    return libbpf_major_version() == 1 && libbpf_minor_version() < 5 &&
           memmem(strbuf_text(image), image->length, section, sizeof(section));
}

/* libbpf reads split BTF only from a file. */
static struct btf *parse_module(const char *path, struct btf *base)
{
    AUTO_STRBUF struct strbuf image = {0};
    AUTO_CLOSE int fd = memfd_create("btf", MFD_CLOEXEC);
    struct error *error = unpack_file(path, &image);
    if (!error)
        error = file_write_fd(fd, path, image.data, image.length);
    bool is_usable = !error && !needs_newer_libbpf(&image);
    error_free(error);
    AUTO_FREE char *copy = xasprintf("/proc/self/fd/%d", fd);
    return is_usable ? btf__parse_split(copy, base) : NULL;
}

struct type_source *btf_open(struct arena *arena, const char *path, const char *module,
                             struct type_source *base)
{
    struct btf_type_source *vmlinux = (struct btf_type_source *)base;
    libbpf_set_print(NULL);
    struct btf *btf = vmlinux ? parse_module(path, vmlinux->btf) : btf__parse(path, NULL);
    if (!btf)
        return NULL;
    struct btf_type_source *self = ARENA_NEW(arena, struct btf_type_source);
    *self = (struct btf_type_source){
        .type_source = {{module, read_members}, find, each_type_name, close_btf},
        .arena = arena,
        .btf = btf,
        .base = vmlinux,
        .first_id = vmlinux ? vmlinux->end_id : 1,
        .end_id = btf__type_cnt(btf),
    };
    self->types = ARENA_ARRAY(arena, const struct ctype *, self->end_id - self->first_id + 1);
    return &self->type_source;
}
