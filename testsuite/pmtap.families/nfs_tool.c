// SPDX-License-Identifier: GPL-2.0-only
/* What nfs-versions.sh cannot do with BusyBox. Every socket is on the guest's own loopback. */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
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

/* A GETATTR of version 3. */
static int call_from(const char *address, uint32_t xid, uint32_t rpc_version, uint32_t flavour)
{
    const struct sockaddr_in server = {AF_INET, htons(2049), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int fd = socket_at(address, 0);
    uint32_t call[] = {0, xid, 0, rpc_version, 100003, 3, 1, flavour, 0, 0, 0, 0};
    must(connect(fd, (const void *)&server, sizeof(server)), "connect");
    send_record(fd, call, 12);
    return fd;
}

/* One call is from an address that the server has to ask about, and never hears of. Two are of a version of
 * RPC that it does not know, and three have a kind of credentials that it does not know. */
static void intrude(void)
{
    for (uint32_t i = 0; i < 5; i++)
        must(read(call_from("127.0.0.1", i, i < 2 ? 9 : 2, i < 2 ? 0 : 99), (char[64]){0}, 64), "read");
    call_from("127.0.0.2", 4242, 2, 0);
    /* The server does not read from a connection that has closed. */
    usleep(100000);
}

/* The file "old" has 8 pages. */
static void use_pages(void)
{
    char bytes[8];
    must(access("old", F_OK), "old");
    const int fd = (int)must(open("old", O_RDWR), "old");
    must(posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM), "posix_fadvise");
    must(pread(fd, bytes, sizeof(bytes), 5 * PAGE - 4), "pread");
    char *map = mmap((void *)0x70000000, 8 * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0);
    must(madvise(map, 8 * PAGE, MADV_RANDOM), "madvise");
    map[2 * PAGE] = (char)(*(volatile char *)&map[2 * PAGE] + 1);
    must(pwrite(fd, bytes, 5, 4 * PAGE + 10), "pwrite");
    must(fsync(fd), "fsync");
    must(lseek(fd, -10, SEEK_END), "lseek");
    must(fcntl(fd, F_SETLK, &(struct flock){F_WRLCK, .l_start = 20, .l_len = 30}), "F_SETLK");
    if (fcntl(fd, F_SETFL, O_APPEND | O_DIRECT) == 0)
        errx(1, "direct writes can append");
    munmap(map, 8 * PAGE);
    close(fd);
}

static void use_names(void)
{
    const int fd = (int)must(open("fresh", O_WRONLY | O_CREAT | O_EXCL, 0640), "fresh");
    must(pwrite(fd, "abc", 3, 3 * PAGE), "pwrite");
    close(fd);
    if (access("absent", F_OK) == 0)
        errx(1, "absent is there");
    must(mkdir("folder", 0755), "mkdir");
    must(rename("fresh", "folder/renamed"), "rename");
    if (rmdir("folder") == 0)
        errx(1, "folder was empty");
    must(unlink("folder/renamed"), "unlink");
    must(rmdir("folder"), "rmdir");
}

/* It takes two writes, so they are not safe until a commit. */
static void fill(void)
{
    static const char bytes[8 * PAGE];
    prctl(PR_SET_NAME, "filler");
    const int fd = (int)must(open("long", O_WRONLY | O_CREAT, 0644), "long");
    must(write(fd, bytes, sizeof(bytes)), "write");
    must(fsync(fd), "fsync");
}

/* With write=eager, nothing asks the server to make the write safe, so it still holds the page. */
static void evict(void)
{
    static const char page[PAGE];
    prctl(PR_SET_NAME, "evictor");
    const int fd = (int)must(open("old", O_RDWR), "old");
    char *map = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd, 3 * PAGE);
    must(madvise(map, PAGE, MADV_RANDOM), "madvise");
    must(pwrite(fd, page, PAGE, 3 * PAGE), "pwrite");
    must(sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER), "sync_file_range");
    usleep(100000);
    must(*(volatile char *)map + madvise(map, PAGE, MADV_PAGEOUT), "MADV_PAGEOUT");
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
        must(setgid(8), "setgid");
        must(setuid(7), "setuid");
        use_pages();
        use_names();
        fill();
    } else if (argc == 2 && strcmp(argv[1], "evict") == 0) {
        evict();
    } else if (argc == 3 && strcmp(argv[1], "hold") == 0) {
        hold(argv[2]);
    } else {
        errx(2, "usage: nfs_tool serve|intrude|work|evict|hold FILE");
    }
    return 0;
}
