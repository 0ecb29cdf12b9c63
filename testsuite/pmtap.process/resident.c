// SPDX-License-Identifier: GPL-2.0-only
/* Processes that are there before a script starts. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEPT static __attribute__((noipa))

enum {
    CROWD = 200
};

static pthread_barrier_t all_there;

/* The kernel never restarts this call, so any attempt to wake the task shows. */
KEPT void doze(void)
{
    struct epoll_event event;
    epoll_wait(epoll_create1(0), &event, 1, -1);
    dprintf(STDOUT_FILENO, "woken\n");
}

KEPT void *in_thread(void *name)
{
    prctl(PR_SET_NAME, name);
    dprintf(STDOUT_FILENO, "%s %d %d %d\n", (const char *)name, getpid(), gettid(), getppid());
    pthread_barrier_wait(&all_there);
    doze();
    return name;
}

/* A process of three threads and its child, as a user with four different ids. Each prints who it is. */
KEPT int family(void)
{
    pthread_t thread;
    if (setregid(13, 14) || setreuid(11, 12))
        return 1;
    pthread_barrier_init(&all_there, NULL, 1);
    if (!fork())
        return !in_thread("child");
    pthread_barrier_init(&all_there, NULL, 3);
    pthread_create(&thread, NULL, in_thread, "second");
    pthread_create(&thread, NULL, in_thread, "third");
    return !in_thread("first");
}

static void *end_at_once(void *unused)
{
    return unused;
}

/* Goes through a thread, a child and an exec, for ever. */
static int churn(char **arguments)
{
    pthread_t thread;
    pthread_create(&thread, NULL, end_at_once, NULL);
    if (!fork())
        _exit(0);
    wait(NULL);
    pthread_join(thread, NULL);
    return execv(arguments[0], arguments);
}

static sigset_t block_go_signal(void)
{
    sigset_t go;
    sigemptyset(&go);
    sigaddset(&go, SIGUSR1);
    sigprocmask(SIG_BLOCK, &go, NULL);
    return go;
}

/* Its children end, or run another program and then end, when the group gets SIGUSR1. */
static int crowd(void)
{
    const sigset_t go = block_go_signal();
    int received;
    setpgid(0, 0);
    for (int i = 0; i < CROWD; i++)
        if (!fork())
            return sigwait(&go, &received) || (i % 2 && execl("./resident", "resident", "none", NULL));
    dprintf(STDOUT_FILENO, "ready\n");
    while (wait(NULL) > 0)
        continue;
    return 0;
}

static void *be_traced(void *unused)
{
    ptrace(PTRACE_TRACEME, 0, NULL, NULL);
    return NULL;
}

/* Its child stays half way through an exec, which waits for a traced thread to be reaped, until SIGUSR1. */
static int midway(void)
{
    const sigset_t go = block_go_signal();
    int received;
    if (!fork()) {
        pthread_t thread;
        pthread_create(&thread, NULL, be_traced, NULL);
        pthread_join(thread, NULL);
        dprintf(STDOUT_FILENO, "ready\n");
        return execl("./resident", "resident", "none", NULL);
    }
    sigwait(&go, &received);
    while (waitpid(-1, NULL, __WALL) > 0)
        continue;
    return 0;
}

int main(int count, char **arguments)
{
    const char *kind = arguments[count - 1];
    const int status = !strcmp(kind, "family")   ? family()
                       : !strcmp(kind, "churn")  ? churn(arguments)
                       : !strcmp(kind, "crowd")  ? crowd()
                       : !strcmp(kind, "midway") ? midway()
                                                 : 0;
    __asm__ volatile(""); /* keeps those calls from becoming jumps */
    return status;
}
