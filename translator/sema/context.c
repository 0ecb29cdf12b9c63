// SPDX-License-Identifier: GPL-2.0-only
/* Checks that each handler, with all that it calls, does only what its sites allow, and sums its effects. */
#include "sema/passes.h"

#include <string.h>

static const char *describe_places(unsigned places)
{
    if (places == PLACE_ENTRY)
        return "at the entry of a function";
    if (places == PLACE_RETURN)
        return "in a .return probe";
    if (places == PLACE_SAMPLE)
        return "in a perf.*.sample or .hz probe";
    return places & PLACE_BEGIN ? "in begin, timer and end probes" : "in timer and end probes";
}

static void report(struct sema *sema, const struct handler *handler, const struct node *call,
                   unsigned wrong_places)
{
    const struct builtin *builtin = call->call->builtin;
    if (diag_saturated(sema->diags))
        return;
    const char *name = call->text + strspn(call->text, "_");
    diag_error(sema->diags, call->span, D_CONTEXT, "%s%s can be used only %s", name,
               name[0] == '@' ? "" : "()", describe_places(builtin->places));
    if (!handler->probe) {
        diag_fix(sema->diags, "@entry is evaluated when the function is entered");
        return;
    }
    if ((builtin->effects & EFFECT_MEASURES) && wrong_places == PLACE_RETURN)
        diag_fix(sema->diags, "drop .return: measure() follows the call until it returns");
    else if (builtin->places == PLACE_RETURN && wrong_places == PLACE_ENTRY)
        diag_fix(sema->diags, "add .return to the probe point");
    VEC_EACH(step, &sema->program->steps) {
        if (step->handler == handler && (step->site->place & wrong_places)) {
            diag_note(sema->diags, step->span, "it would run in %s", step->site->point);
            return;
        }
    }
}

static void check_handler(struct sema *sema, struct handler *handler)
{
    AUTO_VEC routine_vec reached = {0};
    graph_reach(sema, handler->routine, &reached);
    VEC_EACH(routine, &reached) {
        (*routine)->can_run |= handler->places != PLACE_NEVER;
        handler->effects |= (*routine)->effects;
        VEC_EACH(each, &(*routine)->builtin_calls) {
            const struct node *call = *each;
            const struct builtin *builtin = call->call->builtin;
            if (builtin->places && (handler->places & ~builtin->places))
                report(sema, handler, call, handler->places & ~builtin->places);
            handler->effects |= builtin->effects;
            if (builtin->form == FORM_MEASURE && call->children.count)
                handler->effects |= EFFECT_MEASURES_BY_KEY;
        }
    }
    if (handler->places)
        sema->program->effects |= handler->effects;
}

static void add_saver(struct sema *sema, struct handler *handler)
{
    struct routine *entry = handler->routine->entry;
    VEC_EACH(call, &entry->body->children) {
        (*call)->call->entry_offset = handler->entry_size;
        handler->entry_size +=
            (*call)->type == TYPE_STRING ? sema->program->limits.string_size : sizeof(pt_s64);
    }
    handler->saver = ARENA_NEW(sema->arena, struct handler);
    *handler->saver = (struct handler){entry, .places = handler->places ? PLACE_ENTRY : PLACE_NEVER};
    VEC_PUSH_IN(sema->arena, &sema->program->handlers, handler->saver);
}

void context_check(struct sema *sema)
{
    for (size_t i = 0; i < sema->program->handlers.count; i++) {
        struct handler *handler = sema->program->handlers.items[i];
        if (handler->routine->entry)
            add_saver(sema, handler);
        check_handler(sema, handler);
    }
}
