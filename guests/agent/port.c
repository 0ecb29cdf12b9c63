// SPDX-License-Identifier: GPL-2.0-only
#include "base/file.h"
#include "guests/agent/agent.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct error *port_open(struct port *port)
{
    /* The driver adds the port from a work queue, some time after it is loaded. The host limits the wait. */
    while ((port->fd = open("/dev/vport0p1", O_RDWR | O_CLOEXEC)) < 0) {
        if (errno != ENOENT && errno != ENXIO)
            return error_errno(errno, "cannot open the port to the host");
        usleep(2000);
    }
    return NULL;
}

/* Without the host there is nothing left to do. The end of init panics the kernel, which ends QEMU. */
static void check_port(struct error *error)
{
    if (error)
        exit(error_report(error));
}

void port_send(const struct port *port, enum agent_frame kind, const void *payload, size_t size)
{
    AUTO_STRBUF struct strbuf bytes = {0};
    frame_encode(&bytes, kind, payload, size);
    check_port(file_write_fd(port->fd, "to the host", bytes.data, bytes.length));
}

void port_receive(struct port *port)
{
    char bytes[4096]; /* the driver returns one page at most */
    ssize_t got = TEMP_FAILURE_RETRY(read(port->fd, bytes, sizeof(bytes)));
    check_port(got > 0 ? NULL : error_new("the host closed the port"));
    frame_feed(&port->requests, bytes, (size_t)got);
}
