// SPDX-License-Identifier: GPL-2.0-only
/*
 * The frames (base/frame.h) between pmtap and the agent, which is a guest's init.
 * The agent starts with an AGENT_DONE, and ends its answer to each request with another.
 */
#pragma once

#include <stdint.h>

#define AGENT_WORK_FOLDER "/work"
#define AGENT_BOOT_MODULES "/boot" /* loaded in the order of their names, to reach the port */
#define AGENT_INPUT_FD 32          /* above all of the agent's own */

enum agent_frame {
    /* Requests */
    AGENT_PUT = 1,        /* struct agent_put, the path, a NUL, the bytes */
    AGENT_SET_TIME,       /* int64_t: seconds since 1970 */
    AGENT_LOAD,           /* the path of a module, a NUL */
    AGENT_GET,            /* a glob, a NUL */
    AGENT_RUN,            /* each argument and its NUL; the result is the wait status */
    AGENT_RUN_WITH_INPUT, /* the same, and the command can read AGENT_INPUT from AGENT_INPUT_FD */
    AGENT_FINISH, /* the modules that may stay, between spaces; what is wrong comes back as AGENT_TEXT */

    /* Allowed at any time, and never answered with AGENT_DONE */
    AGENT_STOP,       /* SIGTERM to the command */
    AGENT_STOP_GROUP, /* the same, to its children too */
    AGENT_INPUT,      /* bytes, which the command must be waiting for */
    AGENT_PING,       /* comes back unchanged */

    /* Answers */
    AGENT_DONE, /* int32_t: the result, or a negative errno */
    AGENT_FILE, /* the path, a NUL, the bytes */
    AGENT_STDOUT,
    AGENT_STDERR,
    AGENT_TEXT, /* what explains a failure */
};

struct agent_put {
    uint32_t mode; /* S_IFLNK makes a link, to the path and NUL that are its bytes */
    uint32_t append;
};
