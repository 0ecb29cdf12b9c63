// SPDX-License-Identifier: GPL-2.0-only
/*
 * Threads that make system calls.
 *
 *     threads COUNT CALLS     each asks for its process group so often, and then all sleep at once
 */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    STACK_SIZE = 1 << 17
};

static long calls;
static pthread_barrier_t started;

static void *work(void *unused)
{
    for (long i = 0; i < calls; i++)
        getpgid(0);
    pthread_barrier_wait(&started);
    sleep(5);
    return unused;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const unsigned count = (unsigned)strtoul(argv[1], NULL, 10);
    pthread_attr_t small;
    pthread_t thread;
    calls = strtol(argv[2], NULL, 10);
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, STACK_SIZE);
    pthread_barrier_init(&started, NULL, count);
    for (unsigned i = 0; i < count; i++)
        if (pthread_create(&thread, &small, work, NULL) != 0)
            return 1;
    pthread_exit(NULL);
}
