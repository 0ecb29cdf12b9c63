// SPDX-License-Identifier: GPL-2.0-only
#include "portable/wide.h"

struct pt_wide pt_wide_multiply(struct pt_wide a, struct pt_wide b)
{
    struct pt_wide product = {{0}};
    for (int i = 0; i < PT_WIDE_WORDS; i++) {
        pt_u64 carry = 0;
        for (int j = 0; i + j < PT_WIDE_WORDS; j++) {
            unsigned __int128 part =
                (unsigned __int128)a.words[i] * b.words[j] + product.words[i + j] + carry;
            product.words[i + j] = (pt_u64)part;
            carry = (pt_u64)(part >> 64);
        }
    }
    return product;
}

struct pt_wide pt_wide_subtract(struct pt_wide a, struct pt_wide b)
{
    pt_u64 borrow = 0;
    for (int i = 0; i < PT_WIDE_WORDS; i++) {
        unsigned __int128 difference = (unsigned __int128)a.words[i] - b.words[i] - borrow;
        a.words[i] = (pt_u64)difference;
        borrow = (pt_u64)(difference >> 64) & 1;
    }
    return a;
}

struct pt_wide pt_wide_divide(struct pt_wide dividend, pt_u64 divisor)
{
    struct pt_wide quotient = {{0}};
    pt_u64 remainder = 0;
    for (int i = PT_WIDE_WORDS - 1; i >= 0; i--) {
        if (remainder == 0) {
            quotient.words[i] = dividend.words[i] / divisor;
            remainder = dividend.words[i] % divisor;
            continue;
        }
        for (int bit = 63; bit >= 0; bit--) {
            bool carried = remainder >> 63;
            remainder = remainder << 1 | (dividend.words[i] >> bit & 1);
            if (carried || remainder >= divisor) {
                remainder -= divisor;
                quotient.words[i] |= 1ULL << bit;
            }
        }
    }
    return quotient;
}

struct pt_wide pt_scaled_variance(pt_u64 count, struct pt_wide sum, const pt_u64 squares[3])
{
    struct pt_wide wide_squares = {{squares[0], squares[1], squares[2]}};
    return pt_wide_subtract(pt_wide_multiply(wide_squares, (struct pt_wide){{count}}),
                            pt_wide_multiply(sum, sum));
}
