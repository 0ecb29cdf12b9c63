// SPDX-License-Identifier: GPL-2.0-only
#pragma once

extern int names_calls;

/* A function under exactly this symbol: called through a pointer, it is neither inlined nor renamed. */
#define NAMED_FUNCTION(name, symbol, ...)                           \
    static void name##_code(void) __asm__(symbol);                  \
    static void name##_code(void)                                   \
    {                                                               \
        WRITE_ONCE(names_calls, READ_ONCE(names_calls) + __LINE__); \
        __VA_ARGS__;                                                \
    }                                                               \
    static void (*volatile name)(void) = name##_code

void names_call_second(void);
