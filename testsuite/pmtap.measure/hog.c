// SPDX-License-Identifier: GPL-2.0-only
/* Starts a real-time task that holds CPU 1 until it is killed, and prints its pid. */
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

int main(void)
{
    cpu_set_t second;
    const pid_t child = fork();
    if (child == 0) {
        close(STDOUT_FILENO);
        for (;;)
            continue;
    }
    CPU_ZERO(&second);
    CPU_SET(1, &second);
    if (child < 0 || sched_setaffinity(child, sizeof(second), &second) != 0 ||
        sched_setscheduler(child, SCHED_FIFO, &(struct sched_param){.sched_priority = 99}) != 0)
        return 1;
    printf("%d\n", child);
    return 0;
}
