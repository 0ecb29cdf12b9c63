// SPDX-License-Identifier: GPL-2.0-only
/* Saved results of every kind: read, printed in every format, and compared. */
#include "results/saved/saved.h"
#include "fuzz/fuzz.h"
#include "results/diff.h"
#include "results/format.h"

#include <stdlib.h>

static void print_as(const struct saved *saved, const struct format *format, const struct view *view,
                     struct strbuf *out)
{
    if (saved->kind == RESULT_PROFILE)
        format->write(&saved->profile, view, out);
    else if (saved->kind == RESULT_SAMPLES && format->write_samples)
        format->write_samples(&saved->samples, view, out);
    else if (saved->kind == RESULT_STALL && format->write_stall)
        format->write_stall(&saved->stall, view, out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const formats[] = {"json",  "table",     "csv",   "folded",    "html",
                                          "trace", "callgrind", "pprof", "prometheus"};
    static const struct view terminal = {.width = 40, .colour = true, .groups_digits = true, .tree = true};
    AUTO_SAVED struct saved saved, again = {0};
    AUTO_STRBUF struct strbuf out = {0};
    struct error *error = saved_parse("input", (const char *)data, size, &saved);
    if (error) {
        error_free(error);
        return 0;
    }
    /* Whatever was read must be written so that it can be read. */
    print_as(&saved, format_find("json"), &terminal, &out);
    if (error_report(saved_parse("output", out.data, out.length, &again)))
        abort();
    print_as(&saved, format_find("table"), &(struct view){0}, &out);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        print_as(&saved, format_find(formats[i]), &terminal, &out);

    if (saved.kind == RESULT_SAMPLES) {
        samples_as_profile(&saved.samples, &saved.profile);
        samples_as_profile(&again.samples, &again.profile);
    }
    CLEANUP(diff_free)
    struct diff diff = diff_profiles(&saved.profile, &again.profile, saved.kind == RESULT_SAMPLES);
    diff.samples[0] = &saved.samples;
    diff.samples[1] = &again.samples;
    write_diff_table(&diff, &terminal, &out);
    write_diff_json(&diff, &terminal, &out);
    write_diff_html(&diff, &terminal, &out);
    return 0;
}
