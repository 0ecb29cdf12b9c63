// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/ctype.h"

#include <inttypes.h>
#include <string.h>

enum {
    POINTER_SIZE = 8,
    MOST_ANONYMOUS_DEPTH = 16,
};

const struct ctype ctype_void = {.kind = CTYPE_VOID, .name = "void"};
const struct ctype ctype_unknown = {.kind = CTYPE_UNKNOWN, .name = "?"};
const struct ctype ctype_long = {.kind = CTYPE_INTEGER, .name = "long", .size = 8, .is_signed = true};

const struct ctype *ctype_pointer_to(struct arena *arena, const struct ctype *target)
{
    return arena_copy(arena, &(struct ctype){.kind = CTYPE_POINTER, .target = target}, sizeof(struct ctype));
}

static bool is_alias(const struct ctype *type)
{
    return type->kind == CTYPE_TYPEDEF || type->kind == CTYPE_QUALIFIER;
}

const struct ctype *ctype_plain(const struct ctype *type)
{
    while (is_alias(type))
        type = type->target;
    return type;
}

uint64_t ctype_size(const struct ctype *type)
{
    type = ctype_plain(type);
    if (type->kind == CTYPE_ARRAY)
        return type->count * ctype_size(type->target);
    return type->kind == CTYPE_POINTER ? POINTER_SIZE : type->size;
}

bool ctype_is_record(const struct ctype *type)
{
    type = ctype_plain(type);
    return type->kind == CTYPE_STRUCT || type->kind == CTYPE_UNION;
}

/* u8 and s8 are typedefs of characters, and hold numbers. */
bool ctype_is_character(const struct ctype *type)
{
    while (type->kind == CTYPE_QUALIFIER)
        type = type->target;
    return type->kind == CTYPE_INTEGER && type->size == 1 && type->name && strstr(type->name, "char");
}

bool ctype_is_user(const struct ctype *type)
{
    for (; is_alias(type); type = type->target)
        if (type->kind == CTYPE_QUALIFIER && type->name && strcmp(type->name, "__user") == 0)
            return true;
    return false;
}

const cmember_vec *ctype_members(const struct ctype *type)
{
    /* A type with a source lives in an arena, and its members are a cache. */
    struct ctype *plain = (struct ctype *)ctype_plain(type);
    if (plain->source && !plain->has_members) {
        plain->has_members = true;
        plain->source->read_members(plain->source, plain, &plain->members);
    }
    return &plain->members;
}

static bool find_member(const struct ctype *record, const char *name, struct cmember *found, unsigned depth)
{
    if (!ctype_is_record(record) || depth > MOST_ANONYMOUS_DEPTH)
        return false;
    VEC_EACH(member, ctype_members(record)) {
        if (member->name && strcmp(member->name, name) == 0) {
            *found = *member;
            return true;
        }
        if (!member->name && find_member(member->type, name, found, depth + 1)) {
            found->bit_offset += member->bit_offset;
            return true;
        }
    }
    return false;
}

bool ctype_find_member(const struct ctype *record, const char *name, struct cmember *found)
{
    return find_member(record, name, found, 0);
}

static void add_names(struct arena *arena, const struct ctype *record, string_vec *names, unsigned depth)
{
    if (!ctype_is_record(record) || depth > MOST_ANONYMOUS_DEPTH)
        return;
    VEC_EACH(member, ctype_members(record)) {
        if (member->name)
            VEC_PUSH_IN(arena, names, member->name);
        else
            add_names(arena, member->type, names, depth + 1);
    }
}

void ctype_member_names(struct arena *arena, const struct ctype *record, string_vec *names)
{
    add_names(arena, record, names, 0);
}

static bool same_name(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_members(const struct ctype *a, const struct ctype *b)
{
    const cmember_vec *first = ctype_members(a), *second = ctype_members(b);
    for (size_t i = 0; i < first->count && first->count == second->count; i++) {
        const struct cmember *x = &first->items[i], *y = &second->items[i];
        if (!same_name(x->name, y->name) || x->bit_offset != y->bit_offset ||
            ctype_size(x->type) != ctype_size(y->type))
            return false;
    }
    return first->count == second->count;
}

bool ctype_same(const struct ctype *a, const struct ctype *b)
{
    a = ctype_plain(a);
    b = ctype_plain(b);
    if (a == b || a->kind != b->kind)
        return a == b;
    if (ctype_is_record(a))
        return same_name(a->name, b->name) &&
               (a->is_declaration || b->is_declaration || (a->size == b->size && same_members(a, b)));
    if (a->kind == CTYPE_POINTER || a->kind == CTYPE_ARRAY || a->kind == CTYPE_FUNCTION)
        return a->count == b->count && ctype_same(a->target, b->target);
    return a->size == b->size && a->is_signed == b->is_signed;
}

static const char *array_spelling(struct arena *arena, const struct ctype *type)
{
    const char *bounds = "";
    for (; type->kind == CTYPE_ARRAY; type = type->target)
        bounds = type->count ? arena_printf(arena, "%s[%" PRIu64 "]", bounds, type->count)
                             : arena_printf(arena, "%s[]", bounds);
    return arena_printf(arena, "%s%s", ctype_spelling(arena, type), bounds);
}

const char *ctype_spelling(struct arena *arena, const struct ctype *type)
{
    static const char *const tags[] = {
        [CTYPE_ENUM] = "enum", [CTYPE_STRUCT] = "struct", [CTYPE_UNION] = "union"};
    switch (type->kind) {
    case CTYPE_ENUM:
    case CTYPE_STRUCT:
    case CTYPE_UNION:
        return arena_printf(arena, "%s %s", tags[type->kind], type->name ? type->name : "{...}");
    case CTYPE_POINTER:
        return arena_printf(arena, "%s*", ctype_spelling(arena, type->target));
    case CTYPE_ARRAY:
        return array_spelling(arena, type);
    case CTYPE_FUNCTION:
        return arena_printf(arena, "%s()", ctype_spelling(arena, type->target));
    case CTYPE_QUALIFIER:
        return arena_printf(arena, "%s%s%s", ctype_spelling(arena, type->target), type->name ? " " : "",
                            type->name ? type->name : "");
    default:
        return type->name ? type->name : "?";
    }
}
