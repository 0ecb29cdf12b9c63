// SPDX-License-Identifier: GPL-2.0-only
#include "guests/monitor.h"

#include "base/strbuf.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    ANSWER_MS = 60 * 1000
};

/* `fd` goes with the command, unless it is -1. */
static struct error *send_command(int monitor, const char *command, int fd)
{
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof(int))];
    } control = {
        .header = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
    struct msghdr message = {
        .msg_iov = &(struct iovec){(char *)command, strlen(command)},
        .msg_iovlen = 1,
        .msg_control = fd < 0 ? NULL : &control,
        .msg_controllen = fd < 0 ? 0 : sizeof(control),
    };
    return sendmsg(monitor, &message, MSG_NOSIGNAL) < 0 ? error_errno(errno, "cannot write to QEMU") : NULL;
}

static struct error *await_text(int monitor, const char *wanted)
{
    AUTO_STRBUF struct strbuf heard = {0};
    while (!strstr(strbuf_text(&heard), wanted)) {
        char bytes[4096];
        bool ready = poll(&(struct pollfd){.fd = monitor, .events = POLLIN}, 1, ANSWER_MS) > 0;
        ssize_t got = ready ? read(monitor, bytes, sizeof(bytes)) : 0;
        if (got <= 0)
            return error_new("QEMU did not answer");
        strbuf_append(&heard, bytes, (size_t)got);
        if (strstr(heard.data, "\"error\"") || strstr(heard.data, "\"failed\""))
            return error_new("QEMU answered %s", heard.data);
    }
    return NULL;
}

static struct error *ask(int monitor, const char *command, int fd, const char *answer)
{
    return send_command(monitor, command, fd) ?: await_text(monitor, answer);
}

struct error *monitor_save_state(int monitor, const char *path, bool by_name)
{
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return error_errno(errno, "cannot create %s", path);
    static const char *const preparations[] = {
        "{'execute': 'qmp_capabilities'}",
        "{'execute': 'migrate-set-capabilities',"
        " 'arguments': {'capabilities': [{'capability': 'events', 'state': true}]}}",
        "{'execute': 'migrate-set-parameters', 'arguments': {'max-bandwidth': 100000000000}}",
    };
    for (size_t i = 0; i < COUNT_OF(preparations); i++)
        TRY(ask(monitor, preparations[i], -1, "\"return\""));
    /* By name too it gets the descriptor, in the set that this opens, so that no path needs quoting. */
    TRY(ask(monitor,
            by_name ? "{'execute': 'add-fd', 'arguments': {'fdset-id': 1}}"
                    : "{'execute': 'getfd', 'arguments': {'fdname': 'state'}}",
            file, "\"return\""));
    return ask(monitor,
               by_name ? "{'execute': 'migrate', 'arguments': {'uri': 'file:/dev/fdset/1'}}"
                       : "{'execute': 'migrate', 'arguments': {'uri': 'fd:state'}}",
               -1, "\"completed\"");
}
