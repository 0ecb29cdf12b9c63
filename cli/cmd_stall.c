// SPDX-License-Identifier: GPL-2.0-only
/* pmtap stall: runs the rounds of the search for the instruction at which a function stalls. */
#include "analysis/stall/result.h"
#include "base/stop_signals.h"
#include "cli/commands.h"
#include "cli/functions.h"
#include "cli/inspection.h"
#include "cli/workload.h"
#include "events/events.h"

#include <inttypes.h>
#include <string.h>

/* Of each run, unless a command or -T ends it. */
#define DEFAULT_SECONDS "2"

enum {
    MOST_EVENTS = 8
};

/* False if it is not among them. */
static bool move_to_front(string_vec *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0) {
            memmove(names->items + 1, names->items, i * sizeof(*names->items));
            names->items[0] = name;
            return true;
        }
    }
    return false;
}

static struct error *choose_events(struct machine *machine, const char *list, string_vec *names)
{
    TRY(events_split(&machine->arena, list ?: "cycles,instructions", names));
    if (names->count < 2 || names->count > MOST_EVENTS)
        return error_hint(
            error_new("stall takes from 2 to %d events, and '%s' names %zu", MOST_EVENTS, list, names->count),
            "it compares the first, such as cycles, with the second, such as instructions");
    VEC_EACH(name, names) {
        for (const char **earlier = names->items; earlier < name; earlier++)
            if (strcmp(*earlier, *name) == 0)
                return error_new("'%s' names the event %s twice", list, *name);
        TRY(events_resolve(&machine->arena, machine->target, *name, &(struct event_spec){0}));
    }
    /* Wherever they were named, cycles come first and instructions second. */
    move_to_front(names, "cycles");
    if (move_to_front(names, "instructions"))
        move_to_front(names, names->items[1]);
    return NULL;
}

static struct error *choose_function(struct machine *machine, const char *word, const char **point)
{
    matched_symbol_vec matches = {0}, wholes = {0};
    TRY(functions_find(machine, word, &(struct function_request){0}, &matches));
    VEC_EACH(match, &matches)
        if (matches.count == 1 || (!strstr((*match)->name, ".cold") && !strstr((*match)->name, ".part")))
            VEC_PUSH_IN(&machine->arena, &wholes, *match);
    if (wholes.count != 1)
        return error_hint(
            error_new("stall follows one function, and '%s' matches %zu", word, matches.count),
            "pmtap stat shows which of them has the poor IPC; for one of several of a name, give a caller");
    *point = function_point(&machine->arena, wholes.items[0]->module, wholes.items[0]->name);
    return NULL;
}

static bool read_record(void *run, const struct pt_record *record, struct payload *payload)
{
    return stall_run_read(run, record, payload);
}

static struct machine_facts copy_machine(struct arena *arena, const struct machine_facts *from)
{
    return (struct machine_facts){arena_strdup(arena, from->kernel),
                                  arena_strdup(arena, from->arch),
                                  arena_strdup(arena, from->cpu),
                                  from->emulated,
                                  from->host ? arena_strdup(arena, from->host) : NULL,
                                  from->command ? arena_strdup(arena, from->command) : NULL};
}

/* Refusals are expected here, and each run would repeat the other notes. */
static void add_facts(struct stall *stall, const struct profile *run)
{
    stall->machine = copy_machine(&stall->arena, &run->machine);
    for (const struct field *field = loss_fields; field->name; field++)
        *(uint64_t *)((char *)&stall->losses + field->offset) += field_count(&run->losses, field);
    VEC_EACH(note, &run->notes) {
        bool is_wanted = !strstr(*note, "the kernel refused");
        VEC_EACH(known, &stall->notes)
            is_wanted &= strcmp(*known, *note) != 0;
        if (is_wanted)
            VEC_PUSH_IN(&stall->arena, &stall->notes, arena_strdup(&stall->arena, *note));
    }
}

/* Adds to the exit status. Returns whether the search can go on. */
static bool run_once(struct inspection *inspection, struct stall_search *search, int *status)
{
    AUTO_CAPTURE struct capture capture = {read_record, &search->run, &search->run.symtab,
                                           .hides_notes = true};
    AUTO_STRBUF struct strbuf script = {0};
    if (inspection->is_presenting)
        notice("round %" PRIu64 ": %s", search->stall->rounds + 1, stall_search_progress(search));
    stall_run_write_script(&search->run, &script);
    *status |= inspection_run(inspection, "<stall>", &script, &capture);
    if (!capture_is_whole(&capture))
        return false;
    add_facts(search->stall, &capture.result.profile);
    int failed = error_report(stall_search_advance(search, &capture.result.profile.refused));
    *status |= failed;
    return !failed && !search->is_over;
}

static int find_stall(struct inspection *inspection, const struct options *options)
{
    struct machine *machine = inspection->machine;
    struct stall_request request = {0};
    struct stop_signals signals;
    struct error *error = choose_function(machine, options->operands.items[0], &request.point);
    error = error ?: choose_events(machine, options->events, &request.events);
    if (error_report(error ?: stop_signals_open(&signals)))
        return 1;
    if (!options->command && !options->trailing.count && !options->seconds)
        inspection->options.seconds = DEFAULT_SECONDS;

    struct stall stall = {.function = options->operands.items[0]};
    struct stall_search search;
    int status = 0;
    stall_search_start(&search, &request, machine->target, inspection->debuginfo, &stall);
    while (run_once(inspection, &search, &status) && !stop_signals_take(&signals) && !stop_signals_came())
        continue;
    if (stall.rounds) {
        stall_result_finish(&search);
        VEC_EACH(note, &stall.notes)
            notice("notice: %s", *note);
        presenter_stall(&inspection->presenter, &stall);
    }
    stop_signals_close(&signals);
    arena_free(&stall.arena);
    return status;
}

int cmd_stall(const struct options *options)
{
    struct error *mistake = options->operands.count == 1
                                ? workload_check(options)
                                : error_new("name one function, as in: pmtap stall vfs_read -- ls");
    if (mistake)
        return usage_report(mistake);
    struct inspection inspection;
    int status =
        error_report(inspection_open(&inspection, options, RESULT_STALL)) ?: find_stall(&inspection, options);
    return inspection_close(&inspection) | status;
}
