// SPDX-License-Identifier: GPL-2.0-only
/* A container has a /dev of its own, which lacks the devices that came after its start, or has stale ones. */
#include "loader/device_node.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/major.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* Each line is "MINOR NAME". */
static struct error *find_number(const char *name, dev_t *number)
{
    AUTO_STRBUF struct strbuf list = {0};
    TRY(file_read("/proc/misc", 1 << 24, &list));
    char *rest = list.data;
    for (char *line; (line = strsep(&rest, "\n"));) {
        *number = makedev(MISC_MAJOR, (unsigned)strtoul(line, &line, 10));
        if (*line == ' ' && strcmp(line + 1, name) == 0)
            return NULL;
    }
    return error_new("the module %s has no device in /proc/misc", name);
}

/* The node is needed only to open it, so none is left behind. Returns -1 and sets errno on failure. */
static int open_new_node(const char *folder, const char *name, dev_t number)
{
    AUTO_FREE char *private = xasprintf("%s/pmtap-XXXXXX", folder);
    if (!mkdtemp(private))
        return -1;
    AUTO_FREE char *path = xasprintf("%s/%s", private, name);
    const int device = mknod(path, S_IFCHR | 0600, number) == 0 ? open(path, O_RDWR | O_CLOEXEC) : -1;
    const int code = errno;
    unlink(path);
    rmdir(private);
    errno = code;
    return device;
}

struct error *device_node_open(const char *name, int *device)
{
    dev_t number = 0;
    TRY(find_number(name, &number));
    struct stat status;
    AUTO_FREE char *usual = xasprintf("/dev/%s", name);
    if (stat(usual, &status) == 0 && S_ISCHR(status.st_mode) && status.st_rdev == number) {
        *device = open(usual, O_RDWR | O_CLOEXEC);
        return *device < 0 ? error_errno(errno, "cannot open %s", usual) : NULL;
    }
    /* /dev may be read-only, and any of them may be mounted with nodev. */
    static const char *const folders[] = {"/dev", "/run", "/tmp"};
    int first_code = 0;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if ((*device = open_new_node(folders[i], name, number)) >= 0)
            return NULL;
        first_code = first_code ?: errno;
    }
    return error_hint(error_errno(first_code, "%s is missing, and cannot be made", usual),
                      "a container must be privileged, or have the host's /dev");
}
