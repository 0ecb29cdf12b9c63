// SPDX-License-Identifier: GPL-2.0-only
// Skips every second return of functions that have made a tail call. Each skip leads to where the call would
// have returned. Then the same function is called from further down the stack.
#include <csetjmp>
#include <cstdio>

#define KEPT extern "C" __attribute__((noipa))

static std::jmp_buf outer, inner;

KEPT void maybe_jump(int round)
{
    if (round % 2)
        std::longjmp(outer, 1);
}

KEPT void maybe_throw(int round)
{
    if (round % 2)
        throw round;
}

KEPT void jump_within(int)
{
    if (!setjmp(inner))
        std::longjmp(inner, 1);
}

KEPT void probed_jump(int round)
{
    maybe_jump(round);
}

KEPT void probed_throw(int round)
{
    maybe_throw(round);
}

KEPT void probed_within(int round)
{
    jump_within(round);
}

KEPT void from_below(void (*function)(int))
{
    volatile char room[4096];
    function(0);
    room[0] = 0;
}

KEPT void call_jump(int round)
{
    if (!setjmp(outer))
        probed_jump(round);
    from_below(probed_jump);
}

KEPT void call_throw(int round)
{
    try {
        probed_throw(round);
    } catch (int) { // NOLINT(bugprone-empty-catch)
    }
    from_below(probed_throw);
    __asm__ volatile("");
}

int main()
{
    for (int round = 0; round < 10; round++) {
        call_jump(round);
        call_throw(round);
        probed_within(round);
    }
    std::puts("done");
}
