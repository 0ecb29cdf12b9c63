// SPDX-License-Identifier: GPL-2.0-only
/* Gathers the steps at each place in the kernel, in the order in which they run. */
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

static void attach(struct sema *sema, struct table *attachments, struct step step)
{
    struct attachment *attachment = table_get(attachments, step.site->identity);
    if (!attachment) {
        attachment = ARENA_NEW(sema->arena, struct attachment);
        *attachment = (struct attachment){.site = step.site, .span = step.span, .optional = true};
        attachment->order = sema->program->attachments.count;
        table_set(sema->arena, attachments, step.site->identity, attachment);
        VEC_PUSH_IN(sema->arena, &sema->program->attachments, attachment);
    }
    attachment->optional &= step.optional;
    if (step.site->max_active > attachment->max_active)
        attachment->max_active = step.site->max_active;
    if (step.site->argument_count > attachment->argument_count)
        attachment->argument_count = step.site->argument_count;

    step_vec *steps = step.site->place == PLACE_RETURN ? &attachment->return_steps : &attachment->steps;
    if (is_repeat(steps, &step))
        return;
    if (step.handler->saver)
        reserve_entry_data(sema, attachment, &step);
    VEC_PUSH_IN(sema->arena, steps, step);
}

static int compare_sequences(const void *first, const void *second)
{
    const struct attachment *a = *(struct attachment *const *)first, *b = *(struct attachment *const *)second;
    return ORDER(a->site->family, b->site->family) ?: ORDER(a->site->sequence, b->site->sequence) ?: ORDER(a->order, b->order);
}

void sites_attach(struct sema *sema)
{
    struct program *program = sema->program;
    struct table attachments = {0};
    /* The library's probes go first: they set up what its functions give to the script. */
    for (int round = 0; round < 2; round++)
        VEC_EACH(step, &program->steps)
            if (step->site->place != PLACE_NEVER && span_in_library(step->span) == (round == 0))
                attach(sema, &attachments, *step);
    if (program->attachments.count)
        qsort(program->attachments.items, program->attachments.count, sizeof(struct attachment *),
              compare_sequences);
}
