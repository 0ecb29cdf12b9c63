// SPDX-License-Identifier: GPL-2.0-only
/* pmtap report: prints a saved result. */
#include "cli/commands.h"
#include "results/presenter.h"
#include "results/saved/saved.h"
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

static struct error *report(const struct options *options)
{
    AUTO_SAVED struct saved saved;
    struct presenter presenter;
    /* In this order, so that -o may name the file that is read. */
    TRY(saved_read(options->operands.items[0], !options->large, &saved));
    TRY(presenter_open(&presenter, &(struct presentation){.format = options->format,
                                                          .output = options->output,
                                                          .tree = options->tree,
                                                          .has_no_calls = saved.kind != SAVED_PROFILE}));
    if (saved.kind == SAVED_PROFILE) {
        present_profile(&presenter, &saved.profile);
    } else if (saved.kind == SAVED_SAMPLES) {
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
