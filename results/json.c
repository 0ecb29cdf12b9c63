// SPDX-License-Identifier: GPL-2.0-only
/* The JSON format, which is also the saved one. doc/formats.md describes it. */
#include "results/format.h"
#include "results/json_writer.h"
#include "results/selection.h"

#include <math.h>
#include <stdlib.h>

static void put_figures(struct strbuf *out, const char *event, const struct figures *figures)
{
    json_open(out, event, '{');
    json_fields(out, figures, figure_fields);
    json_open(out, "histogram", '[');
    VEC_EACH(bucket, &figures->histogram)
        json_counts(out, NULL, (const uint64_t[]){bucket->low, bucket->high, bucket->count}, 3, 0);
    json_close(out, ']');
    json_close(out, '}');
}

void json_row_identity(struct strbuf *out, const struct profile_row *row)
{
    json_string(out, "name", row->name);
    json_string(out, "module", row->module);
    if (row->key.type == KEY_NUMBER)
        json_integer(out, "key", row->key.number);
    else if (row->key.type == KEY_STRING)
        json_string(out, "key", row->key.string);
    else
        json_null(out, "key");
}

static void put_row(struct strbuf *out, const struct profile *profile, const struct profile_row *row)
{
    json_open(out, NULL, '{');
    json_row_identity(out, row);
    json_fields(out, row, row_fields);
    if (row->attached_by)
        json_string(out, "attached_by", row->attached_by);
    double ipc;
    json_real(out, "ipc", profile_ipc(profile, row, &ipc) ? ipc : NAN);
    json_open(out, "counters", '{');
    for (size_t i = 0; i < profile->events.count; i++)
        put_figures(out, profile->events.items[i], &row->figures[i]);
    json_close(out, '}');
    json_close(out, '}');
}

static void put_path(struct strbuf *out, const struct profile *profile, const struct call_path *path)
{
    json_open(out, NULL, '{');
    json_integer(out, "caller", path->caller);
    json_count(out, "row", path->row);
    json_count(out, "calls", path->calls);
    json_counts(out, "total", path->total, profile->events.count, 0);
    json_counts(out, "self", path->self, profile->events.count, 0);
    json_close(out, '}');
}

static void put_logged_call(struct strbuf *out, const struct profile *profile, const struct logged_call *call)
{
    json_open(out, NULL, '{');
    json_fields(out, call, logged_call_fields);
    json_counts(out, "values", call->values, profile->events.count, call->missing);
    json_close(out, '}');
}

/* The function's name is for people, who would otherwise look up the row. */
static void put_call_members(struct strbuf *out, const struct profile *profile,
                             const struct logged_call *call)
{
    json_string(out, "name", profile->rows.items[call->row].name);
    json_fields(out, call, logged_call_fields);
    json_counts(out, "values", call->values, profile->events.count, call->missing);
}

static void put_calibration(struct strbuf *out, const struct profile *profile,
                            const struct calibration *calibration)
{
    json_open(out, NULL, '{');
    json_string(out, "subject", calibration->subject);
    json_open(out, "counters", '{');
    for (size_t i = 0; i < profile->events.count; i++) {
        json_open(out, profile->events.items[i], '{');
        json_integer(out, "inner", calibration->corrections[i].inner);
        json_integer(out, "lone", calibration->corrections[i].lone);
        json_integer(out, "outer", calibration->corrections[i].outer);
        json_count(out, "spread", calibration->corrections[i].spread);
        json_close(out, '}');
    }
    json_close(out, '}');
    json_close(out, '}');
}

static void put_sampling(struct strbuf *out, const struct profile *profile, const struct sampling *sampling)
{
    (void)profile;
    json_open(out, NULL, '{');
    json_string(out, "event", sampling->event);
    json_fields(out, sampling, sampling_fields);
    json_close(out, '}');
}

static void put_value(struct strbuf *out, const char *name, const struct call_value *value)
{
    if (!value->is_number)
        json_string(out, name, value->text);
    else if (*value->text == '-')
        json_integer(out, name, strtoll(value->text, NULL, 10));
    else
        json_count(out, name, strtoull(value->text, NULL, 10));
}

static void put_slow_call(struct strbuf *out, const struct profile *profile, const struct slow_call *slow)
{
    json_open(out, NULL, '{');
    put_call_members(out, profile, &slow->call);
    json_string(out, "task", slow->task);
    json_open(out, "arguments", '{');
    VEC_EACH(argument, &slow->arguments)
        put_value(out, argument->name, argument);
    json_close(out, '}');
    put_value(out, "return", &slow->result);
    if (slow->error)
        json_string(out, "error", slow->error);
    json_strings(out, "stack", &slow->stack);
    json_count(out, "omitted", slow->omitted);
    json_open(out, "callees", '[');
    VEC_EACH(callee, &slow->callees) {
        json_open(out, NULL, '{');
        put_call_members(out, profile, callee);
        json_close(out, '}');
    }
    strbuf_puts(out, "]}");
}

void json_machine(struct strbuf *out, const struct machine_facts *machine)
{
    json_open(out, "machine", '{');
    json_string(out, "kernel", machine->kernel);
    json_string(out, "arch", machine->arch);
    json_string(out, "cpu", machine->cpu);
    json_bool(out, "emulated", machine->emulated);
    if (machine->host)
        json_string(out, "host", machine->host);
    json_close(out, '}');
    if (machine->command)
        json_string(out, "command", machine->command);
}

void json_interval(struct strbuf *out, const struct interval *interval)
{
    if (!interval->number)
        return;
    json_open(out, "interval", '{');
    json_fields(out, interval, interval_fields);
    json_close(out, '}');
}

void json_start_document(struct strbuf *out, const char *format, unsigned version, struct run_facts facts)
{
    json_open(out, NULL, '{');
    json_string(out, "format", format);
    json_count(out, "version", version);
    json_machine(out, facts.machine);
    json_open(out, "losses", '{');
    json_fields(out, facts.losses, loss_fields);
    json_close(out, '}');
    json_strings(out, "notes", facts.notes);
}

#define PUT_ARRAY(out, name, profile, vec, put) \
    do {                                        \
        json_open(out, name, '[');              \
        VEC_EACH(item, vec)                     \
            put(out, profile, item);            \
        json_close(out, ']');                   \
    } while (0)

void write_json(const struct profile *whole, const struct view *view, struct strbuf *out)
{
    AUTO_ARENA struct arena arena = {0};
    const struct profile selected = select_rows(&arena, whole, view), *profile = &selected;
    json_start_document(out, PROFILE_FORMAT, PROFILE_VERSION, FACTS_OF(profile));
    json_bool(out, "raw", profile->raw);
    json_bool(out, "with_interrupts", profile->with_interrupts);
    if (profile->graph.root) {
        json_open(out, "graph", '{');
        json_string(out, "root", profile->graph.root);
        json_fields(out, &profile->graph, graph_fields);
        json_close(out, '}');
    }
    json_interval(out, &profile->interval);
    if (profile->cgroup)
        json_string(out, "cgroup", profile->cgroup);
    if (profile->split)
        json_string(out, "by", profile->split);
    json_strings(out, "events", &profile->events);
    PUT_ARRAY(out, "functions", profile, &profile->rows, put_row);
    PUT_ARRAY(out, "paths", profile, &profile->paths, put_path);
    PUT_ARRAY(out, "calibration", profile, &profile->calibrations, put_calibration);
    PUT_ARRAY(out, "log", profile, &profile->log, put_logged_call);
    if (profile->slowest.count)
        PUT_ARRAY(out, "slowest", profile, &profile->slowest, put_slow_call);
    if (profile->refused.count)
        json_strings(out, "refused", &profile->refused);
    if (profile->uncalled.count)
        json_strings(out, "uncalled", &profile->uncalled);
    if (profile->samplings.count)
        PUT_ARRAY(out, "sampling", profile, &profile->samplings, put_sampling);
    json_close(out, '}');
    strbuf_putc(out, '\n');
}
