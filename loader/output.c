// SPDX-License-Identifier: GPL-2.0-only
#include "loader/output.h"

#include "base/file.h"
#include "base/frame.h"
#include "options/presentation.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

struct error *output_open(struct output *output, const struct run_settings *settings)
{
    const struct options *options = &settings->options;
    *output = (struct output){.settings = settings, .frames_fd = (int)options->frames_fd ?: -1};
    const struct presentation presentation = options_presentation(options, RESULT_PROFILE);
    if (output->frames_fd < 0)
        return presenter_open(&output->presenter, &presentation);
    if (output->frames_fd > STDERR_FILENO)
        fcntl(output->frames_fd, F_SETFD, FD_CLOEXEC);
    if (options->queries_fd > STDERR_FILENO)
        fcntl((int)options->queries_fd, F_SETFD, FD_CLOEXEC);
    /* The files are pmtap's to write. */
    return presenter_open(&output->presenter, &(struct presentation){.format = options->format});
}

struct error *output_close(struct output *output)
{
    output_flush(output);
    strbuf_free(&output->text);
    strbuf_free(&output->records);
    return output->failure ? TAKE(output->failure) : presenter_close(&output->presenter);
}

bool output_is_closed(const struct output *output)
{
    return output->failure || output->presenter.closed;
}

void output_frame(struct output *output, enum run_frame kind, const char *bytes, size_t size)
{
    AUTO_STRBUF struct strbuf frame = {0};
    frame_encode(&frame, kind, bytes, size);
    if (!output->failure)
        output->failure = file_write_fd(output->frames_fd, "to pmtap", frame.data, frame.length);
}

void output_record(struct output *output, const struct pt_record *record, const char *payload)
{
    strbuf_append(&output->records, record, sizeof(*record));
    strbuf_append(&output->records, payload, record->size);
}

void output_flush(struct output *output)
{
    if (output->records.length) {
        output_frame(output, RUN_FRAME_RECORDS, output->records.data, output->records.length);
        strbuf_truncate(&output->records, 0);
    }
    if (!output->text.length)
        return;
    if (output->frames_fd >= 0)
        output_frame(output, RUN_FRAME_SCRIPT_OUTPUT, output->text.data, output->text.length);
    else
        presenter_script_output(&output->presenter, output->text.data, output->text.length);
    strbuf_truncate(&output->text, 0);
}

void output_switch_file(struct output *output)
{
    output_flush(output);
    if (output->frames_fd >= 0)
        output_frame(output, RUN_FRAME_SWITCH_FILE, "", 0);
    else
        presenter_switch_file(&output->presenter);
}

void output_profile(struct output *output, const struct profile *profile, bool is_final)
{
    output_flush(output);
    if (output->frames_fd >= 0) {
        AUTO_STRBUF struct strbuf document = {0};
        write_json(profile, NULL, &document);
        output_frame(output, is_final ? RUN_FRAME_RESULT : RUN_FRAME_INTERVAL, document.data,
                     document.length);
    } else if (is_final) {
        presenter_result(&output->presenter, profile);
    } else {
        presenter_interval(&output->presenter, profile);
    }
}

void output_message(struct output *output, const char *format, ...)
{
    AUTO_STRBUF struct strbuf line = {0};
    va_list args;
    va_start(args, format);
    strbuf_vprintf(&line, format, args);
    va_end(args);
    if (!line.length || line.data[line.length - 1] != '\n')
        strbuf_putc(&line, '\n');
    output_flush(output);
    if (output->frames_fd >= 0)
        output_frame(output, RUN_FRAME_ERRORS, line.data, line.length);
    else
        fputs(line.data, stderr);
}
