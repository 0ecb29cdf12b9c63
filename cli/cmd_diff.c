// SPDX-License-Identifier: GPL-2.0-only
/* pmtap diff: compares two saved results, and may act as a gate. */
#include "cli/commands.h"
#include "options/presentation.h"
#include "results/diff.h"
#include "results/saved/saved.h"
#include "results/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    diff_writer *write;
} diff_formats[] = {{"table", write_diff_table}, {"json", write_diff_json}, {"html", write_diff_html}};

static diff_writer *find_writer(const char *format)
{
    for (size_t i = 0; i < COUNT_OF(diff_formats); i++)
        if (!format || strcmp(format, diff_formats[i].name) == 0)
            return diff_formats[i].write;
    return NULL;
}

static void warn(struct diff *diff, const char *text)
{
    VEC_PUSH_IN(&diff->arena, &diff->warnings, text);
    notice("warning: %s", text_printable(&diff->arena, text));
}

static void warn_if_unlike(struct diff *diff, const char *const paths[2])
{
    struct arena *arena = &diff->arena;
    const struct profile *before = diff->profiles[0], *after = diff->profiles[1];
    if (before->raw != after->raw)
        warn(diff, "only one of the two was measured with --raw");
    if (before->with_interrupts != after->with_interrupts)
        warn(diff, "only one of the two was measured with --with-interrupts");
    if (before->machine.emulated != after->machine.emulated)
        warn(diff, "only one of the two was measured on an emulated CPU");
    if (strcmp(before->machine.arch, after->machine.arch) != 0 ||
        strcmp(before->machine.cpu, after->machine.cpu) != 0)
        warn(diff, arena_printf(arena, "the two were measured on different CPUs (%s %s, and %s %s)",
                                before->machine.arch, before->machine.cpu, after->machine.arch,
                                after->machine.cpu));
    if (before->graph.root && after->graph.root && strcmp(before->graph.root, after->graph.root) != 0)
        warn(diff, arena_printf(arena, "the two graphs have different roots (%s and %s)", before->graph.root,
                                after->graph.root));
    for (size_t side = 0; side < 2; side++)
        VEC_EACH(event, &diff->profiles[side]->events)
            if (profile_event_index(diff->profiles[!side], *event) < 0)
                warn(diff, arena_printf(arena, "the events differ: only %s has '%s', which is not compared",
                                        paths[side], *event));
}

/* Lost samples, or a run that was cut short, look like less work. */
static void warn_if_incomplete(struct diff *diff, const char *path, const struct profile *profile)
{
    VEC_EACH(note, &profile->notes)
        notice("notice: in %s, %s", path, text_printable(&diff->arena, *note));
    for (const struct field *field = loss_fields; field->name; field++)
        if (field_count(&profile->losses, field))
            warn(diff, arena_printf(&diff->arena, "%s lost %" PRIu64 " (%s)", path,
                                    field_count(&profile->losses, field), field->name));
}

static bool have_same_words(const string_vec *a, const string_vec *b)
{
    size_t shared = 0;
    VEC_EACH(word, a) {
        bool is_shared = false;
        VEC_EACH(other, b)
            is_shared |= strcmp(*word, *other) == 0;
        shared += is_shared;
    }
    return shared == a->count && shared == b->count;
}

/* The option's form has been checked. An event's name may itself hold '='. */
static struct error *apply_limit(const struct options *options, struct diff *diff, const char *limit)
{
    const char *equals = strrchr(limit, '=');
    const char *event = arena_strndup(&diff->arena, limit, (size_t)(equals - limit));
    for (size_t side = 0; side < 2; side++)
        if (profile_event_index(diff->profiles[side], event) < 0)
            return error_new("%s has no event '%s'", options->operands.items[side], event);
    if (!diff_apply_limit(diff, event, strtold(equals + 1, NULL)) && diff->rows_in_common)
        return error_new("the two files have no row in common with '%s' measured", event);
    return NULL;
}

static struct error *print_diff(const struct options *options, const struct diff *diff)
{
    struct presenter presenter;
    AUTO_STRBUF struct strbuf text = {0};
    struct presentation presentation = options_presentation(options, RESULT_PROFILE);
    /* The text is sent as a table's is, whatever its format. */
    presentation.format = NULL;
    TRY(presenter_open(&presenter, &presentation));
    find_writer(options->format)(diff, &presenter.view, &text);
    presenter_script_output(&presenter, text.data, text.length);
    return presenter_close(&presenter);
}

static const char *label_of(struct diff *diff, const struct profile_row *row)
{
    return text_printable(&diff->arena, row_label(&diff->arena, row));
}

static const char *rise_text(struct diff *diff, const struct diff_row *row, size_t event)
{
    struct arena *arena = &diff->arena;
    const struct change *change = &row->changes[event];
    const char *name = text_printable(arena, diff->events.items[event]),
               *label = label_of(diff, row->rows[1]);
    if (change->whole_percent)
        return arena_printf(arena, "%s is new and costs %" PRIu64 " %s of its own; the whole is up by %.1f%%",
                            label, change->figures[1]->self, name, change->whole_percent);
    const struct figures *before = change->figures[0];
    if (row->replaces) {
        before = diff_figures(diff, 0, row->replaces, event);
        label =
            arena_printf(arena, "%s, which stands in the place of %s,", label, label_of(diff, row->replaces));
    }
    return arena_printf(arena, "the %s%s of %s went from %.6g to %.6g", diff->is_of_samples ? "" : "mean ",
                        name, label, before->mean, change->figures[1]->mean);
}

/* Returns how many changes fail the gate. */
static size_t tell_rises(struct diff *diff)
{
    size_t over = 0;
    VEC_EACH(row, &diff->rows) {
        for (size_t i = 0; i < diff->events.count; i++) {
            if (row->changes[i].over_limit)
                notice("over the limit: %s", rise_text(diff, row, i));
            else if (row->changes[i].may_be_over)
                notice("unsure: %s, in too few %s to tell", rise_text(diff, row, i),
                       diff->is_of_samples ? "samples" : "calls");
            over += row->changes[i].over_limit;
        }
    }
    return over;
}

static struct error *read_comparable(const struct options *options, const char *path, struct saved *saved)
{
    TRY(saved_read(path, !options->large, saved));
    if (saved->kind == RESULT_SAMPLES)
        samples_as_profile(&saved->samples, &saved->profile);
    return saved->kind == RESULT_STALL
               ? error_new("%s is the search for a stall, and only profiles and samples can be compared",
                           path)
               : NULL;
}

static struct error *compare(const struct options *options)
{
    const char *const *paths = options->operands.items;
    AUTO_SAVED struct saved before = {0};
    AUTO_SAVED struct saved after = {0};
    TRY(read_comparable(options, paths[0], &before));
    TRY(read_comparable(options, paths[1], &after));
    const bool is_of_samples = after.kind == RESULT_SAMPLES;
    if (before.kind != after.kind)
        return error_new("%s has samples and %s has measured calls, which cannot be compared",
                         paths[is_of_samples], paths[!is_of_samples]);
    CLEANUP(diff_free) struct diff diff = diff_profiles(&before.profile, &after.profile, is_of_samples);
    VEC_EACH(limit, &options->fail_above)
        TRY(apply_limit(options, &diff, *limit));
    if (!diff.events.count)
        return error_new("%s and %s have no event in common", paths[0], paths[1]);
    diff.samples[0] = &before.samples;
    diff.samples[1] = &after.samples;
    warn_if_unlike(&diff, paths);
    if (!have_same_words(&before.samples.within, &after.samples.within))
        warn(&diff, "the two were not sampled inside the same functions");
    warn_if_incomplete(&diff, paths[0], &before.profile);
    warn_if_incomplete(&diff, paths[1], &after.profile);
    TRY(print_diff(options, &diff));
    const size_t over = tell_rises(&diff);
    if (!diff.rows_in_common)
        return error_new("%s and %s have no row in common", paths[0], paths[1]);
    return over ? error_new("%zu cost%s up by more than --fail-above allows", over,
                            over == 1 ? " is" : "s are")
                : NULL;
}

int cmd_diff(const struct options *options)
{
    if (options->operands.count != 2 || options->trailing.count)
        return usage_report(error_new("name two saved results, as in: pmtap diff old.json new.json"));
    if (!find_writer(options->format))
        return usage_report(
            error_new("a diff is printed as table, json or html, not as %s", options->format));
    return error_report(compare(options));
}
