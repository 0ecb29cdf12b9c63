// SPDX-License-Identifier: GPL-2.0-only
/* The events that the script names, and those that measure() counts. */
#include "manifest/manifest.h"
#include "sema/passes.h"

#include <string.h>

#define DEFAULT_EVENTS "cycles,instructions"

static bool succeeded(struct sema *sema, struct span span, struct error *error)
{
    if (!error)
        return true;
    diag_error(sema->diags, span, D_EVENT, "%s", error->message);
    if (error->hint)
        diag_fix(sema->diags, "%s", error->hint);
    error_free(error);
    return false;
}

static void refuse_package_event(struct sema *sema, struct span span, const struct event_spec *spec)
{
    if (spec->kind != PT_EVENT_PACKAGE)
        return;
    diag_error(sema->diags, span, D_EVENT,
               "%s is counted once for a whole package of CPUs, so it cannot be charged to a call or a CPU",
               spec->name);
    diag_fix(sema->diags, "read it with @total(\"%s\") in a begin, timer or end probe", spec->name);
}

static uint32_t add_event(struct sema *sema, program_event_vec *events, struct span span,
                          struct program_event event)
{
    for (size_t i = 0; i < events->count; i++) {
        if (strcmp(events->items[i].spec.name, event.spec.name) == 0) {
            events->items[i].uses |= event.uses;
            return (uint32_t)i;
        }
    }
    if (events->count == PT_MAX_NAMED_EVENTS) {
        diag_error(sema->diags, span, D_EVENT, "%s is over the limit of %d events", event.spec.name,
                   PT_MAX_NAMED_EVENTS);
        return 0;
    }
    VEC_PUSH_IN(sema->arena, events, event);
    return (uint32_t)events->count - 1;
}

static bool find_counter(struct sema *sema, const struct node *name, struct event_spec *spec)
{
    struct speller speller = speller_start(name->text);
    const struct step *found = NULL;
    VEC_EACH(step, &sema->program->steps) {
        if (step->site->family != PT_FAMILY_PERF || !step->site->perf.counter_name)
            continue;
        speller_consider(&speller, step->site->perf.counter_name);
        if (strcmp(step->site->perf.counter_name, name->text) != 0)
            continue;
        if (found)
            diag_error(sema->diags, step->span, D_DUPLICATE, "two counters are named \"%s\"", name->text);
        found = step;
        *spec = step->site->perf.event;
    }
    if (found)
        return true;
    diag_error(sema->diags, name->span, D_EVENT, "no probe declares the counter \"%s\"", name->text);
    diag_fix(sema->diags, "declare it as in: probe perf.hw.instructions.counter(\"%s\") {}", name->text);
    diag_suggest(sema->diags, speller.best);
    return false;
}

static void gather_call(struct sema *sema, const struct node *call, bool can_run)
{
    const struct builtin *builtin = call->call->builtin;
    const struct node *name = node_child(call, 0);
    struct program_event event = {.uses = builtin->detail};
    if (diag_saturated(sema->diags))
        return;
    if (builtin->form == FORM_COUNTER
            ? !find_counter(sema, name, &event.spec)
            : !succeeded(sema, name->span,
                         events_resolve(sema->arena, sema->input->target, name->text, &event.spec)))
        return;
    if (!(builtin->effects & EFFECT_MACHINE_WIDE))
        refuse_package_event(sema, name->span, &event.spec);
    if (can_run)
        call->call->event = add_event(sema, &sema->program->events, name->span, event);
}

static void gather_profile(struct sema *sema)
{
    const char *list = sema->input->events;
    const struct span nowhere = {0};
    string_vec names = {0};
    if (!succeeded(sema, nowhere, events_split(sema->arena, list ? list : DEFAULT_EVENTS, &names)))
        return;
    VEC_EACH(name, &names) {
        struct program_event event = {.uses = EVENT_IN_PROFILE | (list ? 0 : EVENT_BY_DEFAULT)};
        if (!succeeded(sema, nowhere, events_resolve(sema->arena, sema->input->target, *name, &event.spec)))
            continue;
        refuse_package_event(sema, nowhere, &event.spec);
        if (sema->program->effects & EFFECT_MEASURES)
            add_event(sema, &sema->program->profile_events, nowhere, event);
    }
}

void events_gather(struct sema *sema)
{
    VEC_EACH(routine, &sema->program->routines)
        VEC_EACH(call, &(*routine)->builtin_calls)
            if (node_is_builtin(*call, FORM_EVENT) || node_is_builtin(*call, FORM_COUNTER))
                gather_call(sema, *call, (*routine)->can_run);
    if (sema->program->effects & EFFECT_MEASURES || sema->input->events)
        gather_profile(sema);
}
