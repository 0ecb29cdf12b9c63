// SPDX-License-Identifier: GPL-2.0-only
#include "loader/system_commands.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_RUNNING = 256, /* a probe on exec that runs a command would otherwise multiply without end */
    GRACE_MS = 2000,
    PAUSE_MS = 5,
};

struct error *jobs_start(struct jobs *jobs, const struct outlet *outlet, const sigset_t *mask)
{
    jobs->mask = *mask;
    return relay_open(&jobs->relay, outlet);
}

/* Returns an errno. */
static int spawn_shell(const struct jobs *jobs, const char *command, pid_t *pid)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, jobs->relay.inputs[0], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, jobs->relay.inputs[1], STDERR_FILENO);

    sigset_t ignored;
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &jobs->mask);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    char *const words[] = {(char *)"sh", (char *)"-c", (char *)command, NULL};
    int failure = posix_spawn(pid, "/bin/sh", &files, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

void jobs_add(struct jobs *jobs, struct outlet *outlet, const char *command)
{
    pid_t pid;
    jobs_reap(jobs);
    /* What the handler printed before comes first. */
    outlet_flush(outlet);
    int failure = jobs->running.count < MOST_RUNNING ? spawn_shell(jobs, command, &pid) : EAGAIN;
    if (failure)
        outlet_message(outlet, "WARNING: system() could not start a command: %s", strerror(failure));
    else
        VEC_PUSH(&jobs->running, pid);
}

void jobs_reap(struct jobs *jobs)
{
    for (size_t i = jobs->running.count; i--;)
        if (waitpid(jobs->running.items[i], NULL, WNOHANG) != 0)
            jobs->running.items[i] = jobs->running.items[--jobs->running.count];
}

void jobs_finish(struct jobs *jobs, struct outlet *outlet)
{
    for (int waited = 0; jobs->running.count && waited < GRACE_MS; waited += PAUSE_MS) {
        usleep(PAUSE_MS * 1000);
        relay_pass_on(&jobs->relay, outlet);
        jobs_reap(jobs);
    }
    relay_pass_on(&jobs->relay, outlet);
    VEC_FREE(&jobs->running);
}
