// SPDX-License-Identifier: GPL-2.0-only
#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT_ARGUMENTS(format)                \
    ({                                          \
        va_list args;                           \
        va_start(args, format);                 \
        char *text_ = xvasprintf(format, args); \
        va_end(args);                           \
        text_;                                  \
    })

struct error *error_new(const char *format, ...)
{
    struct error *error = xcalloc(1, sizeof(*error));
    error->message = FORMAT_ARGUMENTS(format);
    return error;
}

struct error *error_errno(int code, const char *format, ...)
{
    AUTO_FREE char *action = FORMAT_ARGUMENTS(format);
    struct error *error = error_new("%s: %s", action, strerror(code));
    error->code = code;
    return error;
}

struct error *error_wrap(struct error *error, const char *format, ...)
{
    AUTO_FREE char *context = FORMAT_ARGUMENTS(format);
    AUTO_FREE char *cause = error->message;
    error->message = xasprintf("%s: %s", context, cause);
    return error;
}

struct error *error_hint(struct error *error, const char *format, ...)
{
    char *hint = FORMAT_ARGUMENTS(format);
    free(error->hint);
    error->hint = hint;
    return error;
}

void error_free(struct error *error)
{
    if (!error)
        return;
    free(error->message);
    free(error->hint);
    free(error);
}

int error_report(struct error *error)
{
    if (!error)
        return 0;
    fprintf(stderr, "pmtap: error: %s\n", error->message);
    if (error->hint)
        fprintf(stderr, "pmtap: hint: %s\n", error->hint);
    error_free(error);
    return 1;
}

void notice(const char *format, ...)
{
    AUTO_FREE char *text = FORMAT_ARGUMENTS(format);
    fprintf(stderr, "pmtap: %s\n", text);
}
