// SPDX-License-Identifier: GPL-2.0-only
/* The stable name of each kind of diagnostic. The test suite demands a test for every one. */
#pragma once

#define DIAG_TAGS(X)             \
    /* Reading */                \
    X(D_BAD_CHARACTER)           \
    X(D_BAD_NUMBER)              \
    X(D_UNTERMINATED)            \
    X(D_SYNTAX)                  \
    X(D_PLACEHOLDER)             \
    X(D_TOO_LONG)                \
    X(D_TOO_DEEP)                \
    X(D_CONDITIONAL)             \
    X(D_MACRO)                   \
    X(D_NO_ARGUMENT)             \
    /* Probe points */           \
    X(D_NO_PROBES)               \
    X(D_UNKNOWN_POINT)           \
    X(D_POINT_ARGUMENT)          \
    X(D_NO_FUNCTION)             \
    X(D_NO_STATEMENT)            \
    X(D_NO_TRACEPOINT)           \
    X(D_NO_MODULE)               \
    X(D_UNSAFE_FUNCTION)         \
    X(D_TOO_MANY_PROBES)         \
    X(D_ALIAS_LOOP)              \
    X(D_PROBE_CONDITION)         \
    X(D_UNSUPPORTED)             \
    /* Names */                  \
    X(D_DUPLICATE)               \
    X(D_UNKNOWN_FUNCTION)        \
    X(D_UNKNOWN_GLOBAL)          \
    X(D_ARG_COUNT)               \
    X(D_NOT_ASSIGNABLE)          \
    X(D_NOT_GLOBAL)              \
    X(D_KEY_COUNT)               \
    X(D_MISPLACED)               \
    X(D_NOT_LITERAL)             \
    X(D_RANGE)                   \
    /* Types and context */      \
    X(D_TYPE)                    \
    X(D_NO_VALUE)                \
    X(D_FORMAT)                  \
    X(D_REGEX)                   \
    X(D_HISTOGRAM)               \
    X(D_CONTEXT)                 \
    X(D_EVENT)                   \
    X(D_FOREACH_CHANGE)          \
    /* The kernel's variables */ \
    X(D_NO_VARIABLE)             \
    X(D_NO_MEMBER)               \
    X(D_NO_TYPE)                 \
    X(D_C_TYPE)                  \
    X(D_UNAVAILABLE)             \
    X(D_NEEDS_DWARF)             \
    X(D_GURU)                    \
    /* Warnings */               \
    X(W_NEVER_ASSIGNED)          \
    X(W_UNUSED)                  \
    X(W_UNREADABLE)              \
    X(W_NO_EFFECT)               \
    X(W_UNKNOWN_LIMIT)           \
    X(W_ROOT_ALONE)              \
    X(W_NO_SYSCALL)              \
    X(W_PARTIAL_FUNCTION)        \
    X(W_MODULE_NOT_LOADED)

enum diag_tag {
#define X(tag) tag,
    DIAG_TAGS(X)
#undef X
};
