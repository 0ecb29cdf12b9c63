// SPDX-License-Identifier: GPL-2.0-only
/* Marks whose arguments are global variables, which x86-64 gives by their symbols. */
#include <sys/sdt.h>

int total;
struct {
    long first, second;
} pair;
static short table[4];

/* The name of a Rust function, so its parameters are not taken to be C's. */
__attribute__((noipa)) long weigh(long index) __asm__("_ZN4shop5weigh17h0123456789abcdefE");

long weigh(long index)
{
    STAP_PROBE3(shop, weighed, total, pair.second, table[index]);
    return index - 50;
}

int main(int count, char **words)
{
    (void)words;
    total = count - 8;
    pair.second = count + 20;
    table[count + 1] = (short)(count - 301);
    return weigh(count + 1) > 0;
}
