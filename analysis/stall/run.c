// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/stall/run.h"

#include "syntax/printer.h"

#include <inttypes.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        "stall_script: .incbin \"analysis/stall/script.stp\"\n.byte 0\n"
        ".popsection");
extern const char stall_script[];

enum {
    MOST_HITS = 200000, /* after which the probes are disarmed, in case one is in a hot loop */
    ENOUGH_STALLS = 16,
    ARRAY_ROWS = 2048, /* the default size of an array */
};

const char *stall_probe_point(struct arena *arena, const struct stall_probe *probe)
{
    AUTO_STRBUF struct strbuf point = {0};
    if (strcmp(probe->function->module, "kernel") == 0) {
        strbuf_puts(&point, "kernel");
    } else {
        strbuf_puts(&point, "module(");
        print_string_literal(&point, probe->function->module);
        strbuf_putc(&point, ')');
    }
    strbuf_puts(&point, ".function(");
    print_string_literal(&point, probe->function->name);
    return arena_printf(arena, "%s).offset(%u)", point.data,
                        probe->function->instructions.items[probe->index].offset);
}

static void define_reader(const struct stall_run *run, const char *macro, const char *array,
                          const char *builtin, struct strbuf *script)
{
    strbuf_printf(script, "@define %s %%(", macro);
    for (size_t i = 0; i < run->request->events.count; i++) {
        strbuf_printf(script, " %s[%zu] = %s(", array, i, builtin);
        print_string_literal(script, run->request->events.items[i]);
        strbuf_puts(script, ");");
    }
    strbuf_puts(script, " %)\n");
}

static void write_probe(const struct stall_run *run, size_t number, struct strbuf *script)
{
    const struct stall_probe *probe = &run->probes.items[number];
    const struct instruction *instruction = &probe->function->instructions.items[probe->index];
    const char *holder = instruction->flow == FLOW_RETURN ? NULL : instruction->via_register;
    strbuf_printf(script, "probe %s? if (hits < %d) { pass_probe(%zu, %" PRIu64 ", ",
                  stall_probe_point(run->symtab.arena, probe), MOST_HITS, number,
                  (probe->function->start + instruction->offset) & 0xfff);
    if (holder) {
        strbuf_puts(script, "register(");
        print_string_literal(script, holder);
    }
    strbuf_puts(script, holder ? ")) }\n" : "0) }\n");
}

void stall_run_write_script(const struct stall_run *run, struct strbuf *script)
{
    const struct stall_request *request = run->request;
    uint64_t returning = 0;
    for (size_t i = 0; i < run->probes.count; i++)
        returning |= (uint64_t)run->probes.items[i].ends_call << i;
    const struct {
        const char *name;
        uint64_t value;
    } numbers[] = {
        {"EVENTS", request->events.count},
        {"JUDGED", request->judged},
        {"LEAST_STALL", LEAST_STALL},
        {"STALL_RATIO", run->has_register_loops ? REGISTER_LOOP_STALL_RATIO : STALL_RATIO},
        {"NOTABLE_STALL", NOTABLE_STALL},
        {"MOST_HITS", MOST_HITS},
        {"ENOUGH_STALLS", ENOUGH_STALLS},
        {"RETURNING_PROBES", returning},
        {"COUNT_ROWS", ARRAY_ROWS * request->events.count},
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        strbuf_printf(script, "@define %s %%( %" PRIu64 " %%)\n", numbers[i].name, numbers[i].value);
    strbuf_printf(script, "@define POINT %%( %s %%)\n", request->point);
    define_reader(run, "READ_NOW", "now", "__task_count", script);
    define_reader(run, "READ_WHOLE", "whole", "@delta", script);
    strbuf_puts(script, stall_script);
    for (size_t number = PROBE_RETURN + 1; number < run->probes.count; number++)
        write_probe(run, number, script);
}

static bool read_edge(struct stall_run *run, struct payload *payload)
{
    struct pt_edge_report report;
    if (!payload_take_last(payload, &report, sizeof(report)) || report.key.from >= run->probes.count ||
        report.key.to >= run->probes.count)
        return false;
    /* A visit whose handler was cut short may have counted no call. */
    if (report.calls)
        VEC_PUSH_IN(run->symtab.arena, &run->edges,
                    (struct edge){report.key.from, report.key.to, report.key.is_stalled, report.visits,
                                  report.calls, .worst = report.worst, .destination = report.destination});
    if (report.destination)
        symtab_want(&run->symtab, report.destination, DETAIL_CODE);
    return true;
}

static bool read_edge_sum(struct stall_run *run, struct payload *payload)
{
    struct pt_edge_sum_report report;
    if (!payload_take_last(payload, &report, sizeof(report)) || report.event >= run->request->events.count)
        return false;
    VEC_EACH(edge, &run->edges) {
        if (edge->from == report.key.from && edge->to == report.key.to &&
            edge->is_stalled == report.key.is_stalled) {
            edge->sums[report.event] = report.sum;
            edge->cost = edge->sums[run->request->judged];
        }
    }
    return true;
}

static bool read_call_times(struct stall_run *run, struct payload *payload)
{
    struct pt_call_times_report report;
    if (!payload_take_last(payload, &report, sizeof(report)))
        return false;
    const uint64_t own_ns = report.cpu_ns + report.offcpu_ns;
    run->root = report.address;
    run->times = (struct stall_times){report.cpu_ns, report.offcpu_ns,
                                      report.wall_ns > own_ns ? report.wall_ns - own_ns : 0};
    return true;
}

/* The search may go on into a callee of any function that had a probe. */
static bool read_probe_address(struct stall_run *run, struct payload *payload)
{
    uint64_t address;
    if (!payload_take_last(payload, &address, sizeof(address)))
        return false;
    symtab_want(&run->symtab, address, DETAIL_CALLEES);
    return true;
}

bool stall_run_read(struct stall_run *run, const struct pt_record *record, struct payload *payload)
{
    switch (record->kind) {
    case PT_RECORD_EDGE:
        return read_edge(run, payload);
    case PT_RECORD_EDGE_SUM:
        return read_edge_sum(run, payload);
    case PT_RECORD_CALL_TIMES:
        return read_call_times(run, payload);
    case PT_RECORD_PROBE_ADDRESS:
        return read_probe_address(run, payload);
    default:
        return false;
    }
}

const struct edge *stall_run_edge(const struct stall_run *run, size_t from, size_t to, bool is_stalled)
{
    VEC_EACH(edge, &run->edges)
        if (edge->from == from && edge->to == to && edge->is_stalled == is_stalled)
            return edge;
    return NULL;
}

bool edge_is_notable(const struct edge *edge)
{
    return edge && (edge->worst >= NOTABLE_STALL || edge->cost / (int64_t)edge->calls >= NOTABLE_STALL);
}
