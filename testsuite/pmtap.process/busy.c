// SPDX-License-Identifier: GPL-2.0-only
/* Spends its time at the ends of known chains of calls, for building without frame pointers. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEPT static __attribute__((noipa))

static volatile unsigned long sum;

KEPT void spin(void)
{
    for (unsigned i = 0; i < 300000; sum += i++) /* the loop */
        continue;
}

KEPT int compare(const void *a, const void *b)
{
    spin();
    return *(const int *)a - *(const int *)b;
}

KEPT void sort(void)
{
    int pair[] = {2, 1};
    qsort(pair, 2, sizeof(*pair), compare);
}

KEPT void ask(void)
{
    for (int i = 0; i < 3000; i++)
        sum += (unsigned)getppid();
}

/* Its frame is larger than what a sample copies. */
KEPT void hide(void)
{
    volatile char large[40000];
    large[0] = 1;
    spin();
    sum += (unsigned)large[0];
}

KEPT void *in_thread(void *unused)
{
    spin();
    return unused;
}

KEPT void in_child(void)
{
    spin();
    _exit(0);
}

int main(void)
{
    pthread_t thread;
    sort();
    ask();
    hide();
    pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);
    if (!fork())
        in_child();
    return wait(NULL) < 0;
}
