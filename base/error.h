// SPDX-License-Identifier: GPL-2.0-only
/* A failure of the system, returned to the caller. NULL means success. Script mistakes are diagnostics. */
#pragma once

#include "base/alloc.h"

struct error {
    char *message; /* the action, the object and the cause */
    char *hint;    /* what the user can do, or NULL */
    int code;      /* errno, or 0 */
};

/* Returns from the calling function when `call` fails. */
#define TRY(call)                        \
    do {                                 \
        struct error *failure_ = (call); \
        if (failure_)                    \
            return failure_;             \
    } while (0)

#define ERROR_RESULT MUST_CHECK __attribute__((returns_nonnull))

ERROR_RESULT struct error *error_new(const char *format, ...) PRINTF_LIKE(1, 2);
/* Appends ": " and the text of `code`. */
ERROR_RESULT struct error *error_errno(int code, const char *format, ...) PRINTF_LIKE(2, 3);
/* Puts the context and ": " before the message. */
ERROR_RESULT struct error *error_wrap(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
ERROR_RESULT struct error *error_hint(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_free(struct error *error);
/* Prints and frees the error, if any. Returns the exit status that it calls for: 1, or 0 for NULL. */
int error_report(struct error *error);

/* A line on standard error that is neither a result nor a failure. */
void notice(const char *format, ...) PRINTF_LIKE(1, 2);
