// SPDX-License-Identifier: GPL-2.0-only
/* Blocks SIGHUP and SIGQUIT, then an empty set from a page that it has not touched, and then only asks. */
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
    unsigned long set = 5;
    const void *untouched = mmap(NULL, sizeof(set), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return syscall(SYS_rt_sigprocmask, SIG_BLOCK, &set, NULL, sizeof(set)) ||
           syscall(SYS_rt_sigprocmask, SIG_BLOCK, untouched, NULL, sizeof(set)) ||
           syscall(SYS_rt_sigprocmask, SIG_BLOCK, NULL, &set, sizeof(set));
}
