// SPDX-License-Identifier: GPL-2.0-only
/* Reaches `end` from a signal's handler, for building without frame pointers. */
#include <signal.h>

#define KEPT static __attribute__((noipa))
/* Keeps the call before it from becoming a jump. */
#define GOES_ON() __asm__ volatile("")

KEPT void end(void)
{
    GOES_ON();
}

KEPT void handle(int signal)
{
    (void)signal;
    end();
    GOES_ON();
}

KEPT void interrupted(void)
{
    raise(SIGUSR1);
    GOES_ON();
}

int main(void)
{
    signal(SIGUSR1, handle);
    interrupted();
    return 0;
}
