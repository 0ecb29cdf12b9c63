// SPDX-License-Identifier: GPL-2.0-only
/* The thread that asks the module to start, serve and finish. Handlers on it may wait for the rings' reader.
 */
#pragma once

#include "base/error.h"

#include <pthread.h>
#include <stdbool.h>

enum driver_news {
    CONTROL_LIVE, /* `begin` has run, and probes are firing */
    CONTROL_DONE,
};

struct control_thread {
    pthread_t thread;
    int device;
    int news[2];       /* a pipe: read a byte of enum driver_news from the first */
    int start_failure; /* errno, once it is done */
};

MUST_CHECK struct error *control_thread_start(struct control_thread *control, int device);
/* After CONTROL_DONE. */
void control_thread_join(struct control_thread *control);

/* What the errno of a request means. */
MUST_CHECK struct error *control_thread_failure(int code, const char *action);
