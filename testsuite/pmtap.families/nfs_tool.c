// SPDX-License-Identifier: GPL-2.0-only
/* What nfs-versions.sh cannot do with BusyBox. Every socket is on the guest's own loopback. */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOUNT_PROGRAM = 100005,
};

#define PAGE 4096L
#define LAST_FRAGMENT 0x80000000u

static long must(long result, const char *what)
{
    if (result < 0)
        err(1, "%s", what);
    return result;
}

static int socket_at(const char *address, uint16_t port)
{
    const struct sockaddr_in name = {AF_INET, htons(port), .sin_addr = {inet_addr(address)}};
    const int fd = (int)must(socket(AF_INET, SOCK_STREAM, 0), "socket");
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    must(bind(fd, (const void *)&name, sizeof(name)), "bind");
    return fd;
}

static void send_record(int fd, uint32_t *words, size_t count)
{
    words[0] = LAST_FRAGMENT | (uint32_t)(count - 1) * 4;
    for (size_t i = 0; i < count; i++)
        words[i] = htonl(words[i]);
    must(write(fd, words, count * 4), "write");
}

/* As rpcbind it says yes to everything. As mountd it gives the handle of the export whose fsid is 0. */
static void answer(int fd)
{
    uint32_t mark, call[256];
    while (recv(fd, &mark, 4, MSG_WAITALL) == 4 &&
           recv(fd, call, ntohl(mark) % sizeof(call), MSG_WAITALL) > 0) {
        const int is_mount = ntohl(call[3]) == MOUNT_PROGRAM;
        uint32_t reply[] = {0, ntohl(call[0]), 1, 0, 0, 0, 0, !is_mount, 8, 0x01000100, 0, 1, 1};
        send_record(fd, reply, !call[5] ? 7 : is_mount ? 13 : 8);
    }
}

static void serve(void)
{
    const int listener = socket_at("127.0.0.1", 111);
    must(listen(listener, 8), "listen");
    for (;;) {
        const int fd = (int)must(accept(listener, NULL, NULL), "accept");
        if (!fork()) {
            answer(fd);
            return;
        }
        close(fd);
    }
}

/* A GETATTR of version 3, from an address that the server has to ask about, and never hears of. */
static void intrude(void)
{
    const struct sockaddr_in server = {AF_INET, htons(2049), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int fd = socket_at("127.0.0.2", 0);
    uint32_t call[] = {0, 4242, 0, 2, 100003, 3, 1, 0, 0, 0, 0, 0};
    must(connect(fd, (const void *)&server, sizeof(server)), "connect");
    send_record(fd, call, 12);
}

/* The file "old" has 8 pages. */
static void use_pages(void)
{
    char bytes[8];
    const int fd = (int)must(open("old", O_RDWR), "old");
    char *map = mmap((void *)0x70000000, 8 * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0);
    must(madvise(map, 8 * PAGE, MADV_RANDOM), "madvise");
    map[2 * PAGE] = (char)(*(volatile char *)&map[2 * PAGE] + 1);
    must(posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM), "posix_fadvise");
    must(pread(fd, bytes, sizeof(bytes), 5 * PAGE - 4), "pread");
    must(pwrite(fd, bytes, 5, 4 * PAGE + 10), "pwrite");
    must(fsync(fd), "fsync");
    must(fcntl(fd, F_SETLK, &(struct flock){F_WRLCK, .l_start = 20, .l_len = 30}), "F_SETLK");
    must(fcntl(fd, F_SETFL, O_NOATIME), "F_SETFL");
    munmap(map, 8 * PAGE);
    close(fd);
}

static void use_names(void)
{
    const int fd = (int)must(open("fresh", O_WRONLY | O_CREAT | O_EXCL, 0640), "fresh");
    must(write(fd, "abc", 3), "write");
    close(fd);
    if (access("absent", F_OK) == 0)
        errx(1, "absent is there");
    must(mkdir("folder", 0755), "mkdir");
    must(rename("fresh", "folder/renamed"), "rename");
    must(unlink("folder/renamed"), "unlink");
    must(rmdir("folder"), "rmdir");
}

/* The server tells a client to wait while this holds the file. SIGIO then ends it. */
static void hold(const char *path)
{
    must(fcntl((int)must(open(path, O_RDONLY), path), F_SETLEASE, F_RDLCK), "F_SETLEASE");
    pause();
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "serve") == 0) {
        serve();
    } else if (argc == 2 && strcmp(argv[1], "intrude") == 0) {
        intrude();
    } else if (argc == 2 && strcmp(argv[1], "work") == 0) {
        use_pages();
        use_names();
    } else if (argc == 3 && strcmp(argv[1], "hold") == 0) {
        hold(argv[2]);
    } else {
        errx(2, "usage: nfs_tool serve|intrude|work|hold FILE");
    }
    return 0;
}
