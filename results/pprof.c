// SPDX-License-Identifier: GPL-2.0-only
/* The format of pprof: a gzipped protocol buffer, whose fields are those of its profile.proto. */
#include "base/gzip.h"
#include "results/call_tree.h"
#include "results/format.h"
#include "results/text.h"

#include <string.h>

enum field_number {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_COMMENT = 13,
    PROFILE_DEFAULT_SAMPLE_TYPE = 14,
    VALUE_TYPE = 1,
    VALUE_UNIT = 2,
    SAMPLE_LOCATION = 1,
    SAMPLE_VALUE = 2,
    ANY_ID = 1,
    MAPPING_FILE = 5,
    MAPPING_HAS_FUNCTIONS = 7,
    LOCATION_MAPPING = 2,
    LOCATION_LINE = 4,
    LINE_FUNCTION = 1,
    FUNCTION_NAME = 2,
};

enum {
    WIRE_VARINT = 0,
    WIRE_BYTES = 2,
    KERNEL_MAPPING = 1,
};

struct writer {
    struct strbuf profile;
    uint64_t string_count;
};

static void put_varint(struct strbuf *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        strbuf_putc(out, (char)(value | 0x80));
    strbuf_putc(out, (char)value);
}

static void put_number(struct strbuf *out, enum field_number field, uint64_t value)
{
    put_varint(out, (uint64_t)field << 3 | WIRE_VARINT);
    put_varint(out, value);
}

static void put_bytes(struct strbuf *out, enum field_number field, const char *bytes, size_t size)
{
    put_varint(out, (uint64_t)field << 3 | WIRE_BYTES);
    put_varint(out, size);
    strbuf_append(out, bytes, size);
}

/* Leaves `message` empty. */
static void put_message(struct strbuf *out, enum field_number field, struct strbuf *message)
{
    put_bytes(out, field, strbuf_text(message), message->length);
    strbuf_free(message);
}

/* Returns its index in the table of strings. */
static uint64_t add_string(struct writer *writer, const char *bytes)
{
    AUTO_ARENA struct arena arena = {0};
    const char *text = text_printable(&arena, bytes);
    put_bytes(&writer->profile, PROFILE_STRING, text, strlen(text));
    return writer->string_count++;
}

/* Returns the index of its name. */
static uint64_t add_sample_type(struct writer *writer, const char *name)
{
    struct strbuf type = {0};
    const uint64_t index = add_string(writer, name);
    put_number(&type, VALUE_TYPE, index);
    put_number(&type, VALUE_UNIT, add_string(writer, event_is_time(name) ? "nanoseconds" : "count"));
    put_message(&writer->profile, PROFILE_SAMPLE_TYPE, &type);
    return index;
}

/* It tells pprof that the names are there, so that it looks for no binary. */
static void add_mapping(struct writer *writer)
{
    struct strbuf mapping = {0};
    put_number(&mapping, ANY_ID, KERNEL_MAPPING);
    put_number(&mapping, MAPPING_FILE, add_string(writer, "[kernel]"));
    put_number(&mapping, MAPPING_HAS_FUNCTIONS, true);
    put_message(&writer->profile, PROFILE_MAPPING, &mapping);
}

/* With its one location, which has the same id. */
static void add_function(struct writer *writer, const struct tree_function *function)
{
    struct strbuf message = {0}, line = {0};
    put_number(&message, ANY_ID, function->index + 1);
    put_number(&message, FUNCTION_NAME, add_string(writer, function->label));
    put_message(&writer->profile, PROFILE_FUNCTION, &message);
    put_number(&line, LINE_FUNCTION, function->index + 1);
    put_number(&message, ANY_ID, function->index + 1);
    put_number(&message, LOCATION_MAPPING, KERNEL_MAPPING);
    put_message(&message, LOCATION_LINE, &line);
    put_message(&writer->profile, PROFILE_LOCATION, &message);
}

static void add_sample(struct writer *writer, const struct tree_node *node, size_t events)
{
    struct strbuf sample = {0}, packed = {0};
    for (const struct tree_node *frame = node; frame; frame = frame->caller)
        put_varint(&packed, frame->function->index + 1);
    put_message(&sample, SAMPLE_LOCATION, &packed);
    put_varint(&packed, node->calls);
    for (size_t i = 0; i < events; i++)
        put_varint(&packed, node->self[i]);
    put_message(&sample, SAMPLE_VALUE, &packed);
    put_message(&writer->profile, PROFILE_SAMPLE, &sample);
}

static void put_tree(struct call_tree *tree, struct run_facts facts, struct strbuf *out)
{
    struct writer writer = {0};
    add_string(&writer, "");
    add_sample_type(&writer, tree->is_sampled ? "samples" : "calls");
    VEC_EACH(event, &tree->events) {
        const uint64_t name = add_sample_type(&writer, *event);
        if (event == tree->events.items)
            put_number(&writer.profile, PROFILE_DEFAULT_SAMPLE_TYPE, name);
    }
    put_number(&writer.profile, PROFILE_COMMENT,
               add_string(&writer, machine_text(&tree->arena, facts.machine)));
    if (facts.machine->command)
        put_number(&writer.profile, PROFILE_COMMENT, add_string(&writer, facts.machine->command));
    VEC_EACH(note, facts.notes)
        put_number(&writer.profile, PROFILE_COMMENT, add_string(&writer, *note));
    add_mapping(&writer);
    VEC_EACH(function, &tree->functions)
        add_function(&writer, *function);
    VEC_EACH(node, &tree->nodes)
        if ((*node)->calls)
            add_sample(&writer, *node, tree->events.count);
    gzip_store(writer.profile.data, writer.profile.length, out);
    strbuf_free(&writer.profile);
}

void write_pprof(const struct profile *profile, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_CALL_TREE struct call_tree tree = call_tree_of_profile(profile);
    put_tree(&tree, FACTS_OF(profile), out);
}

void write_samples_pprof(const struct samples *samples, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_CALL_TREE struct call_tree tree = call_tree_of_samples(samples);
    put_tree(&tree, FACTS_OF(samples), out);
}
