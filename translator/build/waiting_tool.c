// SPDX-License-Identifier: GPL-2.0-only
#include "build/waiting_tool.h"

#include "base/file.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void forget(struct waiting_tool *tool)
{
    cleanup_close(&tool->input);
    cleanup_close(&tool->output);
    *tool = (struct waiting_tool){0};
}

void waiting_tool_start(const struct process_spec *spec, struct waiting_tool *tool)
{
    int ends[2];
    if (processor_count() == 1 || pipe2(ends, O_CLOEXEC) != 0)
        return;
    struct process_spec piped = *spec;
    piped.input = ends[0];
    piped.withheld = tool->input = ends[1];
    piped.output = tool->output = memfd_create("pmtap-product", MFD_CLOEXEC);
    struct error *error = job_start(&piped, &tool->job);
    close(ends[0]);
    if (error)
        forget(tool);
    error_free(error);
}

/* A tool that has failed already has closed its end. */
void waiting_tool_send(struct waiting_tool *tool, const char *text)
{
    if (!tool->job.pid)
        return;
    void (*const usual)(int) = signal(SIGPIPE, SIG_IGN);
    struct error *error = file_write_fd(tool->input, "a pipe", text, strlen(text));
    signal(SIGPIPE, usual);
    close(tool->input);
    tool->input = -1;
    if (error)
        waiting_tool_dismiss(tool);
    error_free(error);
}

static struct error *save_output(const struct waiting_tool *tool, const char *path)
{
    AUTO_STRBUF struct strbuf bytes = {0};
    TRY(file_read_fd(tool->output, path, 1 << 30, &bytes));
    return file_replace(path, bytes.data, bytes.length);
}

bool waiting_tool_finish(struct waiting_tool *tool, const char *output)
{
    if (!tool->job.pid)
        return false;
    struct error *error = job_finish(&tool->job, NULL) ?: output ? save_output(tool, output) : NULL;
    const bool has_succeeded = !error;
    error_free(error);
    forget(tool);
    return has_succeeded;
}

void waiting_tool_dismiss(struct waiting_tool *tool)
{
    if (!tool->job.pid)
        return;
    job_cancel(&tool->job);
    forget(tool);
}
