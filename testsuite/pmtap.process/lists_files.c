// SPDX-License-Identifier: GPL-2.0-only
/* Asks the C library for the loaded files in two ways: as a garbage collector does, and as an older unwinder
 * does. */
#define _GNU_SOURCE
#include <link.h>
#include <stdio.h>

struct query {
    const void *code;
    long files;
};

static int count_file(struct dl_phdr_info *file, size_t size, void *query)
{
    ((struct query *)query)->files++;
    return 0;
}

static struct query listing[2], search;

__attribute__((noipa)) static long probed_list(void)
{
    dl_iterate_phdr(count_file, listing);
    return listing->files;
}

/* Whether its return address is the true one afterwards, which an unwinder would now read. */
__attribute__((noipa)) static int probed_unwind(void)
{
    extern const char __executable_start[], etext[];
    search.code = (const void *)probed_unwind;
    dl_iterate_phdr(count_file, &search);
    const char *caller = ((const char *volatile *)__builtin_frame_address(0))[1];
    return __executable_start <= caller && caller < etext;
}

int main(void)
{
    const long files = probed_list();
    printf("%d %d\n", files > 0, probed_unwind());
}
