// SPDX-License-Identifier: GPL-2.0-only
/* Makes a tail call. Two children then tell whether their code at its return site has changed as the parent's
 * has: one of the same user, and one of another. */
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEPT static __attribute__((noipa))

static volatile struct shared {
    const unsigned char *site;
    unsigned char code;
    int ready, turn;
} * shared;

KEPT void note_site(void)
{
    shared->site = __builtin_return_address(0);
    shared->code = *shared->site;
}

KEPT void probed_forward(void)
{
    note_site();
}

static void compare_as(uid_t user, int turn)
{
    if (setuid(user) != 0)
        _exit(1);
    shared->ready++;
    while (shared->turn != turn)
        usleep(1000);
    dprintf(STDOUT_FILENO, "user %u: %s\n", user, *shared->site == shared->code ? "probed" : "untouched");
    _exit(0);
}

int main(void)
{
    shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (int turn = 1; turn <= 2; turn++) {
        if (!fork())
            compare_as(turn == 1 ? 0 : 1000, turn);
        while (shared->ready != turn)
            usleep(1000);
    }
    probed_forward();
    for (shared->turn = 1; shared->turn <= 2; shared->turn++)
        wait(NULL);
    return 0;
}
