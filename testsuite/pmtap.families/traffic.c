// SPDX-License-Identifier: GPL-2.0-only
/* Sends the guest packets that each move one of its IP or TCP counters, a different number of times for each.
 */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static long must(long result, const char *what)
{
    if (result < 0)
        err(1, "%s", what);
    return result;
}

static void shell(const char *command)
{
    // NOLINTNEXTLINE(cert-env33-c): the commands are constants
    if (system(command) != 0)
        errx(1, "%s failed", command);
}

static void inject(int tunnel, int count, const char *to, uint16_t size, uint16_t fragment)
{
    union {
        struct iphdr header;
        uint16_t words[1000];
    } packet = {.header = {.version = 4,
                           .ihl = 5,
                           .tot_len = htons(size),
                           .frag_off = htons(fragment),
                           .ttl = 9,
                           .protocol = 253,
                           .saddr = inet_addr("10.7.0.2"),
                           .daddr = inet_addr(to)}};
    uint32_t sum = 0;
    for (int i = 0; i < 10; i++)
        sum += packet.words[i];
    sum = (sum & 0xffff) + (sum >> 16);
    packet.header.check = (uint16_t) ~(sum + (sum >> 16));
    while (count--)
        must(write(tunnel, &packet, size), "write");
}

static void inject_six(int tunnel)
{
    struct ip6_hdr packet = {.ip6_flow = htonl(6u << 28), .ip6_nxt = IPPROTO_NONE, .ip6_hlim = 9};
    inet_pton(AF_INET6, "fd07::2", &packet.ip6_src);
    inet_pton(AF_INET6, "fd07::3", &packet.ip6_dst);
    must(write(tunnel, &packet, sizeof(packet)), "write");
}

static void route(void)
{
    struct ifreq request = {.ifr_name = "tun7", .ifr_flags = IFF_TUN | IFF_NO_PI};
    const int tunnel = (int)must(open("/dev/net/tun", O_RDWR), "/dev/net/tun");
    must(ioctl(tunnel, TUNSETIFF, &request), "TUNSETIFF");
    shell("ip address add 10.7.0.1/24 dev tun7 && ip link set tun7 mtu 1000 up");
    inject(tunnel, 2, "10.8.0.1", 40, 0);
    shell("cd /proc/sys/net/ipv4 && echo 1 >ip_forward && echo 1 >ipfrag_time");
    inject(tunnel, 3, "10.8.0.1", 40, 0);
    inject(tunnel, 4, "10.7.0.3", 40, 0);
    inject(tunnel, 5, "10.7.0.3", 1200, 0);
    inject(tunnel, 6, "10.7.0.3", 1200, IP_DF);
    inject(tunnel, 7, "10.7.0.1", 40, 0);
    inject(tunnel, 1, "10.7.0.1", 44, IP_MF);
    shell("ip link set tun7 mtu 1500 && ip address add fd07::1/64 dev tun7");
    shell("echo 1 >/proc/sys/net/ipv6/conf/all/forwarding");
    inject_six(tunnel);
}

/* Without waiting for an answer. */
static int call(int family, uint16_t port, int (*operation)(int, const struct sockaddr *, socklen_t))
{
    const struct sockaddr_in four = {AF_INET, htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const struct sockaddr_in6 six = {AF_INET6, htons(port), .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    const int fd = (int)must(socket(family, SOCK_STREAM | SOCK_NONBLOCK, 0), "socket");
    operation(fd, family == AF_INET ? (const void *)&four : (const void *)&six, sizeof(six));
    return fd;
}

/* Gives the two ends of a connection. Its listener has room for one that waits. */
static void pair(int family, uint16_t port, int ends[2])
{
    const int listener = call(family, port, bind);
    must(listen(listener, 0), "listen");
    ends[0] = call(family, port, connect);
    ends[1] = (int)must(accept(listener, NULL, NULL), "accept");
}

static void abort_connection(int fd)
{
    setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    close(fd);
}

/* Port 4700 refuses, 4701 overflows at a call and at its repeat, and 4702 puts off an acknowledgement. */
static void converse(void)
{
    int ends[2], waiting[2][2];
    close(call(AF_INET, 4700, connect));
    for (int i = 0; i < 2; i++) {
        const int family = i ? AF_INET6 : AF_INET;
        pair(family, 4701, ends);
        abort_connection(ends[0]);
        waiting[i][0] = call(family, 4701, connect);
        waiting[i][1] = call(family, 4701, connect);
    }
    pair(AF_INET, 4702, ends);
    setsockopt(ends[1], IPPROTO_TCP, TCP_QUICKACK, &(int){0}, sizeof(int));
    must(write(ends[0], "a", 1), "write");
    usleep(1600000);
    for (int i = 0; i < 4; i++)
        abort_connection(waiting[i / 2][i % 2]);
    abort_connection(ends[0]);
}

static void press(void)
{
    static char bytes[1 << 20];
    int ends[2];
    shell("echo 1 2 100000 >/proc/sys/net/ipv4/tcp_mem");
    pair(AF_INET, 4703, ends);
    for (int i = 0; i < 8 && write(ends[0], bytes, sizeof(bytes)) > 0; i++)
        continue;
    abort_connection(ends[0]);
}

int main(void)
{
    route();
    converse();
    press();
    return 0;
}
