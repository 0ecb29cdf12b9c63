// SPDX-License-Identifier: GPL-2.0-only
/* C's "->", "[]" and "&", and the reading of a value at its type's width and sign. Memory is little-endian.
 */
#include "sema/lowering.h"

#include <inttypes.h>

enum {
    WORD_BITS = 64
};

struct object object_refused(struct sema *sema, struct span span, struct probe_miss miss)
{
    struct node *node = node_leaf(sema->arena, NODE_CONTEXT, span, "$unavailable");
    miss.span = span;
    node->refusal = arena_copy(sema->arena, &miss, sizeof(miss));
    return (struct object){.span = span, .refused = node};
}

struct object object_refuse(struct sema *sema, struct span span, enum diag_tag tag, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    AUTO_FREE char *message = xvasprintf(format, args);
    va_end(args);
    return object_refused(sema, span,
                          (struct probe_miss){tag, .message = arena_strdup(sema->arena, message)});
}

struct object object_advise(struct object object, const char *fix)
{
    object.refused->refusal->fix = fix;
    return object;
}

void refusal_report(struct sema *sema, const struct node *refused)
{
    const struct probe_miss *miss = refused->refusal;
    /* A listing shows what there is, whatever an alias would have liked. */
    if (sema->input->goal != GOAL_PROGRAM)
        return;
    diag_error(sema->diags, miss->span, miss->tag, "%s", miss->message);
    if (miss->fix)
        diag_fix(sema->diags, "%s", miss->fix);
}

struct object object_of_variable(struct sema *sema, struct span span, const struct cvariable *variable)
{
    const struct location *location = &variable->location;
    if (!location->pieces.count)
        return object_refuse(sema, span, D_UNAVAILABLE, "'%s' %s", variable->name, location->lack);
    struct object object = {variable->type, span, .is_per_cpu = location->is_per_cpu};
    if (location->pieces.count == 1 && !location->pieces.items->size &&
        location->pieces.items->kind == PIECE_MEMORY)
        object.address = build_formula(sema, span, location->pieces.items->formula);
    else
        object.variable = variable;
    return object;
}

static const char *spelling(struct sema *sema, const struct ctype *type)
{
    return ctype_spelling(sema->arena, type);
}

/* Leaves an object that has a type, or that is refused already. */
static struct object require_type(struct sema *sema, struct object object)
{
    if (object.type || object.refused)
        return object;
    struct object refused = object_refuse(
        sema, object.span, D_NEEDS_DWARF,
        "the type of '%s' needs DWARF; without it, '&' gives its address, which @cast can give a type",
        object.untyped_name);
    return object_advise(refused, debuginfo_dwarf_advice(sema->resolver.debuginfo, object.untyped_module));
}

static struct node *offset_by(struct sema *sema, struct node *address, uint64_t bytes)
{
    return bytes ? build_operation(sema, address, OP_ADD, build_constant(sema, address->span, (int64_t)bytes))
                 : address;
}

struct node *object_byte_address(struct sema *sema, const struct object *object)
{
    struct node *address = offset_by(sema, object->address, object->bit_offset / 8);
    return object->is_per_cpu
               ? build_operation(sema, address, OP_ADD,
                                 node_leaf(sema->arena, NODE_CALL, object->span, "__cpu_offset"))
               : address;
}

struct bits {
    unsigned first, count;
    bool is_signed;
};

/* Takes the bits out of a word that has `width` of them, and zeros above. */
static struct node *extract(struct sema *sema, struct node *word, unsigned width, struct bits bits)
{
    struct span span = word->span;
    unsigned above = WORD_BITS - bits.first - bits.count;
    if (bits.count == WORD_BITS)
        return word;
    if (bits.is_signed) {
        if (above)
            word = build_operation(sema, word, OP_SHIFT_LEFT, build_constant(sema, span, above));
        return build_operation(sema, word, OP_SHIFT_RIGHT,
                               build_constant(sema, span, WORD_BITS - bits.count));
    }
    if (bits.first)
        word = build_operation(sema, word, OP_SHIFT_RIGHT, build_constant(sema, span, bits.first));
    if (bits.count == width)
        return word;
    return build_operation(sema, word, OP_BIT_AND,
                           build_constant(sema, span, (int64_t)((UINT64_C(1) << bits.count) - 1)));
}

static struct node *read_memory(struct sema *sema, const struct object *object, struct bits bits)
{
    bits.first = object->bit_offset % 8;
    unsigned bytes = (bits.first + bits.count + 7) / 8;
    if (bytes > WORD_BITS / 8)
        return object_refuse(sema, object->span, D_C_TYPE, "this bit-field spans more than 8 bytes").refused;
    struct node *word =
        BUILD_CALL(sema, object->span, object->is_user ? "__read_user" : "__read",
                   object_byte_address(sema, object), build_constant(sema, object->span, bytes));
    return extract(sema, word, 8 * bytes, bits);
}

static struct node *read_piece(struct sema *sema, struct object object, struct bits bits)
{
    VEC_EACH(piece, &object.variable->location.pieces) {
        if (piece->size && object.bit_offset >= 8 * piece->size) {
            object.bit_offset -= 8 * piece->size;
            continue;
        }
        uint64_t end = object.bit_offset + bits.count;
        if (piece->kind == PIECE_MISSING || (piece->size && end > 8 * piece->size) ||
            (piece->kind == PIECE_VALUE && end > WORD_BITS))
            break;
        object.address = build_formula(sema, object.span, piece->formula);
        bits.first = (unsigned)object.bit_offset;
        return piece->kind == PIECE_MEMORY ? read_memory(sema, &object, bits)
                                           : extract(sema, object.address, WORD_BITS, bits);
    }
    return object_refuse(sema, object.span, D_UNAVAILABLE,
                         "this part of '%s' is optimised out, or split up, here", object.variable->name)
        .refused;
}

static struct node *refuse_value(struct sema *sema, const struct object *object)
{
    struct object refused =
        object_refuse(sema, object->span, D_C_TYPE, "a value of type %s is not a number of 64 bits",
                      spelling(sema, object->type));
    if (ctype_is_record(object->type))
        object_advise(refused, "name a member with '->', print it with '$', or take its address with '&'");
    return refused.refused;
}

struct node *object_value(struct sema *sema, struct object object)
{
    object = require_type(sema, object);
    if (object.refused)
        return object.refused;
    if (object.past_end)
        return object.past_end;
    const struct ctype *plain = ctype_plain(object.type);
    uint64_t count = object.bit_size ? object.bit_size : 8 * ctype_size(plain);
    struct bits bits = {.count = (unsigned)count, .is_signed = plain->is_signed};
    struct node *value;
    if (object.value) {
        value = object.value;
    } else if (plain->kind == CTYPE_ARRAY && object.address) {
        value = object_byte_address(sema, &object);
        object.type = ctype_pointer_to(sema->arena, plain->target);
    } else if ((plain->kind != CTYPE_INTEGER && plain->kind != CTYPE_ENUM && plain->kind != CTYPE_POINTER) ||
               !count || count > WORD_BITS) {
        return refuse_value(sema, &object);
    } else {
        value = object.address ? read_memory(sema, &object, bits) : read_piece(sema, object, bits);
    }
    value->ctype = object.type;
    return value;
}

struct object object_target(struct sema *sema, struct object pointer)
{
    struct node *address = object_value(sema, pointer);
    if (node_is_refused(address))
        return (struct object){.span = pointer.span, .refused = address};
    const struct ctype *target = ctype_plain(pointer.type)->target;
    return (struct object){target, pointer.span, .address = address, .is_user = ctype_is_user(target)};
}

struct object object_field(struct object record, const struct cmember *member)
{
    record.type = member->type;
    record.bit_offset += member->bit_offset;
    record.bit_size = member->bit_size;
    record.is_element = false;
    return record;
}

static struct object refuse_member(struct sema *sema, const struct ctype *record, const char *name,
                                   struct span span)
{
    const struct object refusal =
        object_refuse(sema, span, D_NO_MEMBER, "%s has no member '%s'", spelling(sema, record), name);
    if (span_in_library(span) || !diag_may_search(sema->diags, span))
        return refusal;
    string_vec names = {0};
    ctype_member_names(sema->arena, record, &names);
    struct speller speller = speller_start(name);
    VEC_EACH(each, &names)
        speller_consider(&speller, *each);
    const char *guess = speller.best ? arena_printf(sema->arena, "did you mean '%s'? ", speller.best) : "";
    return object_advise(refusal, arena_printf(sema->arena, "%s%ss members are %s", guess,
                                               *guess ? "It" : "it", list_names(sema, "", &names)));
}

struct object object_member(struct sema *sema, struct object base, const char *name, struct span span)
{
    base = require_type(sema, base);
    if (base.refused)
        return base;
    const struct ctype *written = base.type;
    /* As in SystemTap, "->" goes through any number of pointers. */
    while (!base.refused && ctype_plain(base.type)->kind == CTYPE_POINTER)
        base = object_target(sema, base);
    if (!base.refused && ctype_plain(base.type)->kind == CTYPE_ARRAY)
        base.type = ctype_plain(base.type)->target;
    if (base.refused)
        return base;
    if (!ctype_is_record(base.type))
        return object_advise(
            object_refuse(sema, span, D_C_TYPE, "a value of type %s has no members", spelling(sema, written)),
            "give it a type with @cast(VALUE, \"NAME\")");
    const struct ctype *record = debuginfo_complete(sema->resolver.debuginfo, base.type);
    if (record->is_declaration)
        return object_advise(
            object_refuse(sema, span, D_NO_TYPE, "%s is only declared here", spelling(sema, record)),
            "name the module that defines it: @cast(VALUE, \"NAME\", \"MODULE\")");
    struct cmember member;
    if (!ctype_find_member(record, name, &member))
        return refuse_member(sema, record, name, span);
    base.span = span;
    return object_field(base, &member);
}

struct object object_element(struct sema *sema, struct object base, struct node *index, struct span span)
{
    base = require_type(sema, base);
    if (base.refused)
        return base;
    const struct ctype *plain = ctype_plain(base.type);
    if (plain->kind != CTYPE_POINTER && plain->kind != CTYPE_ARRAY)
        return object_advise(
            object_refuse(sema, span, D_C_TYPE, "a value of type %s has no elements",
                          spelling(sema, base.type)),
            base.is_element ? "BTF has an array of several dimensions as one row, with one index" : NULL);
    bool is_constant = index->kind == NODE_NUMBER;
    uint64_t stride = ctype_size(debuginfo_complete(sema->resolver.debuginfo, plain->target));
    if (!stride && !(is_constant && !index->number))
        return object_refuse(sema, span, D_C_TYPE, "the size of %s is not known",
                             spelling(sema, plain->target));
    /* An array of one is the older way to write a flexible one. */
    if (is_constant && plain->count > 1 && (uint64_t)index->number >= plain->count) {
        struct object outside =
            object_refuse(sema, index->span, D_RANGE, "this array has %" PRIu64 " elements", plain->count);
        if ((uint64_t)index->number > plain->count)
            return outside;
        base.past_end = outside.refused;
    }

    struct object element = plain->kind == CTYPE_POINTER ? object_target(sema, base) : base;
    element.type = plain->target;
    element.span = span;
    element.is_element = plain->kind == CTYPE_ARRAY;
    if (element.address && !(is_constant && !index->number))
        element.address = build_operation(
            sema, element.address, OP_ADD,
            build_operation(sema, index, OP_MULTIPLY, build_constant(sema, span, (int64_t)stride)));
    else if (element.variable && is_constant && (uint64_t)index->number < plain->count)
        element.bit_offset += 8 * stride * (uint64_t)index->number;
    else if (element.variable)
        return object_refuse(sema, index->span, D_UNAVAILABLE,
                             "'%s' is in registers, so this index must be a literal within the array",
                             element.variable->name);
    return element;
}

struct object object_address(struct sema *sema, struct object object)
{
    if (object.refused)
        return object;
    if (object.bit_size)
        return object_refuse(sema, object.span, D_C_TYPE, "a bit-field has no address");
    if (object.variable)
        return object_refuse(sema, object.span, D_UNAVAILABLE,
                             "'%s' is not in memory here, so it has no address", object.variable->name);
    if (!object.address)
        return object_refuse(sema, object.span, D_C_TYPE, "this value has no address");
    return (struct object){ctype_pointer_to(sema->arena, object.type ? object.type : &ctype_void),
                           object.span, .value = offset_by(sema, object.address, object.bit_offset / 8)};
}
