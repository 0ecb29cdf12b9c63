// SPDX-License-Identifier: GPL-2.0-only
#include "loader/control_thread.h"

#include "abi/wire.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

static void tell(const struct control_thread *control, enum driver_news news)
{
    error_free(file_write_fd(control->news[1], "a pipe", &(char){(char)news}, 1));
}

static void *drive(void *data)
{
    struct control_thread *control = data;
    int over = ioctl(control->device, PT_REQUEST_START);
    control->start_failure = over < 0 ? errno : 0;
    if (!over) {
        tell(control, CONTROL_LIVE);
        while (ioctl(control->device, PT_REQUEST_SERVE) < 0 && errno == EINTR)
            continue;
    }
    ioctl(control->device, PT_REQUEST_FINISH);
    tell(control, CONTROL_DONE);
    return NULL;
}

struct error *control_thread_start(struct control_thread *control, int device)
{
    *control = (struct control_thread){.device = device};
    if (pipe2(control->news, O_CLOEXEC) != 0)
        return error_errno(errno, "cannot make a pipe");
    int code = pthread_create(&control->thread, NULL, drive, control);
    return code ? error_errno(code, "cannot start a thread") : NULL;
}

void control_thread_join(struct control_thread *control)
{
    pthread_join(control->thread, NULL);
    close(control->news[0]);
    close(control->news[1]);
}

struct error *control_thread_failure(int code, const char *action)
{
    static const char smaller[] =
        "make the script's arrays, MAXSTRINGLEN, KRETACTIVE or the buffers (-s) smaller";
    if (code == EDQUOT)
        return error_hint(
            error_new("MAXMEMORY exceeded: the run needs more of the kernel's memory than it may take"),
            "raise it with -D MAXMEMORY=KILOBYTES, or %s", smaller);
    if (code == ENOMEM)
        return error_hint(error_new("the kernel cannot spare the memory that this run needs"), "%s", smaller);
    return error_errno(code, "%s", action);
}
