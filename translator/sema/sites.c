// SPDX-License-Identifier: GPL-2.0-only
/* Gathers the steps at each place in the kernel, in the order in which they run. */
#include "manifest/manifest.h"
#include "probes/process.h"
#include "sema/passes.h"

#include <stdlib.h>

/* The same function can come from two points of one probe, or under two names. */
static bool is_repeat(const step_vec *steps, const struct step *step)
{
    if (!step->site->function)
        return false;
    for (size_t i = steps->count; i-- && steps->items[i].handler->probe == step->handler->probe;)
        if (steps->items[i].handler == step->handler && steps->items[i].condition == step->condition)
            return true;
    return false;
}

static void reserve_entry_data(struct sema *sema, struct attachment *attachment, struct step *step)
{
    const uint32_t runtime_word = sizeof(pt_u64);
    step->entry_offset = attachment->entry_data_size;
    attachment->entry_data_size += runtime_word + step->handler->entry_size;
    if (attachment->entry_data_size > PT_MAX_ENTRY_DATA) {
        diag_error(sema->diags, step->handler->saver->routine->body->span, D_TOO_LONG,
                   "the @entry values of one function are over the limit of %d bytes", PT_MAX_ENTRY_DATA);
        diag_fix(sema->diags, "each string takes MAXSTRINGLEN bytes, which -D can lower");
    }
    struct step saving = *step;
    saving.handler = step->handler->saver;
    VEC_PUSH_IN(sema->arena, &attachment->steps, saving);
}

struct attachment *sites_attachment(struct sema *sema, struct table *attachments, const struct site *site,
                                    struct span span)
{
    struct attachment *attachment = table_get(attachments, site->identity);
    if (attachment)
        return attachment;
    attachment = ARENA_NEW(sema->arena, struct attachment);
    *attachment = (struct attachment){.site = site, .span = span, .optional = true};
    attachment->order = sema->program->attachments.count;
    table_set(sema->arena, attachments, site->identity, attachment);
    VEC_PUSH_IN(sema->arena, &sema->program->attachments, attachment);
    return attachment;
}

static void attach(struct sema *sema, struct table *attachments, struct step step)
{
    struct attachment *attachment = sites_attachment(sema, attachments, step.site, step.span);
    attachment->optional &= step.optional;
    if (site_text(step.site)->max_active > attachment->max_active)
        attachment->max_active = site_text(step.site)->max_active;
    if (step.site->family == PT_FAMILY_TRACEPOINT &&
        step.site->tracepoint.argument_count > attachment->argument_count)
        attachment->argument_count = step.site->tracepoint.argument_count;

    step_vec *steps = step.site->place == PLACE_RETURN ? &attachment->return_steps : &attachment->steps;
    if (is_repeat(steps, &step))
        return;
    if (step.handler->saver)
        reserve_entry_data(sema, attachment, &step);
    VEC_PUSH_IN(sema->arena, steps, step);
}

static int64_t sequence_of(const struct site *site)
{
    return site->place & PLACES_ALONE ? site->sequence : 0;
}

static int compare_sequences(const void *first, const void *second)
{
    const struct attachment *a = *(struct attachment *const *)first, *b = *(struct attachment *const *)second;
    if (a->site->family != b->site->family)
        return ORDER(a->site->family, b->site->family);
    return ORDER(sequence_of(a->site), sequence_of(b->site)) ?: ORDER(a->order, b->order);
}

static const char *origin_key(struct sema *sema, const struct site *site)
{
    return arena_printf(sema->arena, "%p", (const void *)site_text(site)->origin);
}

/* The copies and parts of a function count in the row of the first that is whole. */
static void join_rows(struct sema *sema)
{
    struct attachment **first = sema->program->attachments.items;
    struct table rows = {0}, parts = {0};
    for (int round = 0; round < 2; round++) {
        VEC_EACH(each, &sema->program->attachments) {
            const struct site *site = (*each)->site;
            if (!site_text(site)->origin || site_text(site)->is_part != (round == 1))
                continue;
            const char *key = origin_key(sema, site);
            struct attachment **row = table_get(&rows, key);
            if (row)
                (*each)->shares_row = (uint32_t)(row - first) + 1;
            else
                table_set(sema->arena, &rows, key, each);
            if (site_text(site)->is_part)
                table_set(sema->arena, &parts, key, each);
        }
    }
    VEC_EACH(each, &sema->program->attachments)
        (*each)->has_parts = parts.count && site_text((*each)->site)->origin &&
                             !site_text((*each)->site)->is_part &&
                             table_get(&parts, origin_key(sema, (*each)->site));
}

/* Static functions of one name, from different source files, keep a row each. */
static void join_program_rows(struct sema *sema)
{
    struct attachment **first = sema->program->attachments.items;
    struct table rows = {0};
    for (int round = 0; round < 2; round++) {
        VEC_EACH(each, &sema->program->attachments) {
            const struct process_site *site = &(*each)->site->process;
            if ((*each)->site->family != PT_FAMILY_PROCESS || !site->origin || site->joins != (round == 1))
                continue;
            struct attachment **row = table_get(&rows, site->origin);
            if (!row)
                table_set(sema->arena, &rows, site->origin, each);
            else if (site->joins)
                (*each)->shares_row = (uint32_t)(row - first) + 1;
        }
    }
}

static bool measures_calls(const struct program *program)
{
    VEC_EACH(event, &program->events)
        if (event->uses & EVENT_PER_CALL)
            return true;
    return program->profile_events.count;
}

bool sites_wants_return(const struct attachment *attachment)
{
    VEC_EACH(step, &attachment->steps)
        if (step->handler->effects & EFFECT_MEASURES)
            return true;
    return attachment->return_steps.count || attachment->is_in_graph;
}

/* The wrapper can call the body of such a function, which is the cheapest way to see its return. */
static void find_register_arguments(struct sema *sema)
{
    VEC_EACH(each, &sema->program->attachments)
        if ((*each)->site->family == PT_FAMILY_FUNCTION && sites_wants_return(*each))
            (*each)->has_arguments_in_registers =
                site_has_arguments_in_registers(&sema->resolver, (*each)->site);
}

static void describe_calls(struct sema *sema)
{
    VEC_EACH(each, &sema->program->attachments)
        if (((*each)->site->family == PT_FAMILY_FUNCTION || (*each)->site->family == PT_FAMILY_PROCESS) &&
            sites_wants_return(*each))
            (*each)->values = call_values_of(&sema->resolver, (*each)->site);
}

enum {
    ROUNDS = 4
};

/* The library's probes go before the script's: they set up what its functions give to the script. */
static int round_of(const struct step *step)
{
    return (step->site->goes_first ? 0 : 2) + !span_in_library(step->span);
}

void sites_attach(struct sema *sema)
{
    struct program *program = sema->program;
    struct table attachments = {0}, named_in_full = {0};
    const bool measures = measures_calls(program);
    VEC_EACH(step, &program->steps) {
        const struct site *site = step->site;
        /* The cost of the kernel's way to a tracepoint's probe goes by its number of arguments. */
        if (measures && site->place == PLACE_TRACEPOINT)
            site_frame(&sema->resolver, site);
        if (site->function && !site_text(site)->origin)
            table_set(sema->arena, &named_in_full, site->identity, step);
    }
    for (int round = 0; round < ROUNDS; round++)
        VEC_EACH(step, &program->steps)
            /* A part that is named in full fires for all of its calls, and so would repeat some of the
             * function's. */
            if (step->site->place != PLACE_NEVER && round_of(step) == round &&
                !(site_text(step->site)->is_part && table_get(&named_in_full, step->site->identity)))
                attach(sema, &attachments, *step);
    measured_graph_attach(sema, &attachments);
    user_calls_attach(sema, &attachments);
    if (program->attachments.count)
        qsort(program->attachments.items, program->attachments.count, sizeof(struct attachment *),
              compare_sequences);
    join_rows(sema);
    join_program_rows(sema);
    find_register_arguments(sema);
    if (sema->input->describes_calls)
        describe_calls(sema);
}
