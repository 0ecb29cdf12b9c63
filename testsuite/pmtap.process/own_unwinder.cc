// SPDX-License-Identifier: GPL-2.0-only
// Sorts ten times with the C library's qsort. Every second comparison function throws through it.
#include <cstdio>
#include <cstdlib>

static bool throws;

static int compare(const void *first, const void *second)
{
    if (throws)
        throw 1;
    return *static_cast<const int *>(first) - *static_cast<const int *>(second);
}

int main()
{
    int caught = 0;
    for (int round = 0; round < 10; round++) {
        int numbers[] = {3, 1, 2};
        throws = round % 2;
        try {
            std::qsort(numbers, 3, sizeof(*numbers), compare);
        } catch (int) {
            caught++;
        }
    }
    std::printf("caught %d\n", caught);
}
