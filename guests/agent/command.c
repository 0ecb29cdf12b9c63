// SPDX-License-Identifier: GPL-2.0-only
/* Runs one command. Until it prints or ends, the agent sleeps in poll() and adds nothing to any count. */
#include "base/file.h"
#include "base/process.h"
#include "guests/agent/agent.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WATCH_STDOUT,
    WATCH_STDERR,
    WATCH_PORT,
    WATCH_CHILDREN,
    WATCH_COUNT
};

static const enum agent_frame stream_frames[] = {
    [WATCH_STDOUT] = AGENT_STDOUT, [WATCH_STDERR] = AGENT_STDERR};

/*
 * Returns the end to write to, or -1. The other is AGENT_INPUT_FD, and not standard input, which the
 * command's children would inherit.
 */
static int open_input(void)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    AUTO_CLOSE int reading = ends[0];
    if (dup3(reading, AGENT_INPUT_FD, O_CLOEXEC) >= 0)
        return ends[1];
    close(ends[1]);
    return -1;
}

static int32_t start(const struct frame *request, struct pollfd watched[], int *input, pid_t *pid)
{
    AUTO_VEC string_vec argv = {0};
    for (size_t at = 0; at < request->size; at += strlen(request->payload + at) + 1)
        VEC_PUSH(&argv, request->payload + at);

    int output[2], errors[2];
    if (pipe2(output, O_CLOEXEC) != 0 || pipe2(errors, O_CLOEXEC) != 0)
        return -errno;
    watched[WATCH_STDOUT].fd = output[0];
    watched[WATCH_STDERR].fd = errors[0];
    const bool has_input = request->kind == AGENT_RUN_WITH_INPUT;
    if (has_input && (*input = open_input()) < 0)
        return -errno;
    AUTO_CLOSE int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    struct error *error = process_start(&(struct process_spec){.argv = argv_finish(NULL, &argv),
                                                               .input = nothing,
                                                               .output = output[1],
                                                               .errors = errors[1],
                                                               .shared = {has_input ? AGENT_INPUT_FD : 0},
                                                               .own_group = true},
                                        pid);
    close(output[1]);
    close(errors[1]);
    if (has_input)
        close(AGENT_INPUT_FD);
    int32_t result = error ? -error->code : 0;
    error_free(error);
    return result;
}

/* The number of bytes relayed. */
static int relay(const struct port *port, struct pollfd watched[], int stream)
{
    static char bytes[65536];
    ssize_t got = read(watched[stream].fd, bytes, sizeof(bytes));
    if (got > 0) {
        port_send(port, stream_frames[stream], bytes, (size_t)got);
        return (int)got;
    }
    close(watched[stream].fd);
    watched[stream].fd = -1;
    return 0;
}

/* Takes only what is there now: a background process may hold the pipe open and write for ever. */
static void drain(const struct port *port, struct pollfd watched[], int stream)
{
    int left = 0;
    ioctl(watched[stream].fd, FIONREAD, &left);
    while (left > 0 && watched[stream].fd >= 0)
        left -= relay(port, watched, stream);
    cleanup_close(&watched[stream].fd);
}

static void obey(struct port *port, int input, pid_t pid)
{
    for (struct frame frame; frame_next(&port->requests, &frame);) {
        if (frame.kind == AGENT_PING)
            port_send(port, AGENT_PING, "", 0);
        else if (frame.kind == AGENT_INPUT)
            error_free(file_write_fd(input, "to the command", frame.payload, frame.size));
        else
            kill(frame.kind == AGENT_STOP_GROUP ? -pid : pid, SIGTERM);
    }
}

/* As init, the agent is handed every orphan too. */
static bool reap(int children, pid_t command, int *command_status)
{
    struct signalfd_siginfo signal_info;
    if (read(children, &signal_info, sizeof(signal_info)) < 0)
        return false;
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (pid == command) {
            *command_status = status;
            return true;
        }
    }
    return false;
}

static int supervise(struct port *port, struct pollfd watched[], int input, pid_t pid)
{
    for (int status;;) {
        obey(port, input, pid);
        if (poll(watched, WATCH_COUNT, -1) < 0)
            continue;
        for (int stream = WATCH_STDOUT; stream <= WATCH_STDERR; stream++) {
            if (watched[stream].revents)
                relay(port, watched, stream);
        }
        if (watched[WATCH_PORT].revents)
            port_receive(port);
        if (watched[WATCH_CHILDREN].revents && reap(watched[WATCH_CHILDREN].fd, pid, &status))
            return status;
    }
}

int32_t command_run(struct port *port, const struct frame *request)
{
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal, NULL);
    AUTO_CLOSE int children = signalfd(-1, &child_signal, SFD_CLOEXEC);
    if (children < 0)
        return -errno;

    struct pollfd watched[WATCH_COUNT] = {
        [WATCH_STDOUT] = {.fd = -1, .events = POLLIN},
        [WATCH_STDERR] = {.fd = -1, .events = POLLIN},
        [WATCH_PORT] = {.fd = port->fd, .events = POLLIN},
        [WATCH_CHILDREN] = {.fd = children, .events = POLLIN},
    };
    pid_t pid = 0;
    AUTO_CLOSE int input = -1;
    int32_t result = start(request, watched, &input, &pid);
    if (result == 0)
        result = supervise(port, watched, input, pid);
    drain(port, watched, WATCH_STDOUT);
    drain(port, watched, WATCH_STDERR);
    return result;
}
