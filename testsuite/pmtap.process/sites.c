// SPDX-License-Identifier: GPL-2.0-only
/* Three threads call a function that makes a tail call, from 64 places each. With an argument, they go on
 * until a file of that name exists. It prints how many rounds gave a wrong sum. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#define KEPT static __attribute__((noipa))
#define FOUR(code) code code code code

enum {
    THREADS = 3,
    ROUNDS = 2,
};

static _Thread_local int sum;
static atomic_int wrong;

KEPT void add(void)
{
    sum++;
}

KEPT void probed_forward(void)
{
    add();
}

/* Its own exit is a tail call too, to a function that is followed. */
KEPT void probed_twice(void)
{
    probed_forward();
    probed_forward();
}

static void *call_all(void *until)
{
    for (int round = 0; until ? access(until, F_OK) != 0 : round < ROUNDS; round++) {
        sum = 0;
        FOUR(FOUR(FOUR(probed_twice();)))
        wrong += sum != 2 * 64;
    }
    return NULL;
}

int main(int count, char **words)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, call_all, count > 1 ? words[1] : NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%d wrong\n", wrong);
    return 0;
}
