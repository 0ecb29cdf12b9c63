// SPDX-License-Identifier: GPL-2.0-only
/* pmtap report: prints a saved result. */
#include "cli/commands.h"
#include "options/presentation.h"
#include "results/saved/saved.h"
#include "results/selection.h"
#include "results/text.h"

#include <inttypes.h>

static void tell_notes(const string_vec *notes)
{
    AUTO_ARENA struct arena arena = {0};
    VEC_EACH(note, notes)
        notice("notice: %s", text_printable(&arena, *note));
}

static void present_profile(struct presenter *presenter, const struct profile *profile)
{
    uint64_t calls = 0;
    VEC_EACH(row, &profile->rows)
        calls += row->calls;
    tell_notes(&profile->notes);
    if (presenter->format->shows_calls && profile->log.count < calls && !profile->slowest.count)
        notice("notice: this result kept %zu of its %" PRIu64 " calls one by one (--log-calls keeps more)",
               profile->log.count, calls);
    if (!profile->events.count)
        notice("notice: the script behind this result measured nothing");
    presenter_result(presenter, profile);
}

static struct error *check_selection(const struct selection *selection, const struct saved *saved)
{
    if (saved->kind == RESULT_PROFILE)
        return selection_check_profile(selection, &saved->profile);
    if (selection->depth)
        return error_new("--depth needs a call tree, and this result is not a profile");
    if (saved->kind == RESULT_SAMPLES)
        return selection_check(selection, RESULT_SAMPLES, saved->samples.event);
    return selection_is_given(selection) ? error_new("the steps of a stall cannot be sorted or hidden")
                                         : NULL;
}

static struct error *report(const struct options *options)
{
    AUTO_SAVED struct saved saved;
    struct presenter presenter;
    /* In this order, so that -o may name the file that is read. */
    TRY(saved_read(options->operands.items[0], !options->large, &saved));
    const struct presentation presentation = options_presentation(options, saved.kind);
    TRY(check_selection(&presentation.selection, &saved));
    if (options->depth && format_find(options->format) != format_find("table"))
        return error_new("--depth bounds the table, and not the format %s", options->format);
    TRY(presenter_open(&presenter, &presentation));
    if (saved.kind == RESULT_PROFILE) {
        present_profile(&presenter, &saved.profile);
    } else if (saved.kind == RESULT_SAMPLES) {
        tell_notes(&saved.samples.notes);
        presenter_samples(&presenter, &saved.samples);
    } else {
        tell_notes(&saved.stall.notes);
        presenter_stall(&presenter, &saved.stall);
    }
    return presenter_close(&presenter);
}

int cmd_report(const struct options *options)
{
    if (options->operands.count != 1 || options->trailing.count)
        return usage_report(error_new("name one saved result, as in: pmtap report saved.json"));
    return error_report(report(options));
}
