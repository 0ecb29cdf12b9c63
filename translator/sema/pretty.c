// SPDX-License-Identifier: GPL-2.0-only
/* Values as text: the suffixes "$" and "$$", and $$parms and its like. Each becomes calls of sprintf. */
#include "sema/lowering.h"

#include <string.h>

enum {
    VALUES_PER_CALL = 32,
    MOST_NESTING = 32,
    ELEMENTS_SHOWN = 5,
    TEXT_SIZE_IN_LISTINGS = 64,
};

struct writer {
    struct sema *sema;
    struct span span;
    struct strbuf format;
    struct node *call, *text;
    size_t least_length; /* of the whole text */
    bool is_deep;
};

static void flush(struct writer *writer)
{
    struct arena *arena = writer->sema->arena;
    struct node *call = TAKE(writer->call);
    if (!call)
        return;
    node_child(call, 0)->text = arena_strdup(arena, strbuf_text(&writer->format));
    strbuf_truncate(&writer->format, 0);
    writer->text = writer->text ? node_binary(arena, writer->text, OP_CONCATENATE, writer->span, call) : call;
}

/* `format` has one conversion if there is a value, and otherwise none. */
static void put(struct writer *writer, const char *format, struct node *value)
{
    struct sema *sema = writer->sema;
    if (!writer->call)
        writer->call =
            BUILD_CALL(sema, writer->span, "sprintf", node_leaf(sema->arena, NODE_STRING, writer->span, ""));
    strbuf_puts(&writer->format, format);
    writer->least_length += value ? 1 : strlen(format);
    if (value && node_append(sema->arena, writer->call, value)->children.count > VALUES_PER_CALL)
        flush(writer);
}

static struct node *finish(struct writer *writer)
{
    put(writer, "", NULL);
    flush(writer);
    strbuf_free(&writer->format);
    return writer->text;
}

/* What follows would be cut off, so no code is made for it. */
static bool is_full(const struct writer *writer)
{
    uint32_t size = writer->sema->program->limits.string_size;
    return writer->least_length > (size ? size : TEXT_SIZE_IN_LISTINGS);
}

static struct node *or_else(const struct writer *writer, struct node *attempt, const char *fallback)
{
    return BUILD_CALL(writer->sema, writer->span, "__or_else", attempt,
                      node_leaf(writer->sema->arena, NODE_STRING, writer->span, fallback));
}

/* Each use of an address needs a tree of its own. */
static struct object copy_of(struct sema *sema, struct object object)
{
    object.address = node_clone(sema->arena, object.address);
    object.value = node_clone(sema->arena, object.value);
    return object;
}

static void write_object(struct writer *writer, struct object object, unsigned depth);

static void write_members(struct writer *writer, struct object record, unsigned depth, bool *is_first)
{
    VEC_EACH(member, ctype_members(record.type)) {
        if (is_full(writer) || depth > MOST_NESTING)
            return;
        if (!member->name) {
            if (ctype_is_record(member->type))
                write_members(writer, object_field(record, member), depth + 1, is_first);
            continue;
        }
        put(writer, arena_printf(writer->sema->arena, "%s.%s=", *is_first ? "" : ", ", member->name), NULL);
        *is_first = false;
        write_object(writer, object_field(record, member), depth + 1);
    }
}

static void write_record(struct writer *writer, struct object record, unsigned depth)
{
    bool is_first = true;
    record.type = debuginfo_complete(writer->sema->resolver.debuginfo, record.type);
    put(writer, "{", NULL);
    if (record.type->is_declaration || (depth && !writer->is_deep))
        put(writer, "...", NULL);
    else
        write_members(writer, record, depth, &is_first);
    put(writer, "}", NULL);
}

static void write_string(struct writer *writer, struct node *address, uint64_t limit)
{
    struct sema *sema = writer->sema;
    struct node *text = BUILD_CALL(sema, writer->span, "__read_text", address,
                                   build_constant(sema, writer->span, limit ? (int64_t)limit : INT32_MAX));
    put(writer, "\"%s\"", or_else(writer, text, "<unknown>"));
}

static void write_array(struct writer *writer, struct object array, unsigned depth)
{
    struct sema *sema = writer->sema;
    const struct ctype *type = ctype_plain(array.type);
    if (ctype_is_character(type->target) && array.address) {
        write_string(writer, object_value(sema, copy_of(sema, array)), type->count);
        return;
    }
    uint64_t shown = depth && !writer->is_deep      ? 0
                     : type->count < ELEMENTS_SHOWN ? type->count
                                                    : ELEMENTS_SHOWN;
    put(writer, "[", NULL);
    for (uint64_t i = 0; i < shown && !is_full(writer); i++) {
        put(writer, i ? ", " : "", NULL);
        write_object(
            writer, object_element(sema, array, build_constant(sema, writer->span, (int64_t)i), writer->span),
            depth + 1);
    }
    put(writer, shown && shown == type->count ? "]" : shown ? ", ...]" : "...]", NULL);
}

static void write_scalar(struct writer *writer, struct object object)
{
    const struct ctype *type = ctype_plain(object.type);
    struct node *value = object_value(writer->sema, copy_of(writer->sema, object));
    if (node_is_refused(value))
        put(writer, "?", NULL);
    else if (type->kind == CTYPE_POINTER && ctype_is_character(type->target))
        write_string(writer, value, 0);
    else if (type->kind == CTYPE_POINTER)
        put(writer, "%p", value);
    else if (ctype_is_character(object.type) && !object.bit_size && strcmp(type->name, "char") == 0)
        put(writer, "'%#c'", value);
    else
        put(writer, type->is_signed ? "%i" : "%u", value);
}

static void write_object(struct writer *writer, struct object object, unsigned depth)
{
    if (object.refused || depth > MOST_NESTING)
        put(writer, "?", NULL);
    else if (ctype_is_record(object.type))
        write_record(writer, object, depth);
    else if (ctype_plain(object.type)->kind == CTYPE_ARRAY)
        write_array(writer, object, depth);
    else
        write_scalar(writer, object);
}

static bool shows_target(const struct object *object)
{
    const struct ctype *type = ctype_plain(object->type);
    if (type->kind != CTYPE_POINTER || ctype_is_character(type->target))
        return false;
    enum ctype_kind target = ctype_plain(type->target)->kind;
    return target != CTYPE_VOID && target != CTYPE_FUNCTION;
}

struct node *pretty_object(struct sema *sema, struct object object, const char *depth)
{
    if (object.refused || !object.type)
        return object_value(sema, object);
    if (shows_target(&object))
        object = object_target(sema, object);
    if (object.refused)
        return object.refused;
    struct writer writer = {sema, object.span, .is_deep = strcmp(depth, "$$") == 0};
    /* The address is worked out once, however many members are read. */
    struct node *address = object.address;
    if (address)
        object.address = build_local(sema, object.span, "__printed", NULL);
    write_object(&writer, object, 0);
    struct node *text = finish(&writer);
    if (address)
        text = NODE_NEW(sema->arena, NODE_CONDITIONAL, object.span,
                        build_local(sema, object.span, "__printed", address), text,
                        node_leaf(sema->arena, NODE_STRING, object.span, "NULL"));
    return or_else(&writer, text, "ERROR");
}

static struct node *hex_or_unknown(const struct writer *writer, struct node *value)
{
    struct node *format = node_leaf(writer->sema->arena, NODE_STRING, writer->span, "%#x");
    return or_else(writer, BUILD_CALL(writer->sema, writer->span, "sprintf", format, value), "?");
}

static void write_variable(struct writer *writer, const struct cvariable *variable, const char *depth)
{
    struct sema *sema = writer->sema;
    struct object object = object_of_variable(sema, writer->span, variable);
    /* A local in memory, such as a module's static, may be out of reach; the others are still worth showing.
     */
    bool may_fail = !variable->is_parameter && object.address;
    put(writer, arena_printf(sema->arena, "%s%s=", writer->least_length ? " " : "", variable->name), NULL);
    struct node *value = *depth ? pretty_object(sema, object, depth) : object_value(sema, object);
    if (!node_is_refused(value) && !*depth && may_fail)
        put(writer, "%s", hex_or_unknown(writer, value));
    else if (!node_is_refused(value))
        put(writer, *depth ? "%s" : "%#x", value);
    else if (!object.refused && ctype_is_record(variable->type))
        put(writer, "{...}", NULL);
    else
        put(writer, "?", NULL);
}

enum group_part {
    GROUP_PARAMETERS = 1,
    GROUP_LOCALS = 2,
    GROUP_RESULT = 4,
};

static unsigned group_parts(const char *name)
{
    static const struct {
        const char *name;
        unsigned parts;
    } groups[] = {{"$$parms", GROUP_PARAMETERS},
                  {"$$locals", GROUP_LOCALS},
                  {"$$vars", GROUP_PARAMETERS | GROUP_LOCALS},
                  {"$$return", GROUP_RESULT}};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (strcmp(groups[i].name, name) == 0)
            return groups[i].parts;
    return 0;
}

static struct object refuse_group(const struct specialiser *specialiser, const struct node *name,
                                  unsigned parts)
{
    struct sema *sema = specialiser->sema;
    const struct site *site = specialiser->site;
    if (!parts || !site || (!site->function && site->family != PT_FAMILY_TRACEPOINT))
        return object_advise(
            object_refuse(sema, name->span, D_NO_VARIABLE, "there is no %s here", name->text),
            "a probe on code has $$parms, $$locals, $$vars and $$return; a tracepoint also has "
            "$$name and $$system");
    if (parts == GROUP_RESULT && (site->place != PLACE_RETURN || specialiser->at_entry))
        return object_refuse(sema, name->span, D_CONTEXT,
                             "$$return can be used only in a .return probe, outside @entry");
    const struct site_frame *frame = site_frame(&sema->resolver, site);
    if (frame->miss.message)
        return object_refused(sema, name->span, frame->miss);
    if (parts == GROUP_LOCALS && !frame->has_locals)
        return object_advise(object_refuse(sema, name->span, D_NEEDS_DWARF, "$$locals needs DWARF"),
                             debuginfo_dwarf_advice(sema->resolver.debuginfo, site->module));
    return (struct object){0};
}

struct node *pretty_group(const struct specialiser *specialiser, const struct node *name, const char *depth)
{
    struct sema *sema = specialiser->sema;
    const struct site *site = specialiser->site;
    if (site && site->family == PT_FAMILY_TRACEPOINT && strcmp(name->text, "$$name") == 0)
        return node_leaf(sema->arena, NODE_CALL, name->span, "__site_name");
    if (site && site->family == PT_FAMILY_TRACEPOINT && strcmp(name->text, "$$system") == 0)
        return node_leaf(sema->arena, NODE_STRING, name->span, site->tracepoint.system);
    const struct process_site *process = site && site->family == PT_FAMILY_PROCESS ? &site->process : NULL;
    if (process && (process->provider || process->is_stub) && strcmp(name->text, "$$name") == 0)
        return node_leaf(sema->arena, NODE_CALL, name->span, "__function");
    if (process && process->provider && strcmp(name->text, "$$provider") == 0)
        return node_leaf(sema->arena, NODE_STRING, name->span, process->provider);
    unsigned parts = group_parts(name->text);
    struct node *refused = refuse_group(specialiser, name, parts).refused;
    if (refused)
        return refused;

    const struct site_frame *frame = site_frame(&sema->resolver, site);
    struct writer writer = {sema, .span = name->span};
    if (site && site->place == PLACE_RETURN)
        parts &= ~(unsigned)GROUP_LOCALS;
    if (parts == GROUP_RESULT && frame->result.type)
        write_variable(&writer, &frame->result, depth);
    VEC_EACH(variable, &frame->variables)
        if (parts & (variable->is_parameter ? GROUP_PARAMETERS : GROUP_LOCALS))
            write_variable(&writer, variable, depth);
    return finish(&writer);
}
