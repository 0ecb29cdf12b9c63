// SPDX-License-Identifier: GPL-2.0-only
/*
 * The benchmark's workload, for a guest that counts instructions.
 *
 *     time-calls getppid | open | own | switch | interrupt
 *                                                prints the median instructions of one of them
 *     time-calls repeat COUNT                    calls getppid so many times
 *     time-calls pace RATE                       calls getppid RATE times, evenly over one second
 */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    RUNS = 2001,
    SECOND_NS = 1000000000,
};

static int checked(long result, const char *action)
{
    if (result >= 0)
        return (int)result;
    perror(action);
    exit(1);
}

/* What reading them costs is the same with and without a probe, so it drops out of the difference. */
static uint64_t instructions(void)
{
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    static int counter;
    const struct perf_event_attr attr = {.size = sizeof(attr), .config = PERF_COUNT_HW_INSTRUCTIONS};
    uint64_t count = 0;
    if (!counter)
        counter = checked(syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0), "perf_event_open");
    checked(read(counter, &count, sizeof(count)), "read");
    return count;
#endif
}

static void call_getppid(void)
{
    syscall(SYS_getppid);
}

static __attribute__((noinline)) void own_function(void)
{
    static volatile unsigned calls;
    calls++;
}

static void open_and_close(void)
{
    close(checked(open("/bin/busybox", O_RDONLY), "/bin/busybox"));
}

/* Two switches: to the partner and back. */
static void yield(void)
{
    sched_yield();
}

static void raise_interrupt(void)
{
    static int request;
    if (!request)
        request = checked(open("/proc/floor", O_WRONLY), "/proc/floor");
    checked(write(request, "interrupt", strlen("interrupt")), "write");
}

static int compare_counts(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static uint64_t median(void (*work)(void))
{
    static uint64_t counts[RUNS];
    for (size_t i = 0; i < RUNS; i++) {
        uint64_t start = instructions();
        work();
        counts[i] = instructions() - start;
    }
    qsort(counts, RUNS, sizeof(*counts), compare_counts);
    return counts[RUNS / 2];
}

/* The real-time class takes the same way through the scheduler every time. */
static uint64_t median_switch(void)
{
    checked(sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){.sched_priority = 1}), "SCHED_FIFO");
    pid_t partner = checked(fork(), "fork");
    if (!partner)
        for (;;)
            yield();
    uint64_t both = median(yield);
    kill(partner, SIGKILL);
    return both / 2;
}

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND_NS + now.tv_nsec;
}

/* It never sleeps, so the reader of the output has to compete with it for the one CPU. */
static uint64_t pace(int64_t rate)
{
    const int64_t start = now_ns();
    for (int64_t call = 0; call < rate; call++) {
        while (now_ns() - start < call * SECOND_NS / rate)
            continue;
        call_getppid();
    }
    return (uint64_t)(rate * SECOND_NS / (now_ns() - start));
}

static uint64_t repeat(int64_t count)
{
    for (int64_t call = 0; call < count; call++)
        call_getppid();
    return (uint64_t)count;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    uint64_t figure;
    if (strcmp(mode, "getppid") == 0)
        figure = median(call_getppid);
    else if (strcmp(mode, "open") == 0)
        figure = median(open_and_close);
    else if (strcmp(mode, "own") == 0)
        figure = median(own_function);
    else if (strcmp(mode, "interrupt") == 0)
        figure = median(raise_interrupt);
    else if (strcmp(mode, "switch") == 0)
        figure = median_switch();
    else if (strcmp(mode, "pace") == 0 && argc == 3)
        figure = pace(strtol(argv[2], NULL, 10));
    else if (strcmp(mode, "repeat") == 0 && argc == 3)
        figure = repeat(strtol(argv[2], NULL, 10));
    else
        return fputs(
                   "usage: time-calls getppid | open | own | switch | interrupt | repeat COUNT | pace RATE\n",
                   stderr),
               2;
    printf("%llu\n", (unsigned long long)figure);
    return 0;
}
