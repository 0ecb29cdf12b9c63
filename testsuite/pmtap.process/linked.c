// SPDX-License-Identifier: GPL-2.0-only
/* Calls the C library three times through its linkage table, passes a label once, and then a mark. */
#include <stdlib.h>
#include <sys/sdt.h>
#include <unistd.h>

static volatile long total;

static __attribute__((noinline)) void add_up(long count)
{
    for (long i = 0; i < 10; i++) {
        if (i == count)
            goto done;
        total += strtol("12", NULL, (int)i + 8);
    }
    total = 0;
done:
    total++;
}

int main(int argc, char **argv)
{
    (void)argv;
    add_up(argc + 2);
    STAP_PROBE(shop, closed);
    _exit(0);
}
