// SPDX-License-Identifier: GPL-2.0-only
#include "base/file.h"
#include "guests/agent/agent.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int32_t result_of(struct error *error)
{
    int32_t result = !error ? 0 : error->code ? -error->code : -EIO;
    error_free(error);
    return result;
}

static struct error *put_file(const struct frame *request)
{
    struct agent_put put;
    memcpy(&put, request->payload, sizeof(put));
    const char *path = request->payload + sizeof(put);
    size_t header = sizeof(put) + strlen(path) + 1;

    AUTO_FREE char *copy = xstrdup(path);
    TRY(folder_create(dirname(copy)));
    if (put.mode == S_IFLNK)
        return symlink(request->payload + header, path) == 0 || errno == EEXIST
                   ? NULL
                   : error_errno(errno, "cannot create %s", path);
    AUTO_CLOSE int fd =
        open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (put.append ? O_APPEND : O_TRUNC), put.mode);
    if (fd < 0)
        return error_errno(errno, "cannot create %s", path);
    return file_write_fd(fd, path, request->payload + header, request->size - header);
}

static int32_t set_time(const struct frame *request)
{
    int64_t seconds;
    memcpy(&seconds, request->payload, sizeof(seconds));
    return clock_settime(CLOCK_REALTIME, &(struct timespec){.tv_sec = seconds}) == 0 ? 0 : -errno;
}

/* What cannot be read, such as a folder, is left out. */
static void send_files(const struct port *port, const char *pattern)
{
    glob_t found;
    if (glob(pattern, GLOB_BRACE, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        AUTO_STRBUF struct strbuf payload = {0};
        strbuf_append(&payload, found.gl_pathv[i], strlen(found.gl_pathv[i]) + 1);
        if (result_of(file_read(found.gl_pathv[i], 1 << 28, &payload)) == 0)
            port_send(port, AGENT_FILE, payload.data, payload.length);
    }
    globfree(&found);
}

static void serve(struct port *port, const struct frame *request)
{
    AUTO_STRBUF struct strbuf text = {0};
    int32_t result = 0;
    switch (request->kind) {
    case AGENT_PUT:
        result = result_of(put_file(request));
        break;
    case AGENT_SET_TIME:
        result = set_time(request);
        break;
    case AGENT_LOAD:
        result = system_load_module(request->payload);
        if (result)
            health_log_tail(&text, 5);
        break;
    case AGENT_GET:
        send_files(port, request->payload);
        break;
    case AGENT_RUN:
    case AGENT_RUN_WITH_INPUT:
        result = command_run(port, request);
        break;
    case AGENT_FINISH:
        health_check(request, &text);
        break;
    case AGENT_PING:
        port_send(port, AGENT_PING, "", 0);
        return;
    default: /* a stop or input that came after the command's end */
        return;
    }
    if (text.length)
        port_send(port, AGENT_TEXT, text.data, text.length);
    port_send(port, AGENT_DONE, &result, sizeof(result));
}

int main(void)
{
    struct port port = {0};
    struct error *error = system_prepare();
    if (!error)
        error = port_open(&port);
    if (error)
        return error_report(error);

    port_send(&port, AGENT_DONE, &(int32_t){0}, sizeof(int32_t));
    for (;;) {
        for (struct frame request; frame_next(&port.requests, &request);)
            serve(&port, &request);
        port_receive(&port);
    }
}
