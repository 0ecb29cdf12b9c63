// SPDX-License-Identifier: GPL-2.0-only
/* Does to its stacks what return probes make dangerous, and prints what came of each. */
#include <execinfo.h>
#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#define KEPT static __attribute__((noipa))
/* Keeps the call before it from becoming a jump. */
#define GOES_ON() __asm__ volatile("")

enum {
    ALTERNATE_SIZE = 1 << 16,
    AUTODISARM = INT_MIN, /* SS_AUTODISARM, which only the kernel's headers have */
};

static sigjmp_buf way_out;
static volatile int handled, cleaned;

KEPT void probed_count(int signal)
{
    handled++;
    if (signal == SIGUSR2)
        siglongjmp(way_out, 1);
}

KEPT void probed_handler(int signal)
{
    probed_count(signal);
    GOES_ON();
}

KEPT void probed_raise(int signal)
{
    raise(signal);
    GOES_ON();
}

/* It makes no call, so on arm64 its return address is in a register when the signal comes. */
KEPT void probed_spin(void)
{
    __asm__ volatile("nop"); /* keeps the loop from coming back to the probe */
    while (handled < 3)
        continue;
}

KEPT void *probed_signals(void *alternate)
{
    sigset_t timer;
    sigaltstack(alternate, NULL);
    handled = 0;
    probed_raise(SIGUSR1);
    if (!sigsetjmp(way_out, 1))
        probed_raise(SIGUSR2);
    sigaltstack(alternate, NULL); /* a longjmp leaves it disarmed */
    sigemptyset(&timer);
    sigaddset(&timer, SIGVTALRM);
    pthread_sigmask(SIG_UNBLOCK, &timer, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 50000}, NULL);
    probed_spin();
    printf("handled %d\n", handled);
    return alternate;
}

static void clean(void *unused)
{
    cleaned += !unused;
}

KEPT void probed_cancel(void)
{
    pthread_cancel(pthread_self());
    pause();
    GOES_ON();
}

KEPT void *probed_cancelled(void *unused)
{
    pthread_cleanup_push(clean, unused);
    probed_cancel();
    pthread_cleanup_pop(0);
    return unused;
}

KEPT int probed_depth(int calls) /* NOLINT(misc-no-recursion) */
{
    void *addresses[32];
    const int depth = calls ? probed_depth(calls - 1) : backtrace(addresses, 32);
    GOES_ON();
    return depth;
}

static void in_thread(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    pthread_create(&thread, NULL, function, argument);
    pthread_join(thread, NULL);
}

int main(void)
{
    static char below[ALTERNATE_SIZE];
    char above[ALTERNATE_SIZE];
    const struct sigaction action = {.sa_handler = probed_handler, .sa_flags = SA_ONSTACK};
    sigset_t timer;
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGUSR2, &action, NULL);
    sigaction(SIGVTALRM, &action, NULL);
    sigemptyset(&timer);
    sigaddset(&timer, SIGVTALRM);
    pthread_sigmask(SIG_BLOCK, &timer, NULL);
    in_thread(probed_signals, &(stack_t){.ss_sp = below, .ss_size = ALTERNATE_SIZE});
    in_thread(probed_signals, &(stack_t){.ss_sp = above, .ss_size = ALTERNATE_SIZE});
    in_thread(probed_signals, &(stack_t){.ss_sp = above, .ss_flags = AUTODISARM, .ss_size = ALTERNATE_SIZE});
    in_thread(probed_cancelled, NULL);
    printf("cleaned %d, %d deeper\n", cleaned, probed_depth(3) - probed_depth(0));
    return 0;
}
