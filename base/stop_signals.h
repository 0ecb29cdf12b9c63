// SPDX-License-Identifier: GPL-2.0-only
/* SIGINT, SIGTERM and SIGHUP as input on a descriptor, so that they end a run and not the process. */
#pragma once

#include "base/error.h"

#include <signal.h>
#include <stdbool.h>

struct stop_signals {
    int fd; /* readable when a signal has come */
    sigset_t old_mask;
};

MUST_CHECK struct error *stop_signals_open(struct stop_signals *signals);
/* Whether any came since the last call. Never waits. */
bool stop_signals_take(const struct stop_signals *signals);
/* Whether any call of that, on any descriptor, has found one. */
bool stop_signals_came(void);
void stop_signals_close(struct stop_signals *signals);
