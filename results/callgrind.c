// SPDX-License-Identifier: GPL-2.0-only
/* The Callgrind format, for KCachegrind and callgrind_annotate. There are no source lines, so each cost is on
 * line 0. */
#include "results/call_tree.h"
#include "results/format.h"
#include "results/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

struct writer {
    struct arena arena;
    const struct call_tree *tree;
    bool *is_named; /* for each function: after the first time, its number stands for it */
    struct strbuf *out;
};

/* An event's short name has only letters and digits, and starts with a letter. */
static const char *short_name(struct arena *arena, const string_vec *events, size_t event)
{
    const char *name = events->items[event];
    AUTO_STRBUF struct strbuf text = {0};
    for (const char *letter = name; *letter; letter++)
        if (text.length ? isalnum((unsigned char)*letter) : isalpha((unsigned char)*letter))
            strbuf_printf(&text, "%c",
                          letter > name && !isalnum((unsigned char)letter[-1]) ? toupper(*letter) : *letter);
    /* Two long names may have the same letters. */
    const bool is_plain =
        text.length && strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == strlen(name);
    return is_plain ? arena_strdup(arena, text.data)
                    : arena_printf(arena, "%s%zu", text.length ? text.data : "event", event + 1);
}

static void put_costs(const struct writer *writer, const char *start, const uint64_t *costs)
{
    strbuf_puts(writer->out, start);
    for (size_t i = 0; i < writer->tree->events.count; i++)
        strbuf_printf(writer->out, " %" PRIu64, costs[i]);
    strbuf_putc(writer->out, '\n');
}

static void put_header(struct writer *writer, const struct machine_facts *machine, const uint64_t *whole)
{
    struct arena *arena = &writer->arena;
    const string_vec *events = &writer->tree->events;
    strbuf_puts(writer->out, "# callgrind format\nversion: 1\ncreator: " PACKAGE_STRING "\n");
    if (machine->command)
        strbuf_printf(writer->out, "cmd: %s\n", text_printable(arena, machine->command));
    strbuf_printf(writer->out, "desc: Machine: %s\npositions: line\n",
                  text_printable(arena, machine_text(arena, machine)));
    for (size_t i = 0; i < events->count; i++)
        strbuf_printf(writer->out, "event: %s : %s\n", short_name(arena, events, i),
                      text_printable(arena, events->items[i]));
    strbuf_puts(writer->out, "events:");
    for (size_t i = 0; i < events->count; i++)
        strbuf_printf(writer->out, " %s", short_name(arena, events, i));
    put_costs(writer, "\nsummary:", whole);
}

/* `role` is "" for the function whose costs follow, and "c" for its callee. */
static void put_function(const struct writer *writer, const char *role, const struct tree_function *function)
{
    const bool is_named = writer->is_named[function->index];
    if (*function->module)
        strbuf_printf(writer->out, "%sob=%s\n", role, function->module);
    strbuf_printf(writer->out, "%sfn=(%zu)%s%s\n", role, function->index + 1, is_named ? "" : " ",
                  is_named ? "" : function->label);
    writer->is_named[function->index] = true;
}

static void put_tree(const struct call_tree *tree, const struct machine_facts *machine, struct strbuf *out)
{
    struct writer writer = {.tree = tree, .out = out};
    const size_t events = tree->events.count, width = events + 1;
    writer.is_named = ARENA_ARRAY(&writer.arena, bool, tree->functions.count);
    /* For each node and then for the whole: its costs with its callees', and then its samples likewise. */
    uint64_t *totals = ARENA_ARRAY(&writer.arena, uint64_t, (tree->nodes.count + 1) * width),
             *whole = totals + tree->nodes.count * width;
    for (size_t index = tree->nodes.count; index-- > 0;) {
        const struct tree_node *node = tree->nodes.items[index];
        uint64_t *own = totals + index * width,
                 *callers = node->caller ? totals + node->caller->index * width : whole;
        for (size_t i = 0; i < width; i++)
            callers[i] += own[i] += i < events ? node->self[i] : node->calls;
    }
    put_header(&writer, machine, whole);
    strbuf_puts(out, "\nfl=???\n");
    VEC_EACH(each, &tree->nodes) {
        const struct tree_node *node = *each;
        const uint64_t *total = totals + node->index * width,
                       calls = tree->is_sampled ? total[events] : node->calls;
        if (node->caller) {
            put_function(&writer, "", node->caller->function);
            put_function(&writer, "c", node->function);
            /* With 0, the cost would be read as the caller's own. A call that never ended is still a call. */
            strbuf_printf(out, "calls=%" PRIu64 " 0\n", calls ?: 1);
            put_costs(&writer, "0", total);
        }
        put_function(&writer, "", node->function);
        put_costs(&writer, "0", node->self);
    }
    arena_free(&writer.arena);
}

void write_callgrind(const struct profile *profile, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_CALL_TREE struct call_tree tree = call_tree_of_profile(profile);
    put_tree(&tree, &profile->machine, out);
}

void write_samples_callgrind(const struct samples *samples, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_CALL_TREE struct call_tree tree = call_tree_of_samples(samples);
    put_tree(&tree, &samples->machine, out);
}
