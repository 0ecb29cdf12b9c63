// SPDX-License-Identifier: GPL-2.0-only
/* For each line of input, makes a tail call that passes a mark, and tells whether it is as it started. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
#define _SDT_HAS_SEMAPHORES 1
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sdt.h>

#define KEPT static __attribute__((noipa))

extern const char code_start[] __asm__("__executable_start"), code_end[] __asm__("etext");

volatile unsigned short restores_passed_semaphore __attribute__((section(".probes")));

KEPT void pass_mark(void)
{
    STAP_PROBE(restores, passed);
}

KEPT void probed_forward(void)
{
    pass_mark();
}

int main(void)
{
    const size_t size = (size_t)(code_end - code_start);
    char *original = malloc(size), line[8];

    if (!original)
        return 1;
    memcpy(original, code_start, size);
    while (fgets(line, sizeof(line), stdin)) {
        probed_forward();
        printf("code %s, semaphore %d\n", memcmp(original, code_start, size) ? "changed" : "whole",
               restores_passed_semaphore);
        fflush(stdout);
    }
    free(original);
    return 0;
}
