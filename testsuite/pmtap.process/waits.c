// SPDX-License-Identifier: GPL-2.0-only
/* Prints a line, and calls `finish` once its input has a byte or has ended. */
#include <unistd.h>

static __attribute__((noipa)) int finish(ssize_t count)
{
    return count < 0;
}

int main(void)
{
    char byte;
    return write(STDOUT_FILENO, "\n", 1) != 1 || finish(read(STDIN_FILENO, &byte, 1));
}
