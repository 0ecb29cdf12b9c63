// SPDX-License-Identifier: GPL-2.0-only
#include "base/supervisor.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Where the kernel does not list them, they are only waited for. */
static void kill_children(void)
{
    FILE *list = fopen("/proc/thread-self/children", "re");
    if (!list)
        return;
    char *word = NULL;
    for (size_t size = 0; getdelim(&word, &size, ' ', list) > 0;) {
        const pid_t child = (pid_t)strtol(word, NULL, 10);
        /* A /proc of another namespace gives ids that mean other processes here. */
        if (child > 0 && waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0)
            kill(child, SIGKILL);
    }
    free(word);
    fclose(list);
}

/* Each death hands the supervisor that process's children. */
static _Noreturn void end_descendants(pid_t child)
{
    kill(child, SIGKILL);
    while (wait(NULL) > 0)
        kill_children();
    _exit(1);
}

static _Noreturn void end_with(int status)
{
    if (WIFSIGNALED(status)) {
        sigset_t cause;
        sigemptyset(&cause);
        sigaddset(&cause, WTERMSIG(status));
        /* The core worth having is the child's. */
        prctl(PR_SET_DUMPABLE, 0);
        signal(WTERMSIG(status), SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &cause, NULL);
        raise(WTERMSIG(status));
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 1);
}

pid_t supervisor_fork(pid_t parent, int unwanted)
{
    /* Ctrl-C reaches the child by itself, and must not end the supervisor first. */
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    prctl(PR_SET_PDEATHSIG, SIGCHLD);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    /* Out of reach of "killall pmtap". */
    prctl(PR_SET_NAME, "job-supervisor");

    const pid_t supervisor = getpid(), child = fork();
    if (child <= 0)
        return child < 0 ? -1 : supervisor;
    close(unwanted);
    for (int heard = 0; getppid() == parent && heard != SUPERVISOR_CANCEL; heard = sigwaitinfo(&all, NULL)) {
        int status;
        if (waitpid(child, &status, WNOHANG) == child)
            end_with(status);
    }
    end_descendants(child);
}
