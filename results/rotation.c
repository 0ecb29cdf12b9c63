// SPDX-License-Identifier: GPL-2.0-only
#include "results/rotation.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum {
    LONGEST_LINE = 1 << 16
};

static char *name_of(const struct rotation *rotation, const char *path, uint64_t number)
{
    return number || rotation->megabytes ? xasprintf("%s.%" PRIu64, path, number) : xstrdup(path);
}

struct error *rotation_open(struct rotation *rotation, const char *path, int *fd)
{
    AUTO_FREE char *name = name_of(rotation, path, rotation->number);
    rotation->written = 0;
    rotation->is_in_line = false;
    if ((*fd = open(name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) < 0)
        return error_errno(errno, "cannot write %s", name);
    if (!rotation->kept || rotation->number < rotation->kept)
        return NULL;
    AUTO_FREE char *oldest = name_of(rotation, path, rotation->number - rotation->kept);
    return unlink(oldest) == 0 || errno == ENOENT ? NULL : error_errno(errno, "cannot remove %s", oldest);
}

struct error *rotation_advance(struct rotation *rotation, const char *path, int *fd)
{
    const int status = close(*fd);
    *fd = -1;
    if (status != 0)
        return error_errno(errno, "cannot write %s", path);
    rotation->number++;
    return rotation_open(rotation, path, fd);
}

/* How many of the bytes belong in the open file. */
static size_t fitting(const struct rotation *rotation, const char *bytes, size_t size)
{
    const uint64_t limit = (uint64_t)rotation->megabytes << 20;
    const uint64_t room = limit > rotation->written ? limit - rotation->written : 0;
    if (!limit || size <= room)
        return size;
    /* Output with no lines, such as binary, must not grow for ever. */
    if (rotation->written >= limit + LONGEST_LINE)
        return 0;
    const char *end = memrchr(bytes, '\n', room);
    if (!end && rotation->written && !rotation->is_in_line)
        return 0;
    end = end ?: memchr(bytes, '\n', size);
    return end ? (size_t)(end + 1 - bytes) : size;
}

struct error *rotation_write(struct rotation *rotation, const char *path, int *fd, const char *bytes,
                             size_t size)
{
    for (size_t part; size; bytes += part, size -= part) {
        if (!(part = fitting(rotation, bytes, size))) {
            TRY(rotation_advance(rotation, path, fd));
            continue;
        }
        TRY(file_write_fd(*fd, path, bytes, part));
        rotation->written += part;
        rotation->is_in_line = bytes[part - 1] != '\n';
    }
    return NULL;
}
