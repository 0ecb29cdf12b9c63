// SPDX-License-Identifier: GPL-2.0-only
#include "loader/command.h"

#include "base/process.h"
#include "loader/sudo_user.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    GRACE_MS = 1000,
    PAUSE_MS = 5,
};

struct invocation {
    const char *path;
    string_vec words; /* ended by NULL */
};

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@% \t"

/* NULL for an assignment, a shell's builtin, or a mistake, which the shell will explain. */
static const char *program_named(struct arena *arena, const char *word)
{
    if (strchr(word, '='))
        return NULL;
    return !strchr(word, '/') ? program_find(arena, word) : access(word, X_OK) == 0 ? word : NULL;
}

/*
 * A shell would add its own calls to the command's, so there is none where it would only split the line and
 * run a program. Our own literals are copied, since a probe on exec can read only what is resident.
 */
static struct invocation invocation_of(struct arena *arena, const struct options *options)
{
    struct invocation call = {0};
    const char *line = options->command;
    VEC_EACH(word, &options->trailing)
        VEC_PUSH_IN(arena, &call.words, *word);
    if (call.words.count) {
        call.path = call.words.items[0];
    } else if (!line[strspn(line, PLAIN_CHARACTERS)]) {
        char *rest = arena_strdup(arena, line);
        for (char *word; (word = strsep(&rest, " \t"));)
            if (*word)
                VEC_PUSH_IN(arena, &call.words, word);
        if (call.words.count)
            call.path = program_named(arena, call.words.items[0]);
    }
    if (!call.path) {
        call = (struct invocation){.path = arena_strdup(arena, "/bin/sh")};
        for (const char *const *word = ARGV("sh", "-c", line); *word; word++)
            VEC_PUSH_IN(arena, &call.words, arena_strdup(arena, *word));
    }
    VEC_PUSH_IN(arena, &call.words, NULL);
    return call;
}

/* It polls, since a read would be a call that probes on vfs_read could see. If pmtap-run dies, no byte comes.
 */
static _Noreturn void become_command(const struct run_settings *settings, const int outputs[2],
                                     const sigset_t *mask, int gate)
{
    struct arena arena = {0};
    const struct invocation call = invocation_of(&arena, &settings->options);
    dup2(outputs[0], STDOUT_FILENO);
    dup2(outputs[1], STDERR_FILENO);
    struct sudo_user user;
    if (settings->options.as_caller && sudo_user_find(&user) && error_report(sudo_user_become(&user)))
        _exit(126);
    signal(SIGPIPE, SIG_DFL);
    sigprocmask(SIG_SETMASK, mask, NULL);
    struct pollfd wait = {.fd = gate, .events = POLLIN};
    while (poll(&wait, 1, -1) < 0)
        continue;
    if (!(wait.revents & POLLIN))
        _exit(1);

    execvp(call.path, (char *const *)call.words.items);
    notice("error: cannot run %s: %s", call.path, strerror(errno));
    _exit(127);
}

struct error *command_fork(struct command *command, const struct output *output, const sigset_t *mask)
{
    const struct run_settings *settings = output->settings;
    *command = (struct command){.relay = RELAY_UNOPENED};
    if (!settings->options.trailing.count && !settings->options.command)
        return NULL;

    struct sudo_user user;
    const bool is_under_sudo = sudo_user_find(&user);
    if (settings->options.as_caller && !is_under_sudo)
        return error_new("--as-caller needs sudo, which names the user who called it");
    if (is_under_sudo && !settings->options.as_caller)
        notice("notice: the command runs as root; --as-caller runs it as %s", user.name);

    TRY(relay_open(&command->relay, output));
    int ends[2];
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0)
        return error_errno(errno, "cannot start the command");
    close(ends[pid == 0]);
    if (pid == 0)
        become_command(settings, command->relay.inputs, mask, ends[0]);
    command->pid = pid;
    command->gate = ends[1];
    relay_close_inputs(&command->relay);
    return NULL;
}

void command_release(struct command *command)
{
    command->released = command->pid && write(command->gate, "", 1) == 1;
}

bool command_reap(struct command *command)
{
    if (!command->pid || waitpid(command->pid, &command->status, WNOHANG) <= 0)
        return false;
    command->pid = 0;
    return true;
}

void command_end(struct command *command)
{
    if (!command->pid || command_reap(command))
        return;
    kill(command->pid, command->released ? SIGTERM : SIGKILL);
    for (int waited = 0; command->pid && !command_reap(command); waited += PAUSE_MS) {
        if (waited == GRACE_MS)
            kill(command->pid, SIGKILL);
        /* It is stuck in the kernel, and init will see to it. */
        if (waited == 2 * GRACE_MS)
            command->pid = 0;
        usleep(PAUSE_MS * 1000);
    }
    command->status = 0;
}

struct error *command_failure(const struct command *command)
{
    if (WIFSIGNALED(command->status))
        return error_new("the command was killed by signal %d (%s)", WTERMSIG(command->status),
                         strsignal(WTERMSIG(command->status)));
    return command->status ? error_new("the command exited with status %d", WEXITSTATUS(command->status))
                           : NULL;
}
