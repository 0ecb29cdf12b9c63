// SPDX-License-Identifier: GPL-2.0-only
#include "cli/launch.h"

#include "base/file.h"
#include "base/frame.h"
#include "loader/frames.h"
#include "options/presentation.h"

#include <signal.h>
#include <unistd.h>

struct listener {
    struct frame_reader frames;
    struct presenter *presenter;
    struct capture *capture;
    struct error *failure;
};

static struct error *present_profile(const struct listener *listener, const struct frame *frame)
{
    AUTO_SAVED struct saved saved;
    TRY(saved_parse("pmtap-run's result", frame->payload, frame->size, &saved));
    if (listener->capture) {
        saved_free(&listener->capture->result);
        listener->capture->result = saved;
        listener->capture->has_result = true;
        saved = (struct saved){0};
    } else if (frame->kind == RUN_FRAME_RESULT) {
        presenter_result(listener->presenter, &saved.profile);
    } else {
        presenter_interval(listener->presenter, &saved.profile);
    }
    return NULL;
}

static struct error *present(const struct listener *listener, const struct frame *frame)
{
    struct presenter *presenter = listener->presenter;
    switch (frame->kind) {
    case RUN_FRAME_SCRIPT_OUTPUT:
        presenter_script_output(presenter, frame->payload, frame->size);
        return NULL;
    case RUN_FRAME_SWITCH_FILE:
        presenter_switch_file(presenter);
        return NULL;
    case RUN_FRAME_RECORDS:
        return listener->capture ? capture_records(listener->capture, frame) : NULL;
    case RUN_FRAME_QUERIES:
        return listener->capture ? capture_reply(listener->capture) : NULL;
    case RUN_FRAME_COMMAND_OUTPUT:
        return file_write_fd(presenter_command_fd(presenter), "the command's output", frame->payload,
                             frame->size);
    case RUN_FRAME_ERRORS:
        error_free(file_write_fd(STDERR_FILENO, "standard error", frame->payload, frame->size));
        return NULL;
    case RUN_FRAME_INTERVAL:
    case RUN_FRAME_RESULT:
        return present_profile(listener, frame);
    default:
        return error_new("pmtap-run sent something unknown (%u): it may be of another version", frame->kind);
    }
}

/* After a failure the frames are still read, so that the result is still saved. */
static bool on_frames(void *context, const void *bytes, size_t size)
{
    struct listener *listener = context;
    frame_feed(&listener->frames, bytes, size);
    for (struct frame frame; frame_next(&listener->frames, &frame);) {
        struct error *error = present(listener, &frame);
        if (listener->failure)
            error_free(error);
        else
            listener->failure = error;
    }
    return !listener->failure && !listener->presenter->closed;
}

/* It gets --format and --save too. They tell it where the command's output goes, and whether to log calls. */
static struct options runner_options(const struct machine *machine, const struct launch_request *request)
{
    struct options options = *machine->options;
    options.trailing = request->command ? *request->command : (string_vec){0};
    options.sites = request->sites;
    options.hides_notes = request->capture && request->capture->hides_notes;
    return options;
}

int launch(struct machine *machine, const struct launch_request *request)
{
    struct capture *capture = request->capture;
    const struct options *options = machine->options;
    struct presenter own;
    struct listener listener = {.presenter = capture ? capture->presenter : &own, .capture = capture};
    const struct presentation presentation = options_presentation(options, RESULT_PROFILE);
    if (!capture && error_report(presenter_open(&own, &presentation)))
        return 1;

    /* A closed pipe must end the run in good order, not kill us. */
    signal(SIGPIPE, SIG_IGN);
    const struct module_run run = {
        .module = request->module,
        .options = runner_options(machine, request),
        .on_frames = on_frames,
        .context = &listener,
        .replies = capture ? &capture->replies : NULL,
    };
    int status = 0;
    int failed = error_report(machine_run_module(machine, &run, &status));
    failed |= error_report(listener.failure);
    failed |= !capture && error_report(presenter_close(&own));
    frame_reader_free(&listener.frames);
    return failed ? 1 : status;
}
