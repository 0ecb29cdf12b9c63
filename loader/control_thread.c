// SPDX-License-Identifier: GPL-2.0-only
#include "loader/control_thread.h"

#include "abi/wire.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

static void tell(const struct driver *driver, enum driver_news news)
{
    error_free(file_write_fd(driver->news[1], "a pipe", &(char){(char)news}, 1));
}

static void *drive(void *data)
{
    struct driver *driver = data;
    int over = ioctl(driver->device, PT_REQUEST_START);
    driver->start_failure = over < 0 ? errno : 0;
    if (!over) {
        tell(driver, DRIVER_LIVE);
        while (ioctl(driver->device, PT_REQUEST_SERVE) < 0 && errno == EINTR)
            continue;
    }
    ioctl(driver->device, PT_REQUEST_FINISH);
    tell(driver, DRIVER_DONE);
    return NULL;
}

struct error *driver_start(struct driver *driver, int device)
{
    *driver = (struct driver){.device = device};
    if (pipe2(driver->news, O_CLOEXEC) != 0)
        return error_errno(errno, "cannot make a pipe");
    int code = pthread_create(&driver->thread, NULL, drive, driver);
    return code ? error_errno(code, "cannot start a thread") : NULL;
}

void driver_join(struct driver *driver)
{
    pthread_join(driver->thread, NULL);
    close(driver->news[0]);
    close(driver->news[1]);
}

struct error *driver_failure(int code, const char *action)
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
