// SPDX-License-Identifier: GPL-2.0-only
/* Switches stacks with Boost.Context, in the way that its argument names, and prints the steps that were
 * taken. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEPT static __attribute__((noipa))
/* Keeps the call before it from becoming a jump. */
#define GOES_ON() __asm__ volatile("")

enum {
    STACK_SIZE = 1 << 17,
    COROUTINES = 3,
    ROUNDS = 5
};

struct transfer {
    void *context, *data;
};

void *make_fcontext(void *top, size_t size, void (*function)(struct transfer));
struct transfer jump_fcontext(void *to, void *data);

static void *coroutines[COROUTINES];
static int steps;

KEPT void probed_step(void)
{
    steps++;
}

KEPT void *probed_yield(void *caller)
{
    caller = jump_fcontext(caller, NULL).context;
    probed_step();
    GOES_ON();
    return caller;
}

static void run(struct transfer from)
{
    for (void *caller = from.context;;)
        caller = probed_yield(caller);
}

KEPT void probed_resume(int which)
{
    coroutines[which] = jump_fcontext(coroutines[which], NULL).context;
}

KEPT void *probed_round(void *unused)
{
    for (int i = 0; i < COROUTINES; i++)
        probed_resume(i);
    GOES_ON();
    return unused;
}

static void *rounds(void *unused)
{
    for (int i = 0; i < ROUNDS; i++)
        probed_round(unused);
    return unused;
}

static void in_thread(void *(*function)(void *))
{
    pthread_t thread;
    pthread_create(&thread, NULL, function, NULL);
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    const char *way = argc > 1 ? argv[1] : "";
    char in_frame[COROUTINES][STACK_SIZE];
    /* These are mapped before a thread's stack is, and so lie above it. */
    for (int i = 0; i < COROUTINES; i++) {
        char *stack = strcmp(way, "frame") == 0 ? in_frame[i] : malloc(STACK_SIZE);
        coroutines[i] = make_fcontext(stack + STACK_SIZE, STACK_SIZE, run);
    }
    if (strcmp(way, "thread") == 0)
        in_thread(rounds);
    else if (strcmp(way, "moving") == 0)
        for (int i = 0; i < ROUNDS; i++)
            in_thread(probed_round);
    else
        rounds(NULL);
    printf("%d steps\n", steps);
    return 0;
}
