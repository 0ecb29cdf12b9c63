// SPDX-License-Identifier: GPL-2.0-only
/* Sorts with a comparison that ends in a tail call, and so returns into the C library. It prints how many it
 * made. With an argument, it first waits for a file of that name. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int comparisons;

static int compare(const void *first, const void *second)
{
    comparisons++;
    return strcmp(first, second);
}

int main(int count, char **words)
{
    char names[][8] = {"pear", "fig", "plum", "apple", "lime"};
    while (count > 1 && access(words[1], F_OK) != 0)
        usleep(10000);
    qsort(names, sizeof(names) / sizeof(*names), sizeof(*names), compare);
    printf("%d\n", comparisons);
    return 0;
}
