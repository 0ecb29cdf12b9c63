// SPDX-License-Identifier: GPL-2.0-only
/* What frames.c and variables.c share. */
#pragma once

#include <arpa/inet.h>
#include <err.h>

#define MUST(call) must(call, #call)

static inline int must(long result, const char *what)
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

/* 127.0.0.HOST, or fd00::HOST. */
static inline union address address_of(int family, unsigned host, uint16_t port)
{
    if (family == AF_INET6)
        return (union address){
            .six = {AF_INET6, htons(port), .sin6_addr.s6_addr = {0xfd, [15] = (uint8_t)host}}};
    return (union address){.four = {AF_INET, htons(port), .sin_addr = {htonl(0x7f000000 | host)}}};
}

static inline int bound_socket(int family, int type, int protocol, unsigned host, uint16_t port, int mark)
{
    const union address address = address_of(family, host, port);
    const int fd = MUST(socket(family, type, protocol));
    MUST(setsockopt(fd, SOL_SOCKET, SO_MARK, &mark, sizeof(mark)));
    MUST(bind(fd, &address.any, sizeof(address)));
    return fd;
}
