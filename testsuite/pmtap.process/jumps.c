// SPDX-License-Identifier: GPL-2.0-only
/* The longjmp of skips.cc, for a C library that has no C++. */
#include <setjmp.h>

static jmp_buf caller;

static __attribute__((noipa)) void jump_if(int is_wanted)
{
    if (is_wanted)
        longjmp(caller, 1);
}

static __attribute__((noipa)) void probed_jump(int is_wanted)
{
    jump_if(is_wanted);
}

static __attribute__((noipa)) void call_from_below(void)
{
    volatile char room[4096];
    probed_jump(0);
    room[0] = 0;
    (void)room;
}

static __attribute__((noipa)) void skip_a_return(void)
{
    if (!setjmp(caller))
        probed_jump(1);
    call_from_below();
}

int main(void)
{
    for (int round = 0; round < 5; round++)
        skip_a_return();
    return 0;
}
