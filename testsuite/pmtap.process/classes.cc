// SPDX-License-Identifier: GPL-2.0-only
// Methods whose objects have base classes and a static member, and a mark in an inlined function.
#include <sys/sdt.h>

struct Named {
    long id = 11, size = 12;
};

struct Counted {
    long uses = 21;
};

struct Span {
    long first, second, third;
};

struct Box : Named, Counted {
    static long made;
    long size = 32;
    Span span(long start);
};

long Box::made = 41;

static inline __attribute__((always_inline)) void announce(long start)
{
    volatile long shown = start + 1;
    STAP_PROBE1(box, announced, shown);
}

__attribute__((noipa)) Span Box::span(long start)
{
    volatile long shown = 0;
    announce(start);
    return {start + shown, size, uses};
}

int main()
{
    Box box;
    return box.span(50).first != 50;
}
