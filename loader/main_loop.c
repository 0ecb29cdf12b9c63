// SPDX-License-Identifier: GPL-2.0-only
#include "loader/main_loop.h"

#include "loader/control_thread.h"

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
    COMMAND_OUTPUT,
    COMMAND_ERRORS,
    JOB_OUTPUT,
    JOB_ERRORS,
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
    struct watch *watch;
    struct driver driver;
    struct pollfd sources[SOURCE_COUNT];
    struct error *failure;
    bool stopping, done;
};

static void stop(struct loop *loop)
{
    if (!loop->stopping)
        ioctl(loop->watch->device, PT_REQUEST_STOP);
    loop->stopping = true;
    loop->sources[DEADLINE].fd = loop->sources[TARGET].fd = -1;
}

/* After a bad record or ring the rest are still taken, or a handler that waits for room would wait for ever.
 */
static size_t read_rings(struct loop *loop, size_t limit)
{
    struct watch *watch = loop->watch;
    size_t total = 0;
    for (size_t size = 1; size && total < limit; total += size) {
        struct error *error = rings_take(watch->rings, &size);
        if (loop->failure)
            error_free(error);
        else
            loop->failure = error ?: records_read(watch->reader, watch->rings->records, size);
    }
    outlet_flush(watch->reader->outlet);
    return total;
}

static void go_live(struct loop *loop)
{
    double seconds = loop->watch->seconds;
    struct itimerspec deadline = {
        .it_value = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9) | 1}};
    /* What `begin` printed comes before anything of the command's. */
    read_rings(loop, TURN_BYTES);
    if (loop->stopping || loop->failure)
        return;
    if (seconds > 0)
        timerfd_settime(loop->sources[DEADLINE].fd, 0, &deadline, NULL);
    loop->sources[TARGET].fd = loop->watch->target;
    command_release(loop->watch->command);
}

static void hear_news(struct loop *loop)
{
    char news;
    if (read(loop->sources[NEWS].fd, &news, 1) == 1 && news == DRIVER_LIVE)
        go_live(loop);
    else
        loop->done = true;
}

static void hear_signals(struct loop *loop)
{
    struct watch *watch = loop->watch;
    struct signalfd_siginfo signal;
    while (read(watch->signals, &signal, sizeof(signal)) == sizeof(signal))
        watch->interrupted |= signal.ssi_signo != SIGCHLD;
    jobs_reap(&watch->reader->jobs);
    bool ended = command_reap(watch->command);
    /* Its last words come before those of the `end` probes. */
    if (ended)
        relay_pass_on(&watch->command->relay, watch->reader->outlet);
    if (ended || watch->interrupted)
        stop(loop);
}

static void take_turn(struct loop *loop)
{
    struct watch *watch = loop->watch;
    struct pollfd *sources = loop->sources;
    size_t got = read_rings(loop, TURN_BYTES);
    bool rests = got > 0 && got < TRICKLE_BYTES;
    if (loop->failure || outlet_is_closed(watch->reader->outlet))
        stop(loop);

    sources[DEVICE].fd = rests ? -1 : watch->device;
    sources[COMMAND_OUTPUT].fd = watch->command->relay.pipes[0];
    sources[COMMAND_ERRORS].fd = watch->command->relay.pipes[1];
    sources[JOB_OUTPUT].fd = watch->reader->jobs.relay.pipes[0];
    sources[JOB_ERRORS].fd = watch->reader->jobs.relay.pipes[1];
    if (poll(sources, SOURCE_COUNT, rests ? REST_MS : -1) <= 0)
        return;
    if (sources[COMMAND_OUTPUT].revents || sources[COMMAND_ERRORS].revents)
        relay_pass_on(&watch->command->relay, watch->reader->outlet);
    if (sources[JOB_OUTPUT].revents || sources[JOB_ERRORS].revents)
        relay_pass_on(&watch->reader->jobs.relay, watch->reader->outlet);
    if (sources[SIGNALS].revents)
        hear_signals(loop);
    if (sources[DEADLINE].revents || sources[TARGET].revents)
        stop(loop);
    if (sources[NEWS].revents)
        hear_news(loop);
}

struct error *watch_run(struct watch *watch)
{
    struct loop loop = {.watch = watch};
    AUTO_CLOSE int deadline = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (deadline < 0)
        return error_errno(errno, "cannot make a timer");
    TRY(driver_start(&loop.driver, watch->device));
    for (int i = 0; i < SOURCE_COUNT; i++)
        loop.sources[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    loop.sources[NEWS].fd = loop.driver.news[0];
    loop.sources[SIGNALS].fd = watch->signals;
    loop.sources[DEADLINE].fd = deadline;

    while (!loop.done)
        take_turn(&loop);
    driver_join(&loop.driver);
    watch->rings->is_complete = true;
    read_rings(&loop, SIZE_MAX);
    /* A site that was refused has already said so. */
    if (loop.driver.start_failure && !watch->reader->script_failed && !loop.failure)
        return driver_failure(loop.driver.start_failure, "cannot attach the probes");
    return loop.failure;
}
