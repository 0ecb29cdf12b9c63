// SPDX-License-Identifier: GPL-2.0-only
/* pmtap report: prints a saved result. */
#include "cli/commands.h"
#include "report/presenter.h"
#include "report/text.h"
#include "saved/saved.h"

#include <inttypes.h>

static void tell_notes(struct profile *profile, const struct format *format)
{
    VEC_EACH(note, &profile->notes)
        notice("notice: %s", text_printable(&profile->arena, *note));
    uint64_t calls = 0;
    VEC_EACH(row, &profile->rows)
        calls += row->calls;
    if (format->shows_calls && profile->log.count < calls)
        notice("notice: this result kept %zu of its %" PRIu64 " calls one by one (--log-calls keeps more)",
               profile->log.count, calls);
}

static struct error *report(const struct options *options)
{
    AUTO_PROFILE struct profile profile;
    struct presenter presenter;
    /* In this order, so that -o may name the file that is read. */
    TRY(saved_read(options->operands.items[0], &profile));
    TRY(presenter_open(
        &presenter,
        &(struct presentation){.format = options->format, .output = options->output, .tree = options->tree}));
    tell_notes(&profile, presenter.format);
    if (!profile.events.count)
        notice("notice: the script behind this result measured nothing");
    presenter_result(&presenter, &profile);
    return presenter_close(&presenter);
}

int cmd_report(const struct options *options)
{
    if (options->operands.count != 1 || options->trailing.count)
        return usage_report(error_new("name one saved result, as in: pmtap report saved.json"));
    return error_report(report(options));
}
