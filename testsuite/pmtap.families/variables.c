// SPDX-License-Identifier: GPL-2.0-only
/* variables PART: the work of variables.PART.stp, with a number of its own for each variable. */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MUST(call) must(call, #call)

static char *const buffer = (char *)0x50000000;

static int must(long result, const char *what)
{
    if (result < 0)
        err(1, "%s", what);
    return (int)result;
}

union address {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
};

/* 127.0.0.HOST, or ::1. */
static union address address_of(int family, unsigned host, uint16_t port)
{
    if (family == AF_INET6)
        return (union address){.six = {AF_INET6, htons(port), .sin6_addr = IN6ADDR_LOOPBACK_INIT}};
    return (union address){.four = {AF_INET, htons(port), .sin_addr = {htonl(0x7f000000 | host)}}};
}

static int bound_socket(int family, int type, int protocol, unsigned host, uint16_t port)
{
    const union address address = address_of(family, host, port);
    const int fd = MUST(socket(family, type, protocol)), mark = port;
    MUST(setsockopt(fd, SOL_SOCKET, SO_MARK, &mark, sizeof(mark)));
    MUST(bind(fd, &address.any, sizeof(address)));
    return fd;
}

/* From 127.0.0.2 to 127.0.0.3. Each segment's flags are also in its source port, and no two flags always
 * agree. */
static void packets(void)
{
    for (int family = AF_INET; family; family = family == AF_INET ? AF_INET6 : 0) {
        const int raw = bound_socket(family, SOCK_RAW, IPPROTO_TCP, 2, 0);
        union address to = address_of(family, 3, 0);
        for (const char *flags = "\x15\x26\x38"; *flags; flags++) {
            const struct {
                struct tcphdr header;
                char data[4];
            } segment = {{.th_sport = htons((uint16_t)(4864 + *flags)),
                          .th_dport = htons(4820),
                          .th_seq = htonl(0x81020304),
                          .th_ack = htonl(0x85060708),
                          .th_off = 5,
                          .th_flags = (uint8_t)*flags,
                          .th_win = htons(777)},
                         {'a', 'b', 'c', 'd'}};
            MUST(sendto(raw, &segment, sizeof(segment), 0, &to.any, sizeof(to)));
        }
        to = address_of(family, 3, 4830);
        MUST(sendto(bound_socket(family, SOCK_DGRAM, 0, 2, 4831), "abcd", 4, 0, &to.any, sizeof(to)));
    }
}

/* Port 4811 on 127.0.0.2 sends 5 bytes to a buffer of 9 at port 4810 on 127.0.0.3, and then forgets it. */
static void talk(int type)
{
    const union address server_address = address_of(AF_INET, 3, 4810),
                        client_address = address_of(AF_INET, 2, 4811);
    const int client = bound_socket(AF_INET, type, 0, 2, 4811);
    int server = bound_socket(AF_INET, type, 0, 3, 4810);
    listen(server, 1);
    MUST(connect(client, &server_address.any, sizeof(server_address)));
    if (type == SOCK_STREAM) {
        server = MUST(accept(server, NULL, NULL));
        MUST(setsockopt(client, IPPROTO_TCP, TCP_KEEPCNT, &(int){3}, sizeof(int)));
    } else {
        MUST(connect(server, &client_address.any, sizeof(client_address)));
    }
    MUST(write(client, buffer, 5));
    MUST(read(server, buffer, 9));
    MUST(connect(client, &(struct sockaddr){.sa_family = AF_UNSPEC}, sizeof(struct sockaddr)));
}

static void sockets(void)
{
    int ends[2];
    talk(SOCK_STREAM);
    talk(SOCK_DGRAM);
    socket(AF_INET, SOCK_STREAM, 250);
    MUST(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends));
    for (int i = 0; i < 2; i++)
        MUST(setsockopt(ends[i], SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)));
    MUST(write(ends[0], buffer, 6));
    MUST(read(ends[1], buffer, 6));
    close(ends[0]);
}

/* In /tmp/m, which is on /dev/loop6. Each read fails, since the file is open only for writing. */
static void files(void)
{
    struct iovec *pieces = (struct iovec *)(buffer + 4096);
    pieces[0] = (struct iovec){buffer, 3};
    pieces[1] = (struct iovec){buffer, 4};
    const int fd = MUST(open("/tmp/m/data", O_WRONLY | O_CREAT, 0600));
    MUST(pwrite(fd, buffer, 7, 3L * 4096));
    MUST(pwritev(fd, pieces, 2, 3L * 4096));
    if (pread(fd, buffer, 7, 3L * 4096) >= 0 || preadv(fd, pieces, 2, 3L * 4096) >= 0)
        errx(1, "a read succeeded");
    MUST(fsync(fd));
    close(fd);
    MUST(unlink("/tmp/m/data"));

    /* Two pages that lie apart. */
    pieces[0] = (struct iovec){buffer + 4L * 4096, 4096};
    pieces[1] = (struct iovec){buffer + 2L * 4096, 512};
    MUST(pwritev(MUST(open("/dev/nullb0", O_WRONLY | O_DIRECT)), pieces, 2, 80L * 512));
}

static void *in_thread(void *unused)
{
    return unused;
}

static void become(const char *name, int nice)
{
    prctl(PR_SET_NAME, name);
    MUST(setpriority(PRIO_PROCESS, 0, nice));
}

/* "ping" and "pong" take turns. */
static void tasks(void)
{
    int there[2], back[2];
    pthread_t thread;
    become("ping", 3);
    pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);
    MUST(pipe(there));
    MUST(pipe(back));
    const pid_t child = MUST(fork());
    if (!child)
        become("pong", 6);
    for (int i = 0; i < 5; i++) {
        if (child)
            MUST(write(there[1], buffer, 1));
        MUST(read(child ? back[0] : there[0], buffer, 1));
        if (!child)
            MUST(write(back[1], buffer, 1));
    }
    wait(NULL);
}

static void on_signal(int number)
{
    (void)number;
}

static void signals(void)
{
    struct sigaction action = {.sa_handler = on_signal}, before;
    sigaddset(&action.sa_mask, SIGHUP);
    sigaddset(&action.sa_mask, SIGQUIT);
    MUST(sigaction(SIGUSR1, &action, &before));
    MUST(sigaction(SIGUSR2, &action, &before));
    MUST(sigprocmask(SIG_BLOCK, &action.sa_mask, NULL));
    MUST(sigqueue(getpid(), SIGUSR1, (union sigval){.sival_int = 55}));
    MUST(kill(getpid(), SIGURG));
    MUST(tgkill(getpid(), getpid(), SIGURG));

    timer_t timer;
    struct sigevent event = {
        .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR2, .sigev_value.sival_int = 66};
    MUST(timer_create(CLOCK_MONOTONIC, &event, &timer));
    MUST(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 50000000}, NULL));
    pause();
}

static void terminal(void)
{
    const int fd = MUST(open("/dev/console", O_WRONLY | O_NOCTTY));
    MUST(ioctl(fd, TIOCSWINSZ, &(struct winsize){11, 12, 13, 14}));
    MUST(ioctl(fd, TIOCSWINSZ, &(struct winsize){21, 22, 23, 24}));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*work)(void);
    } parts[] = {{"packets", packets}, {"sockets", sockets}, {"files", files},
                 {"tasks", tasks},     {"signals", signals}, {"terminal", terminal}};
    const size_t size = 5L * 4096;
    if (mmap(buffer, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != buffer)
        err(1, "mmap");
    memset(buffer, 'x', size);
    for (size_t i = 0; argc == 2 && i < sizeof(parts) / sizeof(*parts); i++) {
        if (strcmp(argv[1], parts[i].name) == 0) {
            parts[i].work();
            return 0;
        }
    }
    return 2;
}
