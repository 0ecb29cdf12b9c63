// SPDX-License-Identifier: GPL-2.0-only
/* Opens one file many times, which is the same work each time. */
#include <fcntl.h>
#include <unistd.h>

int main(void)
{
    for (int i = 0; i < 200; i++)
        close(open("/bin/busybox", O_RDONLY));
    return 0;
}
