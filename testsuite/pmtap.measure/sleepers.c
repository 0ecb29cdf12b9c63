// SPDX-License-Identifier: GPL-2.0-only
/* sleepers COUNT: so many threads sleep in the fixture's known_wait at once, and are then released. */
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_int started;
static int known;

/* A plain write would hold the lock on the shared position. */
static void request(const char *line)
{
    if (pwrite(known, line, strlen(line), 0) < 0)
        exit(1);
}

static void *wait_in_kernel(void *unused)
{
    started++;
    request("call wait 1 1");
    return unused;
}

int main(int argc, char **argv)
{
    static pthread_t threads[4096];
    const long count = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    pthread_attr_t small;
    if (count < 1 || count > (long)(sizeof(threads) / sizeof(*threads)))
        return 2;
    known = open("/proc/known", O_WRONLY);
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 128 << 10);
    for (int i = 0; i < count; i++)
        if (pthread_create(&threads[i], &small, wait_in_kernel, NULL))
            return 1;
    while (started < count)
        usleep(1000);
    usleep(100000);
    request("release");
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
