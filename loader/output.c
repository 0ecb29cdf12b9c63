// SPDX-License-Identifier: GPL-2.0-only
#include "loader/output.h"

#include "base/file.h"
#include "base/frame.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

struct error *outlet_open(struct outlet *outlet, const struct run_settings *settings)
{
    *outlet = (struct outlet){.settings = settings, .frames_fd = settings->frames_fd};
    if (outlet->frames_fd < 0)
        return presenter_open(&outlet->presenter, &settings->presentation);
    if (outlet->frames_fd > STDERR_FILENO)
        fcntl(outlet->frames_fd, F_SETFD, FD_CLOEXEC);
    /* The files are pmtap's to write. */
    return presenter_open(&outlet->presenter,
                          &(struct presentation){.format = settings->presentation.format});
}

struct error *outlet_close(struct outlet *outlet)
{
    outlet_flush(outlet);
    strbuf_free(&outlet->text);
    return outlet->failure ? TAKE(outlet->failure) : presenter_close(&outlet->presenter);
}

bool outlet_is_closed(const struct outlet *outlet)
{
    return outlet->failure || outlet->presenter.closed;
}

void outlet_frame(struct outlet *outlet, enum run_frame kind, const char *bytes, size_t size)
{
    AUTO_STRBUF struct strbuf frame = {0};
    frame_encode(&frame, kind, bytes, size);
    if (!outlet->failure)
        outlet->failure = file_write_fd(outlet->frames_fd, "to pmtap", frame.data, frame.length);
}

void outlet_flush(struct outlet *outlet)
{
    if (!outlet->text.length)
        return;
    if (outlet->frames_fd >= 0)
        outlet_frame(outlet, RUN_FRAME_SCRIPT_OUTPUT, outlet->text.data, outlet->text.length);
    else
        presenter_script_output(&outlet->presenter, outlet->text.data, outlet->text.length);
    strbuf_truncate(&outlet->text, 0);
}

void outlet_profile(struct outlet *outlet, const struct profile *profile, bool is_final)
{
    outlet_flush(outlet);
    if (outlet->frames_fd >= 0) {
        AUTO_STRBUF struct strbuf document = {0};
        write_json(profile, NULL, &document);
        outlet_frame(outlet, is_final ? RUN_FRAME_RESULT : RUN_FRAME_INTERVAL, document.data,
                     document.length);
    } else if (is_final) {
        presenter_result(&outlet->presenter, profile);
    } else {
        presenter_interval(&outlet->presenter, profile);
    }
}

void outlet_message(struct outlet *outlet, const char *format, ...)
{
    AUTO_STRBUF struct strbuf line = {0};
    va_list args;
    va_start(args, format);
    strbuf_vprintf(&line, format, args);
    va_end(args);
    if (!line.length || line.data[line.length - 1] != '\n')
        strbuf_putc(&line, '\n');
    outlet_flush(outlet);
    if (outlet->frames_fd >= 0)
        outlet_frame(outlet, RUN_FRAME_ERRORS, line.data, line.length);
    else
        fputs(line.data, stderr);
}
