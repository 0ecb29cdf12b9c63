// SPDX-License-Identifier: GPL-2.0-only
/* Prints lines of operands and of what the CPU and the C library make of them, for tst.floating-point.stp. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t bits(double value)
{
    uint64_t word;
    memcpy(&word, &value, sizeof(word));
    return isnan(value) ? UINT64_C(0x7ff8000000000000) : word;
}

/* A special value, any bits at all, or one of a size at which sums and roundings have something to do. */
static double pick(void)
{
    static const double special[] = {0,
                                     -0.0,
                                     1,
                                     -1,
                                     0.5,
                                     2.5,
                                     -3.5,
                                     0.125,
                                     1e-9,
                                     0x1p63,
                                     0x1p-1074,
                                     0x1p-1022,
                                     0x1.fffffffffffffp1023,
                                     INFINITY,
                                     -INFINITY,
                                     NAN};
    const uint64_t word = (uint64_t)mrand48() << 32 ^ (uint32_t)mrand48();
    double value;
    memcpy(&value, &word, sizeof(value));
    switch (lrand48() % 4) {
    case 0:
        return special[lrand48() % 16];
    case 1:
        return value;
    default:
        return ldexp((double)((int64_t)word >> lrand48() % 60), (int)(lrand48() % 70) - 70);
    }
}

static void write_case(void)
{
    const double a = pick(), b = pick();
    const float narrow = (float)a;
    const int64_t whole = (int64_t)bits(b) >> lrand48() % 64;
    const int places = (int)(lrand48() % 19);
    uint32_t word;
    memcpy(&word, &narrow, sizeof(word));
    const double results[] = {a,     b, a + b, a - b, a * b, a / b, remainder(a, b), sqrt(a), (double)whole,
                              narrow};
    char decimal[32];
    snprintf(decimal, sizeof(decimal), "%ld.%03lde%ld", mrand48(), lrand48() % 1000, lrand48() % 30 - 15);
    for (size_t i = 0; i < 10; i++)
        printf("%" PRId64 " ", (int64_t)bits(results[i]));
    printf("%" PRId64 " %" PRIu32 " %d%d%d %s %" PRId64, whole, isnan(narrow) ? 0x7fc00000 : word, a == b,
           a < b, a <= b, decimal, (int64_t)bits(strtod(decimal, NULL)));
    if (fabs(a) < 0x1p63)
        printf(" %d %.*f %ld,%ld,%ld,%ld,%ld", places, places, a, lrint(a), (long)a, (long)floor(a),
               (long)ceil(a), lround(a));
    putchar('\n');
}

int main(int argc, char **argv)
{
    for (long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0; count--;)
        write_case();
    return 0;
}
