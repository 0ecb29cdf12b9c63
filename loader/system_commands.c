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

struct error *system_commands_start(struct system_commands *commands, const struct output *output,
                                    const sigset_t *mask)
{
    commands->mask = *mask;
    return relay_open(&commands->relay, output);
}

/* Returns an errno. */
static int spawn_shell(const struct system_commands *commands, const char *command, pid_t *pid)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, commands->relay.inputs[0], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, commands->relay.inputs[1], STDERR_FILENO);

    sigset_t ignored;
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &commands->mask);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    char *const words[] = {(char *)"sh", (char *)"-c", (char *)command, NULL};
    int failure = posix_spawn(pid, "/bin/sh", &files, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

void system_commands_add(struct system_commands *commands, struct output *output, const char *command)
{
    pid_t pid;
    system_commands_reap(commands);
    /* What the handler printed before comes first. */
    output_flush(output);
    int failure = commands->running.count < MOST_RUNNING ? spawn_shell(commands, command, &pid) : EAGAIN;
    if (failure)
        output_message(output, "WARNING: system() could not start a command: %s", strerror(failure));
    else
        VEC_PUSH(&commands->running, pid);
}

void system_commands_reap(struct system_commands *commands)
{
    for (size_t i = commands->running.count; i--;)
        if (waitpid(commands->running.items[i], NULL, WNOHANG) != 0)
            commands->running.items[i] = commands->running.items[--commands->running.count];
}

void system_commands_finish(struct system_commands *commands, struct output *output)
{
    for (int waited = 0; commands->running.count && waited < GRACE_MS; waited += PAUSE_MS) {
        usleep(PAUSE_MS * 1000);
        relay_pass_on(&commands->relay, output);
        system_commands_reap(commands);
    }
    relay_pass_on(&commands->relay, output);
    VEC_FREE(&commands->running);
}
