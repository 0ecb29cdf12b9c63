// SPDX-License-Identifier: GPL-2.0-only
/*
 * Ordinary work for the kernel's file, memory, network and scheduler paths, which makes the same calls
 * however slowly it runs: its tasks have one real-time priority, so each runs until it waits.
 *
 *     workload WARM_UP_ROUNDS ROUNDS [--between-ticks]
 */
#include "marks.h"

#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>

#define MUST(call) must(call, #call)

enum {
    PAGE = 4096,
    PAGES = 4,
    MESSAGE = 256,
    EXCHANGES = 4,
    EARLY_TASKS = 100,
};

static char buffer[PAGE];
static const char *program;
static bool is_warm, avoids_ticks;

static int must(long result, const char *what)
{
    if (result < 0)
        err(1, "%s", what);
    return (int)result;
}

static char *map(int flags, int file)
{
    char *pages = mmap(NULL, (size_t)PAGES * PAGE, PROT_READ | PROT_WRITE, flags, file, 0);
    if (pages == MAP_FAILED)
        err(1, "mmap");
    return pages;
}

static void use_files(void)
{
    struct stat status;
    int file = MUST(open("/tmp/workload", O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    for (int i = 0; i < PAGES; i++)
        MUST(write(file, buffer, PAGE));
    MUST(lseek(file, 0, SEEK_SET));
    for (int i = 0; i < PAGES; i++)
        MUST(read(file, buffer, PAGE));
    MUST(stat("/tmp/workload", &status));
    MUST(fchmod(file, 0644));
    close(MUST(dup(file)));

    volatile char *pages = map(MAP_SHARED, file);
    for (size_t i = 0; i < PAGES; i++)
        pages[i * PAGE]++;
    munmap((char *)pages, (size_t)PAGES * PAGE);

    /* The kernel takes this fault itself, in the middle of its copy. */
    char *untouched = map(MAP_PRIVATE | MAP_ANONYMOUS, -1);
    MUST(pread(file, untouched, MESSAGE, 0));
    munmap(untouched, (size_t)PAGES * PAGE);
    close(file);
    MUST(unlink("/tmp/workload"));
}

static void use_memory(void)
{
    char *pages = map(MAP_PRIVATE | MAP_ANONYMOUS, -1);
    for (size_t i = 0; i < PAGES; i++)
        pages[i * PAGE] = 1;
    MUST(mprotect(pages, PAGE, PROT_READ));
    MUST(madvise(pages + PAGE, PAGE, MADV_DONTNEED));
    munmap(pages, (size_t)PAGES * PAGE);
}

static void on_signal(int number)
{
    (void)number;
}

static void use_signals(void)
{
    MUST(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL));
    MUST(kill(getpid(), SIGUSR1));
}

struct pipes {
    int there[2], back[2];
};

static void *answer(void *argument)
{
    const struct pipes *pipes = argument;
    if (is_warm)
        select_task();
    for (int i = 0; i < EXCHANGES; i++) {
        MUST(read(pipes->there[0], buffer, MESSAGE));
        MUST(write(pipes->back[1], buffer, MESSAGE));
    }
    return NULL;
}

static void use_threads(void)
{
    struct pipes pipes;
    pthread_t thread;
    MUST(pipe(pipes.there));
    MUST(pipe(pipes.back));
    if (pthread_create(&thread, NULL, answer, &pipes) != 0)
        errx(1, "cannot start a thread");
    sched_yield();
    for (int i = 0; i < EXCHANGES; i++) {
        MUST(write(pipes.there[1], buffer, MESSAGE));
        if (i == EXCHANGES - 1)
            pthread_join(thread, NULL);
        MUST(read(pipes.back[0], buffer, MESSAGE));
    }
    for (int i = 0; i < 2; i++) {
        close(pipes.there[i]);
        close(pipes.back[i]);
    }
}

static void use_processes(void)
{
    int status;
    if (MUST(fork()) == 0) {
        if (is_warm)
            select_task();
        MUST(execl(program, program, NULL));
    }
    if (MUST(wait(&status)) && status != 0)
        errx(1, "a child failed");
}

static void use_network(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = MUST(socket(AF_INET, SOCK_STREAM, 0)), client = MUST(socket(AF_INET, SOCK_STREAM, 0));
    MUST(bind(listener, (struct sockaddr *)&address, sizeof(address)));
    MUST(getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof(address)}));
    MUST(listen(listener, 1));
    MUST(setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)));
    MUST(connect(client, (struct sockaddr *)&address, sizeof(address)));
    int server = MUST(accept(listener, NULL, NULL));
    for (int i = 0; i < EXCHANGES; i++) {
        MUST(send(client, buffer, MESSAGE, 0));
        MUST(poll(&(struct pollfd){.fd = server, .events = POLLIN}, 1, -1));
        MUST(recv(server, buffer, MESSAGE, 0));
        MUST(send(server, buffer, MESSAGE, 0));
        MUST(recv(client, buffer, MESSAGE, 0));
    }
    close(client);
    close(server);
    close(listener);
}

static void set_priority(pid_t task, int priority)
{
    MUST(sched_setscheduler(task, SCHED_FIFO, &(struct sched_param){.sched_priority = priority}));
}

/* While that thread waits for the CPU, Linux 6.1 leaves every softirq to it. */
static pid_t find_softirq_thread(void)
{
    for (pid_t task = 1; task < EARLY_TASKS; task++) {
        char path[32], name[32] = "";
        snprintf(path, sizeof(path), "/proc/%d/comm", task);
        int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file < 0)
            continue;
        MUST(read(file, name, sizeof(name) - 1));
        close(file);
        if (strcmp(name, "ksoftirqd/0\n") == 0)
            return task;
    }
    errx(1, "there is no ksoftirqd");
}

/* A tick inside a softirq can wake that thread, which would then take the next packets. This asks the kernel
 * nothing. */
static void await_tick(void)
{
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &start);
    do
        clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    while (now.tv_nsec == start.tv_nsec);
}

static void run_rounds(const char *count)
{
    for (long left = strtol(count, NULL, 10); left > 0; left--) {
        use_files();
        use_memory();
        use_signals();
        use_threads();
        use_processes();
        if (avoids_ticks)
            await_tick();
        use_network();
    }
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return argc != 1; /* without arguments, it is the child of use_processes() */
    program = argv[0];
    avoids_ticks = argc > 3 && strcmp(argv[3], "--between-ticks") == 0;
    signal(SIGQUIT, SIG_DFL); /* the shell leaves it ignored in some commands, which changes exec's work */
    set_priority(find_softirq_thread(), 2);
    set_priority(0, 1);
    run_rounds(argv[1]);
    is_warm = true;
    start_recording();
    select_task();
    run_rounds(argv[2]);
    deselect_task();
    stop_recording();
    return 0;
}
