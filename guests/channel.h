// SPDX-License-Identifier: GPL-2.0-only
/* The host's end of the line to a running guest's agent. It also watches for the guest's death or silence. */
#pragma once

#include "base/frame.h"
#include "guests/agent/protocol.h"
#include "guests/qemu.h"

struct channel {
    struct qemu qemu;
    unsigned timeout; /* host seconds that the guest may leave a question unanswered */
    bool show_console;
    int wake_fd; /* channel_receive() returns when this is readable; -1 for none */

    struct strbuf unsent;
    struct frame_reader answers;
    struct strbuf console; /* the latest output */
    unsigned silent_ms;
    bool pinged;
};

/* Queues a frame. It is sent while channel_receive() waits. */
void channel_send(struct channel *channel, enum agent_frame kind, const void *payload, size_t size);
/* Waits for the next answer. Its kind is 0 when wake_fd ended the wait. */
MUST_CHECK struct error *channel_receive(struct channel *channel, struct frame *answer);
/* Ends the guest too. */
void channel_close(struct channel *channel);
