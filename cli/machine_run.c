// SPDX-License-Identifier: GPL-2.0-only
/* Runs pmtap-run, here or in a guest, and relays its frames. */
#include "base/process.h"
#include "base/stop_signals.h"
#include "cli/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The caller's arguments come last, since they may end with "-- COMMAND". */
static const char *const *runner_argv(struct arena *arena, const char *const first[],
                                      const struct module_run *run)
{
    string_vec argv = {0};
    argv_add(arena, &argv, first);
    VEC_EACH(argument, &run->arguments)
        VEC_PUSH_IN(arena, &argv, *argument);
    return argv_finish(arena, &argv);
}

static struct error *run_in_guest(struct machine *machine, const struct module_run *run, int *status)
{
    const char *module = arena_printf(&machine->arena, "/run/%s", basename(run->module));
    const char *const *argv = runner_argv(
        &machine->arena,
        ARGV("pmtap-run", module, "--frames-fd", "1", "--relay-command", "--ignore-pid", "1"), run);
    const struct vm_job job = {
        .command = {.argv = argv, .on_output = run->on_frames, .context = run->context},
        .file = run->module,
        .file_in_guest = module,
        .real_time = !run->has_command,
    };
    return vm_run(machine->vm, &job, status);
}

static void relay_frames(const struct module_run *run, int frames, const struct stop_signals *signals,
                         pid_t runner)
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
    }
}

static struct error *run_here(struct machine *machine, const struct module_run *run,
                              const struct stop_signals *signals, int *status)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_errno(errno, "cannot create a pipe");
    AUTO_CLOSE int frames = ends[0];
    struct arena *arena = &machine->arena;
    const char *const *argv = runner_argv(arena,
                                          ARGV(machine->layout.runner, run->module, "--frames-fd",
                                               arena_printf(arena, "%d", ends[1]), "--ignore-pid",
                                               arena_printf(arena, "%d", getpid())),
                                          run);
    /* If pmtap is killed, SIGTERM lets pmtap-run unload the module. */
    pid_t runner = 0;
    struct error *error = process_start(
        &(struct process_spec){.argv = argv, .shared = {ends[1]}, .death_signal = SIGTERM}, &runner);
    close(ends[1]);
    if (error)
        return error;
    relay_frames(run, frames, signals, runner);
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
