// SPDX-License-Identifier: GPL-2.0-only
/* pmtap sample: where an event's samples fall, by function, line and instruction. */
#include "cli/commands.h"
#include "cli/functions.h"
#include "cli/inspection.h"
#include "cli/workload.h"
#include "events/events.h"
#include "options/values.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_HZ = 997 /* a prime, so that it keeps step with no timer */
};

/* Intel's event for timed loads, and AMD's PMU for the same. */
static const char *const load_events[] = {"mem-loads", "ibs_op//"};

static struct error *find_load_event(struct machine *machine, const char **event)
{
    for (size_t i = 0; i < COUNT_OF(load_events); i++) {
        struct event_spec spec;
        struct error *error =
            events_resolve(&machine->arena, machine->target, *event = load_events[i], &spec);
        if (!error)
            return NULL;
        error_free(error);
    }
    return error_hint(
        error_new(
            "cannot sample loads: this machine has no PMU that times them, as Intel's PEBS and AMD's IBS do"),
        "--memory --events page-faults lists the addresses of faults on every machine");
}

static struct error *choose_event(struct machine *machine, const struct options *options,
                                  struct sample_request *request)
{
    if (!options->events)
        return options->memory ? find_load_event(machine, &request->event) : NULL;
    string_vec names = {0};
    struct event_spec spec;
    TRY(events_split(&machine->arena, options->events, &names));
    if (names.count > 1)
        return error_new("sample takes one event, and '%s' names %zu", options->events, names.count);
    TRY(events_resolve(&machine->arena, machine->target, request->event = names.items[0], &spec));
    if (spec.kind != PT_EVENT_CORE && spec.kind != PT_EVENT_CPU_NS)
        return error_new("cannot sample '%s': it is not counted on each CPU", request->event);
    request->only_addresses = spec.kind == PT_EVENT_CORE && spec.encodings.items->type == PERF_TYPE_SOFTWARE;
    return NULL;
}

static struct error *find_in_program(struct machine *machine, const char *word,
                                     struct function_request *request)
{
    const char *colon = strchr(strchr(word, '/'), ':');
    if (!colon)
        return error_hint(error_new("'%s' is not PATH:FUNCTION, as in ./work:parse", word),
                          "to run it as the command, put -- before it");
    const char *written = arena_strndup(&machine->arena, word, (size_t)(colon - word));
    /* The kernel names a mapped file by its real path. */
    AUTO_FREE char *real = machine->target->emulated ? NULL : realpath(written, NULL);
    struct program_file file;
    struct program_symbols *symbols =
        target_find_program(machine->target, real ?: written, &file)
            ? program_symbols_read(&(struct symtab){&machine->arena, .target = machine->target}, file)
            : NULL;
    if (!symbols)
        return error_new("there is no program or library '%s'", written);
    *request = (struct function_request){word, file.path, colon + 1};
    VEC_EACH(function, &symbols->image.functions)
        if (function_name_matches(request->name, function->name))
            return NULL;
    return error_new("%s has no function '%s'", file.path, request->name);
}

static struct error *make_request(struct machine *machine, const struct options *options,
                                  struct sample_request *request)
{
    *request = (struct sample_request){
        .period = options->period,
        .hz = options->period ? 0 : options->hz ?: DEFAULT_HZ,
        .split = parse_split(options->split),
        .with_interrupts = options->with_interrupts,
        .stacks = options->stacks,
        .branches = options->branches,
        .memory = options->memory,
    };
    VEC_EACH(word, &options->operands) {
        struct function_request function;
        TRY(strchr(*word, '/') ? find_in_program(machine, *word, &function)
                               : functions_find(machine, *word, &function, &(matched_symbol_vec){0}));
        VEC_PUSH_IN(&machine->arena, &request->within, function);
    }
    return choose_event(machine, options, request);
}

static bool read_record(void *sampler, const struct pt_record *record, struct payload *payload)
{
    return sampler_read(sampler, record, payload);
}

static struct error *present_samples(struct inspection *inspection, struct sampler *sampler,
                                     const struct profile *run, struct samples *samples)
{
    const struct sampling *sampling = run->samplings.items;
    if (run->samplings.count != 1)
        return error_new("pmtap-run did not say how it sampled: it may be of another version");
    samples->machine = run->machine;
    samples->losses = run->losses;
    VEC_EACH(note, &run->notes)
        VEC_PUSH_IN(&samples->arena, &samples->notes, *note);
    samples->split = run->split;
    samples->event = sampling->event;
    samples->period = sampling->period;
    samples->hz = sampling->hz;
    samples->precise = sampling->precise;
    samples->has_loads = sampler->request->memory;
    samples->has_branches = sampler->request->branches;
    VEC_EACH(part, &sampler->intervals) {
        /* It shares the arena, and has no lists yet. */
        struct samples interval = *samples;
        interval.interval = *part;
        sampler_summarise(sampler, &interval);
        presenter_samples(&inspection->presenter, &interval);
    }
    sampler_summarise(sampler, samples);
    for (size_t i = run->notes.count; i < samples->notes.count; i++)
        notice("notice: %s", samples->notes.items[i]);
    presenter_samples(&inspection->presenter, samples);
    return NULL;
}

static int sample(struct inspection *inspection, const struct options *options)
{
    struct sample_request request;
    if (error_report(make_request(inspection->machine, options, &request)))
        return 1;
    workload_tell_if_endless(options, "sampling");

    struct samples samples = {0};
    struct sampler sampler = {&request, .symtab = {&samples.arena, inspection->machine->target,
                                                   .debuginfo = inspection->debuginfo}};
    AUTO_CAPTURE struct capture capture = {read_record, &sampler, .symtab = &sampler.symtab};
    AUTO_STRBUF struct strbuf script = {0};
    sampler_write_script(&request, &script);
    int status = inspection_run(inspection, "<sample>", &script, &capture);
    if (capture_is_whole(&capture))
        status |= error_report(present_samples(inspection, &sampler, &capture.result.profile, &samples));
    unwinder_close(&sampler.unwinder);
    arena_free(&samples.arena);
    return status;
}

int cmd_sample(const struct options *options)
{
    struct error *mistake = options->period && options->hz ? error_new("give only one of --period and --hz")
                                                           : workload_check(options);
    if (mistake)
        return usage_report(mistake);
    struct inspection inspection;
    int status =
        error_report(inspection_open(&inspection, options, RESULT_SAMPLES)) ?: sample(&inspection, options);
    return inspection_close(&inspection) | status;
}
