// SPDX-License-Identifier: GPL-2.0-only
#include "loader/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* At a time: more than a pipe holds, and too few for a flood to keep us here. */
enum {
    RELAY_CHUNKS = 16
};

struct error *relay_open(struct relay *relay, const struct output *output)
{
    *relay = (struct relay){{presenter_command_fd(&output->presenter), STDERR_FILENO}, {-1, -1}};
    for (int i = 0; i < 2 && output->settings->options.relay_command; i++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0)
            return error_errno(errno, "cannot make a pipe for a command's output");
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        relay->pipes[i] = ends[0];
        relay->inputs[i] = ends[1];
    }
    return NULL;
}

void relay_close_inputs(struct relay *relay)
{
    for (int i = 0; i < 2; i++)
        if (relay->pipes[i] >= 0)
            cleanup_close(&relay->inputs[i]);
}

void relay_pass_on(struct relay *relay, struct output *output)
{
    char chunk[16384];
    for (int i = 0; i < 2; i++) {
        for (int chunks = 0; relay->pipes[i] >= 0 && chunks < RELAY_CHUNKS; chunks++) {
            ssize_t got = read(relay->pipes[i], chunk, sizeof(chunk));
            if (got < 0)
                break;
            if (got == 0) {
                close(relay->pipes[i]);
                relay->pipes[i] = -1;
            } else {
                output_frame(output, i == 0 ? RUN_FRAME_COMMAND_OUTPUT : RUN_FRAME_ERRORS, chunk,
                             (size_t)got);
            }
        }
    }
}
