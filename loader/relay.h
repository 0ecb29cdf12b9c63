// SPDX-License-Identifier: GPL-2.0-only
/* Where the children of pmtap-run write: to the user or, with --relay-command, into frames. */
#pragma once

#include "loader/output.h"

/* Each pair is of standard output and standard error. */
struct relay {
    int inputs[2]; /* for the children */
    int pipes[2];  /* what they wrote; -1 where nothing is relayed, or no more */
};

#define RELAY_UNOPENED ((struct relay){.pipes = {-1, -1}})

MUST_CHECK struct error *relay_open(struct relay *relay, const struct output *output);
/* Once no more children will be started. */
void relay_close_inputs(struct relay *relay);
/* Passes on what has been written, without waiting for more. */
void relay_pass_on(struct relay *relay, struct output *output);
