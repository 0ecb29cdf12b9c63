// SPDX-License-Identifier: GPL-2.0-only
/* Types from DWARF. */
#include "debuginfo/dwarf_file.h"

#include <stdio.h>
#include <string.h>

static const struct {
    int tag;
    enum ctype_kind kind;
    const char *name;
} kinds[] = {
    {DW_TAG_base_type, CTYPE_INTEGER, NULL},
    {DW_TAG_enumeration_type, CTYPE_ENUM, NULL},
    {DW_TAG_pointer_type, CTYPE_POINTER, NULL},
    {DW_TAG_reference_type, CTYPE_POINTER, NULL},
    {DW_TAG_rvalue_reference_type, CTYPE_POINTER, NULL},
    {DW_TAG_class_type, CTYPE_STRUCT, NULL},
    {DW_TAG_array_type, CTYPE_ARRAY, NULL},
    {DW_TAG_structure_type, CTYPE_STRUCT, NULL},
    {DW_TAG_union_type, CTYPE_UNION, NULL},
    {DW_TAG_subroutine_type, CTYPE_FUNCTION, NULL},
    {DW_TAG_subprogram, CTYPE_FUNCTION, NULL},
    {DW_TAG_typedef, CTYPE_TYPEDEF, NULL},
    {DW_TAG_const_type, CTYPE_QUALIFIER, "const"},
    {DW_TAG_volatile_type, CTYPE_QUALIFIER, "volatile"},
    {DW_TAG_restrict_type, CTYPE_QUALIFIER, NULL},
    {DW_TAG_atomic_type, CTYPE_QUALIFIER, NULL},
};

static const struct ctype *type_at_depth(struct dwarf_file *file, Dwarf_Die *die, unsigned depth);

static const struct ctype *target_at_depth(struct dwarf_file *file, Dwarf_Die *die, unsigned depth)
{
    Dwarf_Die target;
    if (die_reference(die, DW_AT_type, &target))
        return type_at_depth(file, &target, depth + 1);
    return dwarf_hasattr_integrate(die, DW_AT_type) ? &ctype_unknown : &ctype_void;
}

/* One DIE has all the dimensions, and the model has one type for each. */
static void read_dimensions(struct dwarf_file *file, Dwarf_Die *die, struct ctype *array)
{
    const struct ctype *element = array->target;
    struct ctype *outer = NULL;
    EACH_CHILD(range, die) {
        if (outer) {
            array = ARENA_NEW(file->arena, struct ctype);
            *array = (struct ctype){.kind = CTYPE_ARRAY, .target = element};
            outer->target = array;
        }
        array->count = die_number(&range, DW_AT_count, die_number(&range, DW_AT_upper_bound, UINT64_MAX) + 1);
        outer = array;
    }
}

static void read_encoding(struct dwarf_file *file, Dwarf_Die *die, struct ctype *type, unsigned depth)
{
    uint64_t encoding = die_number(die, DW_AT_encoding, 0);
    if (encoding == DW_ATE_float || encoding == DW_ATE_complex_float)
        type->kind = CTYPE_FLOAT;
    type->is_signed = encoding ? encoding == DW_ATE_signed || encoding == DW_ATE_signed_char
                               : ctype_plain(target_at_depth(file, die, depth))->is_signed;
}

static void describe(struct dwarf_file *file, Dwarf_Die *die, struct ctype *type, unsigned depth)
{
    type->kind = CTYPE_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].tag == dwarf_tag(die)) {
            type->kind = kinds[i].kind;
            type->name = kinds[i].name ? kinds[i].name : dwarf_diename(die);
        }
    }
    type->size = die_number(die, DW_AT_byte_size, 0);
    if (type->kind == CTYPE_INTEGER || type->kind == CTYPE_ENUM)
        read_encoding(file, die, type, depth);
    else if (type->kind == CTYPE_STRUCT || type->kind == CTYPE_UNION)
        type->is_declaration = dwarf_hasattr(die, DW_AT_declaration);
    else if (type->kind != CTYPE_UNKNOWN)
        type->target = target_at_depth(file, die, depth);
    if (type->kind == CTYPE_ARRAY)
        read_dimensions(file, die, type);
    if (type->kind == CTYPE_FUNCTION)
        EACH_CHILD(child, die)
            type->is_variadic |= dwarf_tag(&child) == DW_TAG_unspecified_parameters;
}

static const struct ctype *type_at_depth(struct dwarf_file *file, Dwarf_Die *die, unsigned depth)
{
    char key[32];
    snprintf(key, sizeof(key), "%p", die->addr);
    struct ctype *type = table_get(&file->types, key);
    if (type || depth > CTYPE_MOST_DEPTH)
        return type ? type : &ctype_unknown;
    type = ARENA_NEW(file->arena, struct ctype);
    *type = (struct ctype){.source = &file->type_source.types,
                           .handle = arena_copy(file->arena, die, sizeof(*die))};
    describe(file, die, type, depth);
    table_set(file->arena, &file->types, arena_strdup(file->arena, key), type);
    return type;
}

const struct ctype *die_as_type(struct dwarf_file *file, Dwarf_Die *die)
{
    Dwarf_Die origin = die_origin(die);
    return type_at_depth(file, &origin, 0);
}

const struct ctype *die_type(struct dwarf_file *file, Dwarf_Die *die)
{
    return target_at_depth(file, die, 0);
}

/* Compilers use a signed form for what is negative, and the others hold no sign. */
bool attribute_constant(Dwarf_Attribute *attribute, int64_t *value)
{
    Dwarf_Word number = 0;
    if (attribute && (attribute->form == DW_FORM_sdata || attribute->form == DW_FORM_implicit_const))
        return dwarf_formsdata(attribute, value) == 0;
    bool is_number = dwarf_formudata(attribute, &number) == 0;
    *value = (int64_t)number;
    return is_number;
}

static void place_field(Dwarf_Die *die, struct cmember *field)
{
    Dwarf_Attribute attribute;
    int64_t bytes = 0, from_top;
    if (dwarf_attr(die, DW_AT_data_member_location, &attribute) && !attribute_constant(&attribute, &bytes))
        field->type = &ctype_unknown;
    field->bit_size = (uint32_t)die_number(die, DW_AT_bit_size, 0);
    field->bit_offset = die_number(die, DW_AT_data_bit_offset, 8 * (uint64_t)bytes);
    /* Before DWARF 5, a bit-field was placed from the top of the unit that holds it. */
    if (attribute_constant(dwarf_attr(die, DW_AT_bit_offset, &attribute), &from_top))
        field->bit_offset += 8 * die_number(die, DW_AT_byte_size, ctype_size(field->type)) -
                             (uint64_t)from_top - field->bit_size;
}

static void read_members(struct ctype_source *source, const struct ctype *type, cmember_vec *members)
{
    struct dwarf_file *file = (struct dwarf_file *)source;
    Dwarf_Die die = *(const Dwarf_Die *)type->handle;
    EACH_CHILD(child, &die) {
        Dwarf_Attribute value;
        struct cmember member = {.name = dwarf_diename(&child)};
        int tag = dwarf_tag(&child);
        /* A static member is only declared here, and lies outside the object. */
        if ((tag == DW_TAG_member && !dwarf_hasattr(&child, DW_AT_declaration)) ||
            tag == DW_TAG_formal_parameter)
            member.type = die_type(file, &child);
        else if (tag != DW_TAG_enumerator ||
                 !attribute_constant(dwarf_attr(&child, DW_AT_const_value, &value), &member.value))
            continue;
        if (tag == DW_TAG_member)
            place_field(&child, &member);
        VEC_PUSH_IN(file->arena, members, member);
    }
    /* A base class is a member with no name. It comes last, since the class's own members hide its. */
    EACH_CHILD(child, &die) {
        if (dwarf_tag(&child) != DW_TAG_inheritance)
            continue;
        struct cmember base = {.type = die_type(file, &child)};
        place_field(&child, &base);
        VEC_PUSH_IN(file->arena, members, base);
    }
}

static void find_functions(struct dwarf_file *file, const char *name, named_vec *found)
{
    AUTO_VEC instance_vec instances = {0};
    code_find_instances(file, name, &instances);
    Dwarf_Die die;
    VEC_EACH(instance, &instances)
        if (!instance->is_inlined && die_at(file, instance->entry_offset, &die))
            VEC_PUSH(found, (struct named){.type = die_as_type(file, &die)});
}

static void find(struct type_source *type_source, enum name_space space, const char *name, named_vec *found)
{
    struct dwarf_file *file = (struct dwarf_file *)type_source;
    struct cvariable variable;
    Dwarf_Die die;
    if (space == NAMES_OF_FUNCTIONS) {
        find_functions(file, name, found);
    } else if (space == NAMES_OF_VARIABLES) {
        if (code_find_global(file, &(struct global_query){.name = name}, &variable) == 1)
            VEC_PUSH(found, (struct named){variable.type, variable.location.is_per_cpu});
    } else {
        for (const struct index_name *row = NULL; (row = index_next_name(&file->index, space, name, row));)
            if (die_at(file, row->entry_offset, &die))
                VEC_PUSH(found, (struct named){.type = die_as_type(file, &die)});
    }
}

static void each_type_name(struct type_source *type_source, void (*visit)(void *data, const char *name),
                           void *data)
{
    const struct index *index = &((struct dwarf_file *)type_source)->index;
    for (size_t i = 0; i < index->header.name_count; i++)
        if (index->names[i].space == NAMES_OF_TYPES)
            visit(data, index_string(index, index->names[i].name));
}

const struct type_source dwarf_type_source = {
    {.read_members = read_members}, find, .each_type_name = each_type_name};
