// SPDX-License-Identifier: GPL-2.0-only
/* One boot of a guest, as requests to its agent. */
#pragma once

#include "guests/channel.h"

#define AUTO_SESSION CLEANUP(session_close)

/* Is handed bytes, cut anywhere. Returns false to ask the command to end, and is still handed the rest. */
typedef bool output_callback(void *context, const void *bytes, size_t size);

struct guest_command {
    const char *const *argv;
    bool stop_children;         /* a stop reaches them too */
    output_callback *on_output; /* NULL sends it to standard output */
    void *context;
    struct strbuf *input; /* NULL, or where on_output leaves bytes for the command: see AGENT_INPUT_FD */
};

struct session {
    struct channel channel;
    struct strbuf text; /* what the agent said about the last request */
};

/* Returns when the agent is ready. The session must be zeroed, and must be closed even after a failure. */
MUST_CHECK struct error *session_boot(struct session *session, const struct qemu_config *config,
                                      unsigned timeout);
void session_close(struct session *session);

MUST_CHECK struct error *session_put(struct session *session, const char *path, mode_t mode,
                                     const struct strbuf *bytes);
MUST_CHECK struct error *session_load(struct session *session, const char *path);
/* Copies the files that match a glob to the same paths below `root`. */
MUST_CHECK struct error *session_get(struct session *session, const char *pattern, const char *root);
/* SIGINT, SIGTERM and SIGHUP reach the command as SIGTERM. The status is as waitpid() gives it. */
MUST_CHECK struct error *session_run(struct session *session, const struct guest_command *command,
                                     int *status);
/* Fails if the kernel has warned, or holds a pmtap module other than those expected. */
MUST_CHECK struct error *session_finish(struct session *session, const string_vec *expected_modules);
