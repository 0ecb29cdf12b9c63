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

// The name of the caller has 2,048 letters.
#define PASTE(a, b) a##b
#define TWICE(a) PASTE(a, a)
#define SIXTEEN_TIMES(a) TWICE(TWICE(TWICE(TWICE(a))))
#define LONG_NAME SIXTEEN_TIMES(SIXTEEN_TIMES(longname))

extern "C" __attribute__((noipa)) void leaf()
{
    __asm__ volatile("");
}

extern "C" __attribute__((noipa)) void LONG_NAME()
{
    leaf();
    __asm__ volatile("");
}

int main()
{
    Box box;
    LONG_NAME();
    leaf();
    LONG_NAME();
    return box.span(50).first != 50;
}
