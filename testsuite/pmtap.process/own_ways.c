// SPDX-License-Identifier: GPL-2.0-only
/* Uses its return addresses by code of its own, in the way that its argument names. No name gives that away.
 */
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#define KEPT static __attribute__((noipa))
/* Keeps the call before it from becoming a jump. */
#define GOES_ON() __asm__ volatile("")

enum {
    ROUNDS = 4,
    STACK_SIZE = 1 << 16,
};

static char copy[STACK_SIZE], *copied_from, *copied_to;
static jmp_buf continuation;
static int rounds;

KEPT void capture(void)
{
    copied_from = (char *)__builtin_frame_address(0) - 256;
    if (!setjmp(continuation))
        memcpy(copy, copied_from, (size_t)(copied_to - copied_from));
}

KEPT int probed_capture(void)
{
    capture();
    return ++rounds;
}

KEPT void restore(void)
{
    memcpy(copied_from, copy, (size_t)(copied_to - copied_from));
    longjmp(continuation, 1);
}

/* One call returns once in each round. */
KEPT void copies_stack(void)
{
    if (probed_capture() < ROUNDS) {
        char *volatile below_the_copy = __builtin_alloca(STACK_SIZE);
        restore();
        *below_the_copy = 0;
    }
}

KEPT void start_copying(void)
{
    copied_to = __builtin_frame_address(0);
    copies_stack();
    GOES_ON();
}

extern const char __executable_start[], __etext[]; /* NOLINT: the linker's names */

KEPT void probed_lookup(void)
{
    const char *caller = __builtin_return_address(0);
    if (caller < __executable_start || caller >= __etext)
        abort();
    rounds++;
}

/* It leaves by a tail call, so its return site is probed. */
KEPT void probed_forward(void (*to)(void))
{
    to();
}

static ucontext_t coroutine, resumer;

KEPT void probed_yield(void)
{
    rounds++;
    swapcontext(&coroutine, &resumer);
    GOES_ON();
}

static void run_coroutine(void)
{
    for (;;)
        probed_yield();
}

static void *resume(void *unused)
{
    swapcontext(&resumer, &coroutine);
    return unused;
}

/* The coroutine's stack is in this frame, and every second round is in another thread. */
KEPT void moves_coroutine(void)
{
    char stack[STACK_SIZE];
    pthread_t thread;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof(stack)};
    makecontext(&coroutine, run_coroutine, 0);
    for (int i = 0; i < ROUNDS / 2; i++) {
        resume(NULL);
        pthread_create(&thread, NULL, resume, NULL);
        pthread_join(thread, NULL);
    }
    coroutine.uc_stack.ss_sp = NULL;
}

int main(int count, char **words)
{
    const char *way = count > 1 ? words[1] : "";
    if (strcmp(way, "copies") == 0)
        start_copying();
    else if (strcmp(way, "moves") == 0)
        moves_coroutine();
    else
        for (int i = 0; i < ROUNDS; i++)
            probed_forward(probed_lookup);
    printf("%d rounds\n", rounds);
    return 0;
}
