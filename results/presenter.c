// SPDX-License-Identifier: GPL-2.0-only
#include "results/presenter.h"

#include "base/file.h"
#include "results/selection.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct error *check_can_replace(const char *verb, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? error_errno(EISDIR, "cannot %s %s", verb, path) : NULL;
    AUTO_FREE char *copy = xstrdup(path);
    return access(dirname(copy), W_OK | X_OK) == 0 ? NULL : error_errno(errno, "cannot %s %s", verb, path);
}

static struct error *refuse_format(const struct format *format, enum result_kind kind)
{
    AUTO_STRBUF struct strbuf others = {0};
    format_write_names(&others, kind);
    return error_hint(error_new("the format %s %s", format->name,
                                format->shows_calls ? "shows single calls, and this result has none"
                                                    : "cannot show the search for a stall"),
                      "use %s", strbuf_text(&others));
}

static struct error *open_output(struct presenter *presenter, const char *path)
{
    presenter->fd = -1;
    if (presenter->format->accumulates)
        return check_can_replace("write", path);
    return rotation_open(&presenter->rotation, path, &presenter->fd);
}

struct error *presenter_open(struct presenter *presenter, const struct presentation *presentation)
{
    *presenter = (struct presenter){
        .format = format_find(presentation->format),
        .name = presentation->output ? presentation->output : "standard output",
        .save = presentation->save,
        .rotation = presentation->rotation,
        .fd = STDOUT_FILENO,
    };
    if (!presenter->format)
        return error_new("there is no format '%s'", presentation->format);
    if (!format_can_show(presenter->format, presentation->kind))
        return refuse_format(presenter->format, presentation->kind);
    if (presentation->kind == RESULT_SAMPLES && presentation->has_intervals &&
        (!presenter->format->repeats || presenter->format->accumulates))
        return error_new("the intervals of samples are printed as a table or as json, not as %s",
                         presenter->format->name);
    if (presentation->rotation.megabytes && (!presentation->output || !presenter->format->shares_output))
        return error_new("-S splits a script's output, so it needs -o, and no other format than a table");
    if (presentation->save)
        TRY(check_can_replace("save to", presentation->save));
    if (presentation->output)
        TRY(open_output(presenter, presentation->output));
    if (presenter->format->is_binary && isatty(presenter->fd))
        return error_hint(
            error_new("the format %s is binary, and not for a terminal", presenter->format->name),
            "name a file with -o");
    presenter->view = view_of(presenter->fd);
    presenter->view.has_intervals = presentation->has_intervals;
    presenter->view.tree = presentation->tree;
    /* Only what people read is cut to the terminal's height. */
    if (!presenter->format->shares_output)
        presenter->view.rows = 0;
    if (presenter->format->selects_rows)
        presenter->view.selection = presentation->selection;
    else if (selection_is_given(&presentation->selection))
        notice("notice: the format %s has every row, whatever --sort, --top and --min-share say",
               presenter->format->name);
    return NULL;
}

static void keep_failure(struct presenter *presenter, struct error *error)
{
    if (presenter->failure)
        error_free(error);
    else
        presenter->failure = error;
}

struct error *presenter_close(struct presenter *presenter)
{
    if (presenter->fd >= 0 && presenter->fd != STDOUT_FILENO && close(presenter->fd) != 0)
        keep_failure(presenter, error_errno(errno, "cannot write %s", presenter->name));
    return TAKE(presenter->failure);
}

static void put(struct presenter *presenter, const char *bytes, size_t size)
{
    struct error *error = presenter->closed   ? NULL
                          : presenter->fd < 0 ? file_replace(presenter->name, bytes, size)
                                              : rotation_write(&presenter->rotation, presenter->name,
                                                               &presenter->fd, bytes, size);
    presenter->closed |= error != NULL;
    keep_failure(presenter, error);
}

static void put_aside(const char *bytes, size_t size)
{
    error_free(file_write_fd(STDERR_FILENO, "standard error", bytes, size));
}

void presenter_script_output(struct presenter *presenter, const char *bytes, size_t size)
{
    if (presenter->format->shares_output)
        put(presenter, bytes, size);
    else
        put_aside(bytes, size);
}

void presenter_switch_file(struct presenter *presenter)
{
    struct stat status;
    if (presenter->closed || presenter->fd == STDOUT_FILENO || !presenter->format->shares_output ||
        fstat(presenter->fd, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    struct error *error = rotation_advance(&presenter->rotation, presenter->name, &presenter->fd);
    presenter->closed = error != NULL;
    keep_failure(presenter, error);
}

int presenter_command_fd(const struct presenter *presenter)
{
    return presenter->format->shares_output ? STDOUT_FILENO : STDERR_FILENO;
}

static void print(struct presenter *presenter, const struct profile *profile)
{
    AUTO_STRBUF struct strbuf text = {0};
    presenter->format->write(profile, &presenter->view, &text);
    put(presenter, text.data, text.length);
}

void presenter_interval(struct presenter *presenter, const struct profile *profile)
{
    if (presenter->format->repeats || (presenter->format->repeats_intervals && profile->interval.number)) {
        print(presenter, profile);
        presenter->view.has_printed = true;
        if (presenter->format->shares_output)
            put(presenter, "\n", 1);
        return;
    }
    /* A reset may follow, so these figures are shown somewhere. */
    AUTO_STRBUF struct strbuf text = {0};
    struct view view = view_of(STDERR_FILENO);
    write_table(profile, &view, &text);
    put_aside(text.data, text.length);
}

static void tell_losses(const struct losses *losses)
{
    const struct {
        uint64_t count;
        const char *name, *meaning;
    } causes[] = {
        {losses->missed_returns, "missed_returns",
         "calls found no room to wait for their return (raise .maxactive or -D KRETACTIVE)"},
        {losses->reentry, "reentry", "hits came while another probe's handler was running"},
        {losses->lock, "lock", "handlers were skipped because a global stayed locked"},
        {losses->ring_full, "ring_full", "records found the output buffer full (raise it with -s)"},
        {losses->map_full, "map_full",
         "rows found an array or the profile full (raise its size, -D MAXMAPENTRIES or -D MAXPROFILEKEYS)"},
        {losses->throttled, "throttled",
         "samples were not taken, since the kernel found them too frequent (sample less often)"},
        {losses->uncounted, "uncounted",
         "handlers were stopped at an event that had not counted on that CPU, or a field that their sample "
         "lacked"},
        {losses->errors, "errors", "handlers were stopped by an error that the run outlived"},
        {losses->strings_cut, "strings_cut", "strings lost their ends (raise -D MAXSTRINGLEN)"},
        {losses->paths_full, "paths_full",
         "calls are in the table, and found no room for their callers in the call tree (raise -D "
         "MAXPROFILEPATHS)"},
        {losses->other_stack, "other_stack",
         "calls in a program were not followed to their return, since they ran on a coroutine's or a signal "
         "handler's stack"},
        {losses->unpaired, "unpaired",
         "calls in a program could not be paired with a return: the program copied its stack or preserves "
         "no registers, or a tail call led back to code that takes no probe"},
    };
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (causes[i].count)
            notice("warning: lost %" PRIu64 " (%s): %s", causes[i].count, causes[i].name, causes[i].meaning);
}

/* Every kind of result goes the same way, but its writers take their own type. */
#define PRESENT(presenter, result, write_json, write)                  \
    do {                                                               \
        AUTO_STRBUF struct strbuf document = {0}, text = {0};          \
        if ((presenter)->save)                                         \
            write_json(result, NULL, &document);                       \
        (presenter)->format->write(result, &(presenter)->view, &text); \
        deliver(presenter, &document, &text, &(result)->losses);       \
    } while (0)

static void deliver(struct presenter *presenter, const struct strbuf *document, const struct strbuf *text,
                    const struct losses *losses)
{
    if (presenter->save)
        keep_failure(presenter, file_replace(presenter->save, document->data, document->length));
    put(presenter, text->data, text->length);
    tell_losses(losses);
}

void presenter_result(struct presenter *presenter, const struct profile *profile)
{
    struct error *error = selection_check_profile(&presenter->view.selection, profile);
    if (error)
        notice("warning: %s", error->message);
    error_free(error);
    PRESENT(presenter, profile, write_json, write);
}

void presenter_samples(struct presenter *presenter, const struct samples *samples)
{
    if (!samples->interval.number || !presenter->view.has_intervals) {
        PRESENT(presenter, samples, write_samples_json, write_samples);
        return;
    }
    AUTO_STRBUF struct strbuf interval = {0};
    presenter->format->write_samples(samples, &presenter->view, &interval);
    strbuf_puts(&interval, presenter->format->shares_output ? "\n" : "");
    put(presenter, interval.data, interval.length);
}

void presenter_stall(struct presenter *presenter, const struct stall *stall)
{
    PRESENT(presenter, stall, write_stall_json, write_stall);
}
