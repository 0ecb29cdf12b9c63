// SPDX-License-Identifier: GPL-2.0-only
/* Does once, with numbers of its own, each thing that the quick tests of the aliases leave out. */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <linux/perf_event.h>
#include <net/if.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

static char bytes[4096];

static int must(long result, const char *what)
{
    if (result < 0)
        err(1, "%s", what);
    return (int)result;
}

static void put(const char *path, const char *text)
{
    const int fd = must(open(path, O_WRONLY), path);
    must(write(fd, text, strlen(text)), path);
    close(fd);
}

static void files(void)
{
    int fd = must(open("/tmp/chore", O_RDWR | O_CREAT, 0600), "open");
    must(writev(fd, (struct iovec[]){{bytes, 3}, {bytes, 4}}, 2), "writev");
    lseek(fd, 1, SEEK_SET);
    must(readv(fd, (struct iovec[]){{bytes, 2}, {bytes, 9}}, 2), "readv");
    unlink("/tmp/chore");
    close(fd);
    put("/sys/block/nullb0/queue/scheduler", "kyber");
    fd = must(open("/dev/nullb0", O_RDONLY), "/dev/nullb0");
    posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM);
    must(pread(fd, bytes, 4096, 3L * 4096), "pread");
    close(fd);
}

/* Sends 5 bytes to a buffer of 9 on port 4800, and then has the sender forget its peer. */
static void talk(int family, int type)
{
    const struct sockaddr_in four = {AF_INET, htons(4800), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const struct sockaddr_in6 six = {AF_INET6, htons(4800), .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    const void *address = family == AF_INET ? (const void *)&four : (const void *)&six;
    const int server = must(socket(family, type, 0), "socket"),
              client = must(socket(family, type, 0), "socket");
    must(bind(server, address, sizeof(six)), "bind");
    listen(server, 1);
    must(connect(client, address, sizeof(six)), "connect");
    const int peer = type == SOCK_STREAM ? must(accept(server, NULL, NULL), "accept") : server;
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    must(write(client, bytes, 5), "write");
    must(read(peer, bytes, 9), "read");
    must(connect(client, &(struct sockaddr){.sa_family = AF_UNSPEC}, sizeof(struct sockaddr)), "disconnect");
    must(ioctl(client, SIOCGIFMTU, &(struct ifreq){.ifr_name = "lo"}), "SIOCGIFMTU");
    close(client);
}

static void memory(void)
{
    union bpf_attr map = {.map_type = BPF_MAP_TYPE_ARRAY,
                          .key_size = 4,
                          .value_size = 3000,
                          .max_entries = 1,
                          .map_flags = BPF_F_NUMA_NODE,
                          .numa_node = 0};
    struct perf_event_attr event = {
        .type = PERF_TYPE_SOFTWARE, .size = sizeof(event), .config = PERF_COUNT_SW_DUMMY};
    /* Both are allocated on a node that is named. */
    close(must(syscall(SYS_bpf, BPF_MAP_CREATE, &map, sizeof(map)), "bpf"));
    close(must(syscall(SYS_perf_event_open, &event, -1, 0, -1, 0), "perf_event_open"));
    sbrk(7L * 4096);
    volatile char *page = mmap((void *)0x50000000, 8192, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    /* The read maps the page of zeros, which all share. */
    page[16] = (char)(page[16] + 1);
    munmap((void *)page, 8192);
}

static void move_to(int cpu)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    must(sched_setaffinity(0, sizeof(set), &set), "sched_setaffinity");
}

static void ignore(int number)
{
    (void)number;
}

/* The child has the priority 125, and is the first choice of the killer that the SysRq key f starts. */
static void tasks(void)
{
    sigset_t set;
    move_to(0);
    setpriority(PRIO_PROCESS, 0, 5);
    move_to(1);
    signal(SIGUSR1, ignore);
    const pid_t child = must(fork(), "fork");
    if (!child) {
        prctl(PR_SET_NAME, "victim");
        put("/proc/self/oom_score_adj", "1000");
        for (;;)
            pause();
    }
    usleep(100000);
    syscall(SYS_tgkill, child, child, SIGUSR1);
    syscall(SYS_tkill, 99999, SIGUSR1);
    sigemptyset(&set);
    sigaddset(&set, SIGUSR2);
    sigprocmask(SIG_BLOCK, &set, NULL);
    put("/proc/sysrq-trigger", "f");
    waitpid(child, NULL, 0);
}

int main(void)
{
    files();
    talk(AF_INET, SOCK_STREAM);
    talk(AF_INET6, SOCK_STREAM);
    talk(AF_INET, SOCK_DGRAM);
    must(read(must(open("/proc/net/dev", O_RDONLY), "/proc/net/dev"), bytes, sizeof(bytes)), "read");
    memory();
    tasks();
    /* A file system makes a queue of work, with a thread that it stops at the end. */
    // NOLINTNEXTLINE(cert-env33-c): the commands are constants
    return system(
               "mkdir /tmp/m; truncate -s 2M /tmp/d; losetup /dev/loop7 /tmp/d; mke2fs /dev/loop7 >/dev/null;"
               "mount -t ext4 /dev/loop7 /tmp/m && umount /tmp/m && sleep 1") != 0;
}
