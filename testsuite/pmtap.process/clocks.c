// SPDX-License-Identifier: GPL-2.0-only
/* Spends its time in the vDSO and in a signal's handler, for building without frame pointers. */
#include <dlfcn.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>

#define KEPT static __attribute__((noipa))
/* Keeps the call before it from becoming a jump. */
#define GOES_ON() __asm__ volatile("")

enum {
    ROUNDS = 20000
};

static volatile sig_atomic_t is_handled;

/* The C library calls the vDSO for the first, and the program calls it directly for the second. */
KEPT void read_clocks(void)
{
    struct timespec fine;
    struct timeval coarse;
    for (int i = 0; i < ROUNDS; i++) {
        clock_gettime(CLOCK_MONOTONIC, &fine);
        gettimeofday(&coarse, NULL); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
    }
}

/* Since Linux 6.11 or 6.12. On arm64 it is the only function there that has a frame. */
static long (*vdso_getrandom)(void *bytes, size_t size, unsigned flags, void *state, size_t state_size);

/* The vDSO passes this clock on to the kernel, and a request for random bytes that has no state. */
KEPT void ask_kernel(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    if (vdso_getrandom)
        vdso_getrandom(&used, 7, 0, NULL, 0);
    else
        clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
}

KEPT void handle(int signal)
{
    read_clocks();
    ask_kernel();
    is_handled = signal;
}

/* It makes no call, so on arm64 its return address is in a register when the signal comes. */
KEPT void await(void)
{
    while (!is_handled)
        continue;
}

int main(void)
{
    void *vdso = dlopen("linux-vdso.so.1", RTLD_NOW | RTLD_NOLOAD);
    vdso_getrandom = dlsym(vdso, "__vdso_getrandom") ?: dlsym(vdso, "__kernel_getrandom");
    read_clocks();
    ask_kernel();
    signal(SIGVTALRM, handle);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 20000}, NULL);
    await();
    GOES_ON();
    return 0;
}
