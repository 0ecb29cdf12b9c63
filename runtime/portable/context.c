// SPDX-License-Identifier: GPL-2.0-only
/* Run-time errors. The first one in a handler stands. */
#include "portable/format.h"

static void stop(struct pt_context *c, enum pt_handler_state state, pt_u32 where, const char *format,
                 const struct pt_argument *argument)
{
    struct pt_sink sink = {.bytes = c->error_text, .size = sizeof(c->error_text) - 1};
    if (c->state != PT_RUNNING)
        return;
    c->state = state;
    c->error_where = where;
    pt_format(&sink, format, argument, 1);
    c->error_text[sink.length < sink.size ? sink.length : sink.size] = '\0';
}

void pt_fail(struct pt_context *c, pt_u32 where, const char *message)
{
    stop(c, PT_FAILED, where, "%s", &(struct pt_argument)PT_STRING_ARGUMENT(message));
}

void pt_fail_number(struct pt_context *c, pt_u32 where, const char *format, pt_s64 number)
{
    stop(c, PT_FAILED, where, format, &(struct pt_argument)PT_NUMBER_ARGUMENT(number));
}

void pt_exhaust(struct pt_context *c, pt_u32 where, const char *message)
{
    stop(c, PT_EXHAUSTED, where, "%s", &(struct pt_argument)PT_STRING_ARGUMENT(message));
}
