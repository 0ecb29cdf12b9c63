// SPDX-License-Identifier: GPL-2.0-only
/* A thousand functions to probe, crowd_000 to crowd_999. Nothing calls them. */
#include <linux/compiler.h>

#define ONE(digits)                                 \
    static __used noinline int crowd_##digits(void) \
    {                                               \
        return 1##digits;                           \
    }
#define TEN(d) \
    ONE(d##0) ONE(d##1) ONE(d##2) ONE(d##3) ONE(d##4) ONE(d##5) ONE(d##6) ONE(d##7) ONE(d##8) ONE(d##9)
#define HUNDRED(d) \
    TEN(d##0) TEN(d##1) TEN(d##2) TEN(d##3) TEN(d##4) TEN(d##5) TEN(d##6) TEN(d##7) TEN(d##8) TEN(d##9)

HUNDRED(0) HUNDRED(1) HUNDRED(2) HUNDRED(3) HUNDRED(4) HUNDRED(5) HUNDRED(6) HUNDRED(7) HUNDRED(8) HUNDRED(9)
