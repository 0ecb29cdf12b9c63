// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/stall/run.h"

#include "analysis/lines.h"
#include "syntax/printer.h"

#include <inttypes.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        "stall_script: .incbin \"analysis/stall/script.stp\"\n.byte 0\n"
        ".popsection");
extern const char stall_script[];

enum {
    MOST_HITS = 200000, /* after which the marks are disarmed, in case one is in a hot loop */
    ENOUGH_STALLS = 16,
    ARRAY_ROWS = 2048, /* the default size of an array */
};

const char *mark_point(struct arena *arena, const struct mark *mark)
{
    AUTO_STRBUF struct strbuf point = {0};
    if (strcmp(mark->function->module, "kernel") == 0) {
        strbuf_puts(&point, "kernel");
    } else {
        strbuf_puts(&point, "module(");
        print_string_literal(&point, mark->function->module);
        strbuf_putc(&point, ')');
    }
    strbuf_puts(&point, ".function(");
    print_string_literal(&point, mark->function->name);
    return arena_printf(arena, "%s).offset(%u)", point.data,
                        mark->function->instructions.items[mark->index].offset);
}

static void define_reader(const struct round *round, const char *macro, const char *array,
                          const char *builtin, struct strbuf *script)
{
    strbuf_printf(script, "@define %s %%(", macro);
    for (size_t i = 0; i < round->request->events.count; i++) {
        strbuf_printf(script, " %s[%zu] = %s(", array, i, builtin);
        print_string_literal(script, round->request->events.items[i]);
        strbuf_puts(script, ");");
    }
    strbuf_puts(script, " %)\n");
}

static void write_mark(const struct round *round, size_t number, struct strbuf *script)
{
    const struct mark *mark = &round->marks.items[number];
    const struct instruction *instruction = &mark->function->instructions.items[mark->index];
    const char *holder = instruction->flow == FLOW_RETURN ? NULL : instruction->via_register;
    strbuf_printf(script, "probe %s? if (hits < %d) { pass_mark(%zu, %" PRIu64 ", ",
                  mark_point(round->atlas.arena, mark), MOST_HITS, number,
                  (mark->function->start + instruction->offset) & 0xfff);
    if (holder) {
        strbuf_puts(script, "register(");
        print_string_literal(script, holder);
    }
    strbuf_puts(script, holder ? ")) }\n" : "0) }\n");
}

void round_write_script(const struct round *round, struct strbuf *script)
{
    const struct stall_request *request = round->request;
    uint64_t returning = 0;
    for (size_t i = 0; i < round->marks.count; i++)
        returning |= (uint64_t)round->marks.items[i].ends_call << i;
    const struct {
        const char *name;
        uint64_t value;
    } numbers[] = {
        {"EVENTS", request->events.count},
        {"JUDGED", request->judged},
        {"LEAST_STALL", LEAST_STALL},
        {"STALL_RATIO", round->has_light_loops ? LIGHT_STALL_RATIO : STALL_RATIO},
        {"NOTABLE_STALL", NOTABLE_STALL},
        {"MOST_HITS", MOST_HITS},
        {"ENOUGH_STALLS", ENOUGH_STALLS},
        {"RETURNING_MARKS", returning},
        {"COUNT_ROWS", ARRAY_ROWS * request->events.count},
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        strbuf_printf(script, "@define %s %%( %" PRIu64 " %%)\n", numbers[i].name, numbers[i].value);
    strbuf_printf(script, "@define POINT %%( %s %%)\n", request->point);
    strbuf_printf(script, "@define SELECTED %%( %s %%)\n", request->only_target ? "__selected()" : "1");
    define_reader(round, "READ_NOW", "now", "__task_count", script);
    define_reader(round, "READ_WHOLE", "whole", "@delta", script);
    strbuf_puts(script, stall_script);
    strbuf_puts(script, atlas_script);
    for (size_t number = MARK_RETURN + 1; number < round->marks.count; number++)
        write_mark(round, number, script);
}

static void read_edge(struct round *round, const char *line)
{
    struct edge edge = {0};
    edge.from = line_take_hex(&line);
    edge.to = line_take_hex(&line);
    edge.is_stalled = line_take_hex(&line);
    edge.visits = line_take_hex(&line);
    edge.calls = line_take_hex(&line);
    edge.worst = (int64_t)line_take_hex(&line);
    edge.destination = line_take_hex(&line);
    for (size_t i = 0; i < round->request->events.count; i++)
        edge.sums[i] = (int64_t)line_take_hex(&line);
    edge.cost = edge.sums[round->request->judged];
    if (edge.from < round->marks.count && edge.to < round->marks.count && edge.calls)
        VEC_PUSH_IN(round->atlas.arena, &round->edges, edge);
}

void round_read(struct round *round, const char *line)
{
    if (line_starts(&line, "edge")) {
        read_edge(round, line);
    } else if (line_starts(&line, "times")) {
        round->root = line_take_hex(&line);
        uint64_t wall = line_take_hex(&line), running = line_take_hex(&line), sleeping = line_take_hex(&line);
        round->times = (struct stall_times){running, sleeping,
                                            wall > running + sleeping ? wall - running - sleeping : 0};
    } else {
        atlas_read(&round->atlas, line);
    }
}

const struct edge *round_edge(const struct round *round, size_t from, size_t to, bool is_stalled)
{
    VEC_EACH(edge, &round->edges)
        if (edge->from == from && edge->to == to && edge->is_stalled == is_stalled)
            return edge;
    return NULL;
}

bool edge_is_notable(const struct edge *edge)
{
    return edge && (edge->worst >= NOTABLE_STALL || edge->cost / (int64_t)edge->calls >= NOTABLE_STALL);
}
