// SPDX-License-Identifier: GPL-2.0-only
/*
 * A compiler or a linker that is started before its input exists, and waits for it on a pipe. Another CPU
 * then sets it up meanwhile, which is a good part of all that it does.
 */
#pragma once

#include "base/process.h"

/* The tool's names for the pipe, and for a file that it may write. */
#define WAITING_INPUT "/proc/self/fd/0"
#define WAITING_OUTPUT "/proc/self/fd/1"

/* A zeroed one has not been started. */
struct waiting_tool {
    struct job job;
    int input, output;
};

/* These only save time, so a failure is no error. Running the tool in the usual way will meet it too. */
void waiting_tool_start(const struct process_spec *spec, struct waiting_tool *tool);
void waiting_tool_send(struct waiting_tool *tool, const char *text);
/* Whether it took the text and succeeded. What it wrote is put in the file `output`, unless that is NULL. */
bool waiting_tool_finish(struct waiting_tool *tool, const char *output);
void waiting_tool_dismiss(struct waiting_tool *tool);
