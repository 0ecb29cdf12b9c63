// SPDX-License-Identifier: GPL-2.0-only
/* variables PART: the work of a script about that part, with a number of its own for each variable. */
#include "workload.h"

#include <fcntl.h>
#include <linux/blkpg.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PAGE 4096L

static char *const buffer = (char *)0x50000000;

static void rename_to(const char *name)
{
    MUST(prctl(PR_SET_NAME, name));
}

static void put(const char *path, const char *text)
{
    MUST(write(MUST(open(path, O_WRONLY)), text, strlen(text)));
}

static void map(void *address, size_t size, int flags, int fd)
{
    if (mmap(address, size, PROT_READ | PROT_WRITE, flags | MAP_FIXED, fd, 0) != address)
        err(1, "mmap");
}

/* Host 2 sends 5 bytes to a buffer of 9 at host 3, and then forgets it. */
static void talk(const char *name, int family, int type, int protocol)
{
    rename_to(name);
    const union address server_address = address_of(family, 3, 4813),
                        client_address = address_of(family, 2, 4812);
    const int client = bound_socket(family, type, protocol, 2, 4812, 2);
    int server = bound_socket(family, type, protocol, 3, 4813, 3);
    listen(server, 1);
    MUST(connect(client, &server_address.any, sizeof(server_address)));
    if (type == SOCK_STREAM) {
        server = MUST(accept(server, NULL, NULL));
        setsockopt(client, IPPROTO_TCP, TCP_KEEPCNT, &(int){0}, sizeof(int));
    } else {
        MUST(connect(server, &client_address.any, sizeof(client_address)));
    }
    MUST(write(client, buffer, 5));
    MUST(read(server, buffer, 9));
    MUST(connect(client, &(struct sockaddr){.sa_family = AF_UNSPEC}, sizeof(struct sockaddr)));
    close(server);
}

static void sockets(void)
{
    int ends[2];
    talk("tcp4", AF_INET, SOCK_STREAM, IPPROTO_TCP);
    talk("tcp6", AF_INET6, SOCK_STREAM, IPPROTO_TCP);
    talk("udp4", AF_INET, SOCK_DGRAM, IPPROTO_UDP);
    talk("udp6", AF_INET6, SOCK_DGRAM, IPPROTO_UDP);
    rename_to("refused");
    socket(AF_INET, SOCK_DGRAM, 250);
    rename_to("pair");
    MUST(socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0, ends));
    for (int i = 0; i < 2; i++)
        MUST(setsockopt(ends[i], SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)));
    MUST(write(ends[0], buffer, 5));
    MUST(read(ends[1], buffer, 9));
    close(ends[0]);
    rename_to("shut");
    shutdown(ends[1], SHUT_WR);
    if (write(ends[1], buffer, 5) >= 0 || read(ends[1], buffer, 9) >= 0)
        errx(1, "the socket still works");
    rename_to("namespace");
    MUST(unshare(CLONE_NEWNET));
}

/* Each of the file's descriptors can do only one of reading and writing. */
static void use_file(void)
{
    struct iovec *pieces = (struct iovec *)(buffer + PAGE);
    pieces[0] = (struct iovec){buffer, 3};
    pieces[1] = (struct iovec){buffer, 4};
    for (int is_reader = 0; is_reader < 2; is_reader++) {
        const int fd =
            MUST(open("/tmp/m/data", (is_reader ? O_RDONLY : O_WRONLY) | O_CREAT | O_NONBLOCK, 0600));
        const long written = pwrite(fd, buffer, 7, 3 * PAGE) + pwritev(fd, pieces, 2, 3 * PAGE);
        const long taken = pread(fd, buffer, 7, 3 * PAGE) + preadv(fd, pieces, 2, 3 * PAGE);
        if ((is_reader ? taken : written) != 14)
            err(1, "/tmp/m/data");
        MUST(fsync(fd));
        close(fd);
    }
    MUST(mknod("/tmp/m/driverless", S_IFCHR | 0600, makedev(120, 0)));
    open("/tmp/m/driverless", O_RDONLY);
    MUST(unlink("/tmp/m/data"));
}

static void files(void)
{
    use_file();
    struct blkpg_partition part = {.start = 2048L * 512, .length = 1024L * 512, .pno = 1};
    const int disk = MUST(open("/dev/nullb0", O_RDONLY));
    MUST(ioctl(disk, BLKPG, &(struct blkpg_ioctl_arg){BLKPG_ADD_PARTITION, 0, sizeof(part), &part}));
    MUST(pread(disk, buffer, PAGE, 3 * PAGE));
    /* Two pieces that cannot be joined, wherever their pages lie. */
    const struct iovec pieces[] = {{buffer + 4 * PAGE, PAGE}, {buffer + 2 * PAGE + 512, 512}};
    MUST(pwritev(MUST(open("/dev/nullb0p1", O_WRONLY | O_DIRECT)), pieces, 2, 80L * 512));
}

/* Any one switch may go by way of a kernel thread, so there are many. */
#define TURNS 20

static int there[2], back[2];

static void ask_in_turns(void)
{
    for (int i = 0; i < TURNS; i++) {
        MUST(write(there[1], buffer, 1));
        MUST(read(back[0], buffer, 1));
    }
}

static void *answer_in_turns(void *unused)
{
    for (int i = 0; i < TURNS; i++) {
        MUST(read(there[0], buffer, 1));
        MUST(write(back[1], buffer, 1));
    }
    return unused;
}

static void become(const char *name, int nice)
{
    rename_to(name);
    MUST(setpriority(PRIO_PROCESS, 0, nice));
}

static void run_no_program(void)
{
    char **environment = (char **)(buffer + PAGE), *arguments[] = {(char[]){"a"}, (char[]){"b"}, NULL};
    memcpy(buffer, "/no/such", sizeof("/no/such"));
    environment[0] = (char[]){"A=1"};
    environment[1] = NULL;
    execve(buffer, arguments, environment);
    syscall(SYS_execveat, AT_FDCWD, buffer, arguments, environment, AT_SYMLINK_NOFOLLOW);
}

/* "ping" takes turns with a thread and then with "pong", which stops for its tracer. */
static void tasks(void)
{
    pthread_t thread;
    become("ping", 3);
    run_no_program();
    MUST(pipe(there));
    MUST(pipe(back));
    pthread_create(&thread, NULL, answer_in_turns, NULL);
    ask_in_turns();
    pthread_join(thread, NULL);
    const pid_t child = MUST(fork());
    if (!child) {
        become("pong", 6);
        answer_in_turns(NULL);
        MUST(ptrace(PTRACE_TRACEME, 0, NULL, NULL));
        raise(SIGSTOP);
        _exit(3);
    }
    ask_in_turns();
    waitpid(child, NULL, 0);
    MUST(ptrace(PTRACE_CONT, child, NULL, NULL));
    waitpid(child, NULL, 0);
    /* For some ticks, in which the child is freed. */
    for (const clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 50;)
        continue;
    usleep(200000);
}

static void move_to(int cpu)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    MUST(sched_setaffinity(0, sizeof(set), &set));
}

static void cpus(void)
{
    move_to(0);
    become("mover", 5);
    move_to(1);
    if (MUST(fork()))
        wait(NULL);
    usleep(200000);
}

static void memory(void)
{
    volatile char *const pages = (char *)0x60000000;
    char *const nothing = (char *)0x61000000;
    map((void *)pages, 3 * PAGE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    /* The read maps the page of zeros, which all share. */
    pages[0] = (char)(pages[0] + 1);
    pages[PAGE] = pages[2 * PAGE] = 1;
    map(nothing, PAGE, MAP_SHARED, MUST(memfd_create("empty", 0)));
    if (access(nothing, F_OK) == 0)
        errx(1, "an empty file had a name in it");
    sbrk(7 * PAGE);

    /* It is the first choice of the killer that the SysRq key f starts. */
    const pid_t child = MUST(fork());
    if (!child) {
        rename_to("victim");
        put("/proc/self/oom_score_adj", "1000");
        pause();
    }
    usleep(100000);
    pages[PAGE] = 2;
    put("/proc/sysrq-trigger", "f");
    waitpid(child, NULL, 0);
    pages[2 * PAGE] = 2;
    munmap((void *)(pages + PAGE), 2 * PAGE);
}

static void on_signal(int number)
{
    (void)number;
}

/* The thread tells its id, and waits for signals. */
static _Noreturn void *wait_as(void *name)
{
    rename_to(name);
    MUST(write(back[1], &(pid_t){gettid()}, sizeof(pid_t)));
    for (;;)
        pause();
}

static void signal_others(void)
{
    MUST(pipe(back));
    const pid_t victim = MUST(fork());
    if (!victim) {
        pthread_create(&(pthread_t){0}, NULL, wait_as, (char[]){"helper"});
        wait_as((char[]){"victim"});
    }
    pid_t helper = victim;
    while (helper == victim)
        MUST(read(back[0], &helper, sizeof(helper)));
    usleep(100000);
    MUST(sigqueue(victim, SIGUSR1, (union sigval){.sival_int = 55}));
    MUST(kill(victim, SIGURG));
    kill(victim, 99);
    MUST(syscall(SYS_tkill, helper, SIGWINCH));
    MUST(tgkill(victim, helper, SIGWINCH));
    usleep(100000);
    MUST(kill(victim, SIGKILL));
    wait(NULL);

    /* Its handler is to run on a stack that cannot be written. */
    if (!MUST(fork())) {
        rename_to("faulty");
        MUST(sigaltstack(&(stack_t){.ss_sp = (void *)PAGE, .ss_size = 65536}, NULL));
        raise(SIGUSR2);
    }
    wait(NULL);
}

static void signals(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, before;
    rename_to("variables");
    sigaddset(&action.sa_mask, SIGHUP);
    sigaddset(&action.sa_mask, SIGQUIT);
    MUST(sigaction(SIGUSR1, &action, &before));
    MUST(sigaction(SIGUSR2, &action, &before));
    action.sa_handler = (void (*)(int))0x7000;
    sigaction(SIGKILL, &action, &before);
    sigprocmask(7, &action.sa_mask, NULL);
    syscall(SYS_rt_sigpending, 16, 8);
    signal_others();

    timer_t timer;
    struct sigevent event = {
        .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR2, .sigev_value.sival_int = 66};
    MUST(timer_create(CLOCK_MONOTONIC, &event, &timer));
    MUST(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 50000000}, NULL));
    pause();
}

static void terminal(void)
{
    struct winsize *size = (struct winsize *)buffer;
    const int fd = MUST(open("/dev/back1", O_RDWR | O_NOCTTY));
    *size = (struct winsize){11, 12, 13, 14};
    MUST(ioctl(fd, TIOCSWINSZ, size));
    *size = (struct winsize){21, 22, 23, 24};
    MUST(ioctl(fd, TIOCSWINSZ, size));
    MUST(write(fd, "hi", 2));
    usleep(50000);
    MUST(poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0));
    MUST(read(fd, buffer, 9));
    close(fd);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*work)(void);
    } parts[] = {{"sockets", sockets}, {"files", files},     {"tasks", tasks},      {"cpus", cpus},
                 {"memory", memory},   {"signals", signals}, {"terminal", terminal}};
    map(buffer, 5 * PAGE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    memset(buffer, 'x', 5 * PAGE);
    for (size_t i = 0; argc == 2 && i < sizeof(parts) / sizeof(*parts); i++) {
        if (strcmp(argv[1], parts[i].name) == 0) {
            parts[i].work();
            return 0;
        }
    }
    return 2;
}
