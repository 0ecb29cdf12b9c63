// SPDX-License-Identifier: GPL-2.0-only
/* Writes each argument to /proc/known, from a selected task. Another task does the same meanwhile,
 * unselected. */
#include "marks.h"

#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>

static void make_requests(char **requests)
{
    int known = open("/proc/known", O_WRONLY | O_CLOEXEC);
    for (; *requests; requests++)
        if (write(known, *requests, strlen(*requests)) < 0)
            err(1, "cannot ask for '%s'", *requests);
    close(known);
}

int main(int argc, char **argv)
{
    (void)argc;
    start_recording();
    select_task();
    if (fork() == 0) {
        make_requests(argv + 1);
        return 0;
    }
    make_requests(argv + 1);
    int status = 1;
    wait(&status);
    deselect_task();
    stop_recording();
    return status != 0;
}
