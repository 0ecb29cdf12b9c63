// SPDX-License-Identifier: GPL-2.0-only
/* Runs pmtap-run, here or in a guest, and relays its frames. */
#include "base/file.h"
#include "base/process.h"
#include "base/stop_signals.h"
#include "cli/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const *runner_argv(struct arena *arena, const char *runner, const char *module,
                                      struct options options)
{
    options.operands = (string_vec){.items = &module, .count = 1};
    string_vec argv = {0};
    VEC_PUSH_IN(arena, &argv, runner);
    options_unparse(arena, &options, FOR_RUNNER, &argv);
    return argv_finish(arena, &argv);
}

static struct error *run_in_guest(struct machine *machine, const struct module_run *run, int *status)
{
    const char *module = arena_printf(&machine->arena, "/run/%s", basename(run->module));
    struct options options = run->options;
    options.frames_fd = STDOUT_FILENO;
    options.queries_fd = run->replies ? AGENT_INPUT_FD : 0;
    options.sites = options.sites ? "/run/pmtap-sites" : NULL;
    options.relay_command = true;
    options.ignored_pid = 1; /* the agent */
    const char *const *argv = runner_argv(&machine->arena, "pmtap-run", module, options);
    const struct vm_job job = {
        .command = {.argv = argv,
                    .on_output = run->on_frames,
                    .context = run->context,
                    .input = run->replies},
        .files = {{run->module, module}, {run->options.sites, options.sites}},
        /* Without a command, the guest's clock keeps the host's pace. */
        .real_time = !options.command && !options.trailing.count,
    };
    return vm_run(machine->vm, &job, status);
}

static void relay_frames(const struct module_run *run, int frames, int replies,
                         const struct stop_signals *signals, pid_t runner)
{
    struct pollfd watched[] = {{.fd = frames, .events = POLLIN}, {.fd = signals->fd, .events = POLLIN}};
    for (bool wanted = true;;) {
        if (poll(watched, COUNT_OF(watched), -1) < 0)
            continue;
        if (watched[1].revents && stop_signals_take(signals))
            kill(runner, SIGTERM);
        if (!watched[0].revents)
            continue;
        char bytes[65536];
        ssize_t got = TEMP_FAILURE_RETRY(read(frames, bytes, sizeof(bytes)));
        if (got <= 0)
            return;
        if (!run->on_frames(run->context, bytes, (size_t)got) && wanted) {
            wanted = false;
            kill(runner, SIGTERM);
        }
        /* This fails only if pmtap-run is gone, which its status will tell. */
        if (run->replies && run->replies->length) {
            error_free(file_write_fd(replies, "to pmtap-run", run->replies->data, run->replies->length));
            strbuf_truncate(run->replies, 0);
        }
    }
}

static struct error *run_here(struct machine *machine, const struct module_run *run,
                              const struct stop_signals *signals, int *status)
{
    int frame_ends[2], reply_ends[2];
    if (pipe2(frame_ends, O_CLOEXEC) != 0)
        return error_errno(errno, "cannot create a pipe");
    AUTO_CLOSE int frames = frame_ends[0];
    if (pipe2(reply_ends, O_CLOEXEC) != 0) {
        struct error *error = error_errno(errno, "cannot create a pipe");
        close(frame_ends[1]);
        return error;
    }
    AUTO_CLOSE int replies = reply_ends[1];
    struct options options = run->options;
    options.frames_fd = (unsigned)frame_ends[1];
    options.queries_fd = run->replies ? (unsigned)reply_ends[0] : 0;
    options.ignored_pid = (unsigned)getpid();
    const char *const *argv = runner_argv(&machine->arena, machine->layout.runner, run->module, options);
    /* If pmtap is killed, SIGTERM lets pmtap-run unload the module. */
    pid_t runner = 0;
    struct error *error = process_start(
        &(struct process_spec){
            .argv = argv, .shared = {frame_ends[1], (int)options.queries_fd}, .death_signal = SIGTERM},
        &runner);
    close(frame_ends[1]);
    close(reply_ends[0]);
    if (error)
        return error;
    relay_frames(run, frames, replies, signals, runner);
    *status = process_wait(runner);
    return NULL;
}

static struct error *run_catching_signals(struct machine *machine, const struct module_run *run, int *status)
{
    struct stop_signals signals;
    TRY(stop_signals_open(&signals));
    struct error *error = run_here(machine, run, &signals, status);
    stop_signals_close(&signals);
    return error;
}

struct error *machine_run_module(struct machine *machine, const struct module_run *run, int *status)
{
    int ending = 0;
    TRY(machine->vm ? run_in_guest(machine, run, &ending) : run_catching_signals(machine, run, &ending));
    if (WIFSIGNALED(ending))
        return error_new("pmtap-run was killed: %s", strsignal(WTERMSIG(ending)));
    *status = WEXITSTATUS(ending);
    return NULL;
}
