// SPDX-License-Identifier: GPL-2.0-only
#include "loader/main_loop.h"

#include "loader/control_thread.h"
#include "loader/script_input.h"

#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum source {
    DEVICE,
    NEWS,
    SIGNALS,
    DEADLINE,
    TARGET,
    MAPPINGS,
    COMMAND_OUTPUT,
    COMMAND_ERRORS,
    SYSTEM_OUTPUT,
    SYSTEM_ERRORS,
    SOURCE_COUNT,
};

enum {
    /* After reading a trickle we leave the rings alone this long. Otherwise a probe on context switches or
     * system calls would fire on our own waking, for ever. */
    REST_MS = 10,
    TRICKLE_BYTES = 16 * 1024,
    TURN_BYTES = 1024 * 1024, /* so that a flood cannot keep us from hearing Ctrl-C */
};

struct loop {
    struct loop_inputs *inputs;
    struct control_thread control;
    struct script_input script_input;
    struct pollfd sources[SOURCE_COUNT];
    struct error *failure;
    bool stopping, done;
};

static void stop(struct loop *loop)
{
    if (!loop->stopping)
        ioctl(loop->inputs->device, PT_REQUEST_STOP);
    loop->stopping = true;
    loop->sources[DEADLINE].fd = loop->sources[TARGET].fd = -1;
}

/* After a bad record or ring the rest are still taken, or a handler that waits for room would wait for ever.
 */
static size_t read_rings(struct loop *loop, size_t limit)
{
    struct loop_inputs *inputs = loop->inputs;
    size_t total = 0;
    for (size_t size = 1; size && total < limit; total += size) {
        struct error *error = rings_take(inputs->rings, &size);
        /* Whatever was mapped before these samples were taken is there to read by now. */
        mapping_watch_read(&inputs->mappings);
        if (loop->failure)
            error_free(error);
        else
            loop->failure = error ?: records_read(inputs->reader, inputs->rings->records, size);
    }
    output_flush(inputs->reader->output);
    return total;
}

static void go_live(struct loop *loop)
{
    double seconds = loop->inputs->seconds;
    struct itimerspec deadline = {
        .it_value = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9) | 1}};
    /* What `begin` printed comes before anything of the command's. */
    read_rings(loop, TURN_BYTES);
    if (!loop->stopping && !loop->failure)
        loop->failure = script_input_start(&loop->script_input, loop->inputs->manifest, loop->inputs->module);
    if (loop->stopping || loop->failure)
        return;
    if (seconds > 0)
        timerfd_settime(loop->sources[DEADLINE].fd, 0, &deadline, NULL);
    loop->sources[TARGET].fd = loop->inputs->target;
    command_release(loop->inputs->command);
}

static void hear_news(struct loop *loop)
{
    char news;
    if (read(loop->sources[NEWS].fd, &news, 1) == 1 && news == CONTROL_LIVE)
        go_live(loop);
    else
        loop->done = true;
}

static void hear_signals(struct loop *loop)
{
    struct loop_inputs *inputs = loop->inputs;
    struct signalfd_siginfo signal;
    while (read(inputs->signals, &signal, sizeof(signal)) == sizeof(signal))
        inputs->interrupted |= signal.ssi_signo != SIGCHLD;
    system_commands_reap(&inputs->reader->commands);
    bool ended = command_reap(inputs->command);
    /* Its last words come before those of the `end` probes. */
    if (ended)
        relay_pass_on(&inputs->command->relay, inputs->reader->output);
    if (ended || inputs->interrupted)
        stop(loop);
}

static void take_turn(struct loop *loop)
{
    struct loop_inputs *inputs = loop->inputs;
    struct pollfd *sources = loop->sources;
    size_t got = read_rings(loop, TURN_BYTES);
    bool rests = got > 0 && got < TRICKLE_BYTES;
    if (loop->failure || output_is_closed(inputs->reader->output))
        stop(loop);

    sources[DEVICE].fd = rests ? -1 : inputs->device;
    sources[COMMAND_OUTPUT].fd = inputs->command->relay.pipes[0];
    sources[COMMAND_ERRORS].fd = inputs->command->relay.pipes[1];
    sources[SYSTEM_OUTPUT].fd = inputs->reader->commands.relay.pipes[0];
    sources[SYSTEM_ERRORS].fd = inputs->reader->commands.relay.pipes[1];
    if (poll(sources, SOURCE_COUNT, rests ? REST_MS : rings_have_batches(inputs->rings) ? 0 : -1) <= 0)
        return;
    if (sources[COMMAND_OUTPUT].revents || sources[COMMAND_ERRORS].revents)
        relay_pass_on(&inputs->command->relay, inputs->reader->output);
    if (sources[SYSTEM_OUTPUT].revents || sources[SYSTEM_ERRORS].revents)
        relay_pass_on(&inputs->reader->commands.relay, inputs->reader->output);
    if (sources[SIGNALS].revents)
        hear_signals(loop);
    if (sources[DEADLINE].revents || sources[TARGET].revents)
        stop(loop);
    if (sources[NEWS].revents)
        hear_news(loop);
}

struct error *main_loop_run(struct loop_inputs *inputs)
{
    struct loop loop = {.inputs = inputs};
    AUTO_CLOSE int deadline = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (deadline < 0)
        return error_errno(errno, "cannot make a timer");
    TRY(control_thread_start(&loop.control, inputs->device));
    for (int i = 0; i < SOURCE_COUNT; i++)
        loop.sources[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    loop.sources[NEWS].fd = loop.control.news[0];
    loop.sources[SIGNALS].fd = inputs->signals;
    loop.sources[DEADLINE].fd = deadline;
    loop.sources[MAPPINGS].fd = inputs->mappings.ready;

    while (!loop.done)
        take_turn(&loop);
    control_thread_join(&loop.control);
    script_input_stop(&loop.script_input);
    rings_complete(inputs->rings);
    read_rings(&loop, SIZE_MAX);
    /* A site that was refused has already said so. */
    if (loop.control.start_failure && !inputs->reader->script_failed && !loop.failure)
        return control_thread_failure(loop.control.start_failure, "cannot attach the probes");
    return loop.failure;
}
