// SPDX-License-Identifier: GPL-2.0-only
/* The packets of variables.packets.stp, on devices of the guest's own. Each ends in "abcd". */
#include "workload.h"

#include <fcntl.h>
#include <linux/if_packet.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

static void shell(const char *command)
{
    // NOLINTNEXTLINE(cert-env33-c): the commands are constants
    if (system(command) != 0)
        errx(1, "%s failed", command);
}

static int open_tunnel(char digit)
{
    struct ifreq request = {.ifr_name = {'t', 'u', 'n', digit}, .ifr_flags = IFF_TUN | IFF_NO_PI};
    const int tunnel = MUST(open("/dev/net/tun", O_RDWR));
    MUST(ioctl(tunnel, TUNSETIFF, &request));
    return tunnel;
}

/* From host 2 behind tun2 to host 3 behind tun3. */
static void pass_through(int tunnel, int family, uint8_t protocol, void *payload, uint16_t size)
{
    union {
        struct iphdr header;
        uint16_t words[10];
    } four = {{.version = 4,
               .ihl = 5,
               .tot_len = htons(20 + size),
               .ttl = 9,
               .protocol = protocol,
               .saddr = inet_addr("10.2.0.2"),
               .daddr = inet_addr("10.3.0.3")}};
    uint32_t sum = 0;
    for (int i = 0; i < 10; i++)
        sum += four.words[i];
    sum = (sum & 0xffff) + (sum >> 16);
    four.header.check = (uint16_t) ~(sum + (sum >> 16));
    struct ip6_hdr six = {
        .ip6_flow = htonl(6u << 28), .ip6_plen = htons(size), .ip6_nxt = protocol, .ip6_hlim = 9};
    inet_pton(AF_INET6, "fd02::2", &six.ip6_src);
    inet_pton(AF_INET6, "fd03::3", &six.ip6_dst);
    struct iovec parts[] = {{&four, sizeof(four)}, {payload, size}};
    if (family == AF_INET6)
        parts[0] = (struct iovec){&six, sizeof(six)};
    MUST(writev(tunnel, parts, 2));
}

/* TCP goes to port 4820 and UDP to 4830, or to the next port if it is passed through. Each segment's flags
 * are also in its source port, and no two flags always agree. */
static void send_packets(int tunnel, int family)
{
    const int raw = bound_socket(family, SOCK_RAW, IPPROTO_TCP, 2, 0, 0);
    union address to = address_of(family, 3, 0);
    for (const char *flags = "\x15\x26\x38"; *flags; flags++) {
        struct {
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
        segment.header.th_dport = htons(4821);
        pass_through(tunnel, family, IPPROTO_TCP, &segment, sizeof(segment));
    }
    to = address_of(family, 3, 4830);
    MUST(sendto(bound_socket(family, SOCK_DGRAM, 0, 2, 4839, 4839), "abcd", 4, 0, &to.any, sizeof(to)));
    struct {
        struct udphdr header;
        char data[4];
    } datagram = {{.uh_sport = htons(4839), .uh_dport = htons(4831), .uh_ulen = htons(12)},
                  {'a', 'b', 'c', 'd'}};
    pass_through(tunnel, family, IPPROTO_UDP, &datagram, sizeof(datagram));
}

static void send_frame(const char *device, const void *frame, size_t size)
{
    const struct sockaddr_ll link = {AF_PACKET, .sll_ifindex = (int)if_nametoindex(device)};
    MUST(sendto(MUST(socket(AF_PACKET, SOCK_RAW, 0)), frame, size, 0, (const void *)&link, sizeof(link)));
}

#define EVERYONE "\xff\xff\xff\xff\xff\xff"
#define STATION(last) "\2\0\0\0\0" last

/* veth0 and veth2 are the far ends of the bridge's ports. The bytes of the spanning tree's fields count
 * from 1. */
static void send_frames(void)
{
    static const char request[] =
        EVERYONE STATION("\x0a") "\x08\x06"
                                 "\0\1\x08\0\6\4\0\1" STATION("\x0a") "abcd" STATION("\x0c") "\x0a\x09\0\2"
                                                                                             "abcd";
    char tree[56] = EVERYONE STATION("\x0d") "\0\x2a\x42\x42\x03";
    for (char i = 1; i <= 35; i++)
        tree[16 + i] = i;
    for (char i = 0; i < 4; i++)
        tree[52 + i] = (char)('a' + i);
    shell("ip link add type veth && ip link add type veth && brctl addbr br0 && brctl addif br0 veth1 && "
          "brctl addif br0 veth3 && ip link set br0 address 02:00:00:00:00:0b && ip address add 10.9.0.2/1 "
          "dev br0 && "
          "for device in veth0 veth1 veth2 veth3 br0; do ip link set $device up; done && sleep 2");
    send_frame("veth0", request, sizeof(request) - 1);
    send_frame("veth0", tree, sizeof(tree));
    send_frame("br0", tree, sizeof(tree));
    shell("for device in br0 veth0 veth2; do ip link delete $device; done");
}

int main(void)
{
    const int tunnel = open_tunnel('2');
    open_tunnel('3');
    shell("for n in 2 3; do ip link set tun$n up && ip address add 10.$n.0.1/24 dev tun$n && "
          "ip address add fd0$n::1/64 dev tun$n; done");
    send_packets(tunnel, AF_INET);
    send_packets(tunnel, AF_INET6);
    send_frames();
    return 0;
}
