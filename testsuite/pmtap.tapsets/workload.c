// SPDX-License-Identifier: GPL-2.0-only
/* Makes system calls with known arguments, for the library's tests. The first argument picks a scene. */
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/quota.h>
#include <sys/resource.h>
#include <sys/sem.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timex.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <uchar.h>
#include <unistd.h>

/* The tests look only at tasks of this name. */
static void begin_scene(void)
{
    prctl(PR_SET_NAME, "scene");
}

/* On the stack, since a handler cannot read a page that nothing has touched. */
#define RESIDENT(text) ((char[]){text})

static void calls(void)
{
    struct sockaddr_in nobody = {AF_INET, htons(9), {htonl(INADDR_LOOPBACK)}, {0}};
    uint64_t signals = 1 << (SIGINT - 1) | 1 << (SIGUSR1 - 1);
    char bytes[100];
    memset(bytes, 'x', sizeof(bytes));
    begin_scene();
    syscall(SYS_openat, AT_FDCWD, RESIDENT("/no/such"), O_RDONLY | O_DIRECTORY, 0);
    syscall(SYS_openat, AT_FDCWD, RESIDENT("/tmp/a\"b"), O_WRONLY | O_CREAT | O_TRUNC, 0640);
    syscall(SYS_write, 3, RESIDENT("hi\n"), 4);
    syscall(SYS_pwrite64, 3, bytes, sizeof(bytes), 4096L);
    syscall(SYS_lseek, 3, -2L, SEEK_END);
    syscall(SYS_close, 3);
    syscall(SYS_mmap, 0x20000000, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS, -1,
            0L);
    syscall(SYS_chdir, 16L);
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &signals, NULL, 8L);
    syscall(SYS_kill, 0x7fffffff, SIGTERM);
    syscall(SYS_nanosleep, &(struct timespec){0, 1000}, NULL);
    syscall(SYS_socket, AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    syscall(SYS_connect, 3, &nobody, sizeof(nobody));
    syscall(SYS_umask, 027);
    syscall(1000, 1L, 2L, 3L, 4L, 5L, 6L);
    syscall(SYS_execve, RESIDENT("/bin/true"), (char *[]){RESIDENT("true"), RESIDENT("a b"), NULL},
            (char *[]){RESIDENT("A=1"), RESIDENT("B=2"), NULL});
}

/* Calls that take structures and rarer constants. Those that could change something fail. */
static void details(void)
{
    int on = 1, status;
    long itimer[] = {1, 2, 3000, 4};
    struct iovec parts[] = {{RESIDENT("ab"), 2}, {RESIDENT("cde"), 3}};
    if (fork() == 0)
        _exit(7);
    close_range(3, ~0U, 0);
    int sink = open("/dev/null", O_WRONLY);
    begin_scene();
    syscall(SYS_wait4, -1, &status, 0, NULL);
    syscall(SYS_socket, AF_INET, SOCK_STREAM, IPPROTO_TCP);
    syscall(SYS_setsockopt, 4, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof(on));
    syscall(SYS_setsockopt, 4, IPPROTO_TCP, TCP_CORK, &on, sizeof(on));
    syscall(SYS_setitimer, ITIMER_VIRTUAL, itimer, NULL);
    syscall(SYS_timerfd_settime, -1, 0, itimer, NULL);
    syscall(SYS_timerfd_settime, -1, 0, 16L, NULL);
    syscall(SYS_ioprio_set, 1, 0x7fffffff, 2 << 13 | 5);
    syscall(SYS_quotactl, QCMD((unsigned)Q_GETQUOTA, GRPQUOTA), RESIDENT("/no/such"), 0, NULL);
    syscall(SYS_sigaltstack, &(stack_t){.ss_sp = (void *)0x1000, .ss_size = 1}, NULL);
    syscall(SYS_rt_sigqueueinfo, 0x7fffffff, SIGUSR1, &(siginfo_t){.si_signo = SIGUSR1, .si_code = SI_QUEUE});
    syscall(SYS_semctl, -1, 0, GETVAL, 0L);
    setpriority(PRIO_PROCESS, 0, 7);
    syscall(SYS_sched_getattr, 0, (char[48]){0}, 48, 0);
    syscall(SYS_writev, sink, parts, 2);
    syscall(SYS_mmap, 0, 4096, PROT_READ, MAP_PRIVATE, 99, 0x100003 * sysconf(_SC_PAGESIZE));
    syscall(SYS_clock_settime, CLOCK_MONOTONIC, &(struct timespec){3, 4});
    syscall(SYS_clock_adjtime, CLOCK_MONOTONIC,
            &(struct timex){.modes = ADJ_FREQUENCY, .offset = -3, .freq = 4, .status = 5, .tick = 6});
}

/* Has its arguments and its environment end in a page that is not there. */
static void torn(void)
{
    const long page = sysconf(_SC_PAGESIZE);
    char *end = strchr(program_invocation_name, 0), *hole = end + 2 * page - (uintptr_t)end % page;
    munmap(hole, page);
    munmap(environ[0] + page - (uintptr_t)environ[0] % page, page);
    begin_scene();
    syscall(SYS_getppid);
}

static void costs(void)
{
    begin_scene();
    for (int i = 0; i < 100; i++)
        syscall(SYS_getppid);
    syscall(SYS_nanosleep, &(struct timespec){0, 20000000}, NULL);
}

/* Each child ends inside a call, and starts with a return that it never entered. */
static void exits(void)
{
    begin_scene();
    for (int i = 0; i < 200; i++) {
        if (fork() == 0)
            _exit(0);
        wait(NULL);
    }
}

/* Each in a process of its own that has no privilege, with a value that is no address, descriptor or pid. */
static void every_call(void)
{
    const long nonsense = 0x7ffffff0;
    if (setuid(1) != 0)
        exit(1);
    for (long number = 0; number < 480; number++) {
        if (fork() == 0) {
            ualarm(50000, 0);
            begin_scene();
            syscall(number, nonsense, nonsense, nonsense, nonsense, nonsense, nonsense);
            /* After vfork, the child has written over the address that its parent returns to. */
            for (;;)
                syscall(SYS_exit, 0);
        }
        wait(NULL);
    }
}

static void memory(void)
{
    struct {
        uint8_t numbers[8];
        char text[8];
        char16_t utf16[4];
        char32_t utf32[4];
        char16_t unpaired[2];
    } values = {
        {0xfe, 0xff, 0xff, 0xff, 1, 0, 0, 0}, "a\tb\"c", u"\u00e9\U0001F600", U"\u20ac!", {0xd800, 0}};
    begin_scene();
    syscall(SYS_write, -1, &values, sizeof(values));
}

/* The first string just fits in 16 bytes. */
static void wide(void)
{
    begin_scene();
    syscall(SYS_write, -1, (char16_t[]){u"fifteen letters"}, 1);
    syscall(SYS_write, -1, (char16_t[]){u"fifteen letters, and more"}, 1);
}

static void timer(void)
{
    sigset_t awaited;
    timer_t id;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGUSR2);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    begin_scene();
    if (timer_create(CLOCK_MONOTONIC,
                     &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR2}, &id) ||
        timer_settime(id, 0, &(struct itimerspec){.it_value = {0, 1000000}}, NULL) ||
        sigwaitinfo(&awaited, NULL) < 0)
        exit(1);
}

static void task(void)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    setpriority(PRIO_PROCESS, 0, 5);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){200, 300});
    mkdir("/tmp/folder", 0777);
    int ends[2];
    close_range(3, ~0U, 0);
    if (chdir("/tmp/folder") || dup2(open("file", O_CREAT | O_RDWR, 0600), 100) < 0 || pipe(ends) ||
        open("/proc/version", O_RDONLY) < 0 || setsid() < 0 || setregid(3, 4) || setreuid(1, 2))
        exit(1);
    begin_scene();
    syscall(SYS_getppid);
    if (mmap(NULL, 1000 * 4096UL, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1,
             0) != MAP_FAILED)
        syscall(SYS_sched_yield);
}

static void contained(void)
{
    /* The group is left without a map. */
    if (unshare(CLONE_NEWPID | CLONE_NEWUSER) == 0 &&
        write(open("/proc/self/uid_map", O_WRONLY), "7 0 1", 5) > 0 && fork() == 0) {
        begin_scene();
        syscall(SYS_getppid);
        _exit(0);
    }
    wait(NULL);
}

/* A copy of the bytes in a page that is mapped, but that nothing has read. */
static void *untouched(const void *bytes, size_t size)
{
    const int file = memfd_create("page", 0);
    if (write(file, bytes, size) < 0)
        exit(1);
    void *copy = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return copy;
}

#define UNTOUCHED(text) untouched(text, sizeof(text))

static void absent(void)
{
    const struct sockaddr_in nobody = {AF_INET, htons(9), {htonl(INADDR_LOOPBACK)}, {0}};
    void *name = UNTOUCHED("/proc/uptime"), *from = UNTOUCHED("/no/such"), *bytes = UNTOUCHED("hi"),
         *address = untouched(&nobody, sizeof(nobody)), *program = UNTOUCHED("/bin/true"),
         *word = UNTOUCHED("true"), *pause = untouched(&(struct timespec){0, 7}, sizeof(struct timespec));
    close_range(3, ~0U, 0);
    const int sender = socket(AF_INET, SOCK_DGRAM, 0);
    begin_scene();
    syscall(SYS_openat, AT_FDCWD, name, O_RDONLY, 0777);
    syscall(SYS_renameat, AT_FDCWD, from, AT_FDCWD, RESIDENT("/to"));
    syscall(SYS_sendto, sender, bytes, 2, 0, address, sizeof(nobody));
    syscall(SYS_nanosleep, pause, NULL);
    syscall(SYS_execve, program, (char *[]){word, NULL}, (char *[]){NULL});
}

/* Each call has 0777 in every argument that it does not use. */
static void unused(void)
{
    close_range(3, ~0U, 0);
    begin_scene();
    syscall(SYS_openat, AT_FDCWD, RESIDENT("/tmp"), O_RDONLY | O_DIRECTORY, 0777);
    syscall(SYS_openat, AT_FDCWD, RESIDENT("/no/such"), O_RDWR | O_TMPFILE, 0600);
    syscall(SYS_mq_open, RESIDENT("none"), O_RDONLY, 0777, 0777L);
    syscall(SYS_fcntl, 3, F_GETFD, 0777L);
    syscall(SYS_fcntl, 3, F_SETFD, 1L);
    syscall(SYS_mremap, 16L, 1L, 2L, 0, 0777L);
    syscall(SYS_mknodat, AT_FDCWD, RESIDENT("/no/such"), S_IFIFO | 0600, 0777);
    syscall(SYS_futex, 16L, FUTEX_WAKE_PRIVATE, 1, 0777L, 0777L, 0777);
}

/* Each size is sent once, from port 4000 + its family, to port 5000 + its family. */
static void datagrams(void)
{
    struct sockaddr_in from = {AF_INET, htons(4002), {htonl(0x7f000003)}, {0}},
                       to = {AF_INET, htons(5002), {htonl(0x7f000002)}, {0}};
    struct sockaddr_in6 from6 = {AF_INET6, htons(4010), 0, IN6ADDR_ANY_INIT, 0},
                        to6 = {AF_INET6, htons(5010), 0, IN6ADDR_LOOPBACK_INIT, 0}, source;
    const int sender = socket(AF_INET, SOCK_DGRAM, 0), receiver = socket(AF_INET, SOCK_DGRAM, 0),
              sender6 = socket(AF_INET6, SOCK_DGRAM, 0), receiver6 = socket(AF_INET6, SOCK_DGRAM, 0);
    char bytes[20] = "";
    if (bind(sender, (void *)&from, sizeof(from)) || bind(receiver, (void *)&to, sizeof(to)) ||
        bind(sender6, (void *)&from6, sizeof(from6)) || bind(receiver6, (void *)&to6, sizeof(to6)))
        exit(1);
    begin_scene();
    sendto(sender, bytes, 1, 0, (void *)&to, sizeof(to));
    recvfrom(receiver, bytes, sizeof(bytes), 0, (void *)&source, &(socklen_t){sizeof(source)});
    sendto(sender6, bytes, 2, 0, (void *)&to6, sizeof(to6));
    recvfrom(receiver6, bytes, sizeof(bytes), 0, (void *)&source, &(socklen_t){sizeof(source)});
    sendto(sender6, bytes, 3, 0, (void *)&to, sizeof(to));
    sendto(sender, bytes, 4, MSG_MORE, (void *)&to, sizeof(to));
    send(sender, bytes, 5, 0);
    sendto(socket(AF_INET, SOCK_STREAM, 0), bytes, 6, MSG_FASTOPEN | MSG_NOSIGNAL, (void *)&to, sizeof(to));
}

/* 200 segments over a TCP connection to itself. */
static void loopback(void)
{
    struct sockaddr_in address = {AF_INET, htons(7001), {htonl(INADDR_LOOPBACK)}, {0}};
    const int server = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
    char bytes[600] = "";
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (bind(server, (struct sockaddr *)&address, sizeof(address)) || listen(server, 1) ||
        connect(client, (struct sockaddr *)&address, sizeof(address)))
        exit(1);
    const int peer = accept(server, NULL, NULL);
    /* Left to itself, TCP acknowledges more segments in one run than in another. */
    for (int i = 0; i < 200; i++)
        if (setsockopt(peer, IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int)) ||
            send(client, bytes, sizeof(bytes), 0) < 0 || recv(peer, bytes, sizeof(bytes), MSG_WAITALL) < 0)
            exit(1);
}

/* 1,000 datagrams to itself. Unlike TCP's, their cost does not depend on the time. */
static void echoes(void)
{
    const struct sockaddr_in address = {AF_INET, htons(7002), {htonl(INADDR_LOOPBACK)}, {0}};
    const int both = socket(AF_INET, SOCK_DGRAM, 0);
    char bytes[600] = "";
    if (bind(both, (const void *)&address, sizeof(address)) ||
        connect(both, (const void *)&address, sizeof(address)))
        exit(1);
    for (int i = 0; i < 1000; i++)
        if (send(both, bytes, sizeof(bytes), 0) < 0 || recv(both, bytes, sizeof(bytes), 0) < 0)
            exit(1);
}

static void take_signal(int number)
{
    (void)number;
}

/* The second SIGUSR2 is to run on a stack that cannot be written, which ends the child. */
static void signals(void)
{
    if (fork()) {
        wait(NULL);
        return;
    }
    signal(SIGUSR1, SIG_IGN);
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = take_signal, .sa_flags = SA_ONSTACK}, NULL);
    kill(getpid(), SIGUSR1);
    kill(getpid(), SIGUSR2);
    syscall(SYS_rt_sigpending, 16, 8);
    sigaltstack(&(stack_t){.ss_sp = (void *)4096, .ss_size = 65536}, NULL);
    kill(getpid(), SIGUSR2);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        {"calls", calls},   {"costs", costs},         {"exits", exits},           {"memory", memory},
        {"task", task},     {"contained", contained}, {"every_call", every_call}, {"details", details},
        {"torn", torn},     {"wide", wide},           {"timer", timer},           {"loopback", loopback},
        {"absent", absent}, {"unused", unused},       {"datagrams", datagrams},   {"signals", signals},
        {"echoes", echoes},
    };
    for (size_t i = 0; argc > 1 && i < sizeof(scenes) / sizeof(*scenes); i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play();
            _exit(0);
        }
    }
    return 2;
}
