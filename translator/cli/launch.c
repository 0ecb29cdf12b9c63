// SPDX-License-Identifier: GPL-2.0-only
#include "cli/launch.h"

#include "base/file.h"
#include "base/frame.h"
#include "report/presenter.h"
#include "run/frames.h"
#include "saved/saved.h"

#include <signal.h>
#include <unistd.h>

struct listener {
    struct frame_reader frames;
    struct presenter presenter;
    struct error *failure;
};

static struct error *present_profile(struct presenter *presenter, const struct frame *frame)
{
    AUTO_PROFILE struct profile profile;
    TRY(saved_parse("pmtap-run's result", frame->payload, frame->size, &profile));
    if (frame->kind == RUN_FRAME_RESULT)
        presenter_result(presenter, &profile);
    else
        presenter_interval(presenter, &profile);
    return NULL;
}

static struct error *present(struct presenter *presenter, const struct frame *frame)
{
    switch (frame->kind) {
    case RUN_FRAME_SCRIPT_OUTPUT:
        presenter_script_output(presenter, frame->payload, frame->size);
        return NULL;
    case RUN_FRAME_COMMAND_OUTPUT:
        return file_write_fd(presenter_command_fd(presenter), "the command's output", frame->payload,
                             frame->size);
    case RUN_FRAME_ERRORS:
        error_free(file_write_fd(STDERR_FILENO, "standard error", frame->payload, frame->size));
        return NULL;
    case RUN_FRAME_INTERVAL:
    case RUN_FRAME_RESULT:
        return present_profile(presenter, frame);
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
        struct error *error = present(&listener->presenter, &frame);
        if (listener->failure)
            error_free(error);
        else
            listener->failure = error;
    }
    return !listener->failure && !listener->presenter.closed;
}

static string_vec run_arguments(struct arena *arena, const struct machine *machine, const string_vec *command)
{
    const struct options *options = machine->options;
    const struct {
        const char *name, *value; /* "" for a flag, and NULL to leave it out */
    } passed[] = {
        {"-x", options->pid ? arena_printf(arena, "%u", options->pid) : NULL},
        {"-T", options->seconds},
        {"-s", options->buffer_mb ? arena_printf(arena, "%u", options->buffer_mb) : NULL},
        {"-v", options->verbosity ? "" : NULL},
        {"--log-calls=", options->log_calls ? arena_printf(arena, "%u", options->log_calls) : NULL},
        {"--raw", options->raw ? "" : NULL},
        {"--with-interrupts", options->with_interrupts ? "" : NULL},
        {"--emulated", machine->target->emulated ? "" : NULL},
        /* These tell it where the command's output goes, and whether to log calls. It writes no file. */
        {"--format=", options->format},
        {"--save=", options->save},
    };
    string_vec arguments = {0};
    for (size_t i = 0; i < COUNT_OF(passed); i++)
        if (passed[i].value)
            VEC_PUSH_IN(arena, &arguments, arena_printf(arena, "%s%s", passed[i].name, passed[i].value));
    if (options->command) {
        VEC_PUSH_IN(arena, &arguments, "-c");
        VEC_PUSH_IN(arena, &arguments, options->command);
    }
    if (command && command->count) {
        VEC_PUSH_IN(arena, &arguments, "--");
        VEC_EACH(word, command)
            VEC_PUSH_IN(arena, &arguments, *word);
    }
    return arguments;
}

int launch(struct machine *machine, const char *module, const string_vec *command)
{
    const struct options *options = machine->options;
    struct listener listener = {0};
    struct error *error =
        presenter_open(&listener.presenter, &(struct presentation){options->format, options->output,
                                                                   options->save, options->tree});
    if (error)
        return error_report(error);

    /* A closed pipe must end the run in good order, not kill us. */
    signal(SIGPIPE, SIG_IGN);
    const struct module_run run = {
        .module = module,
        .arguments = run_arguments(&machine->arena, machine, command),
        .has_command = options->command || (command && command->count),
        .on_frames = on_frames,
        .context = &listener,
    };
    int status = 0;
    int failed = error_report(machine_run_module(machine, &run, &status));
    failed |= error_report(listener.failure);
    failed |= error_report(presenter_close(&listener.presenter));
    frame_reader_free(&listener.frames);
    return failed ? 1 : status;
}
