// SPDX-License-Identifier: GPL-2.0-only
/* The files of a view are parsed in place. */
#include "target/state.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Reads straight into one block where the size is known, as it is for all but /proc and /sys. */
static struct error *read_whole(int fd, const char *path, char **text)
{
    struct stat status;
    size_t length = 0, capacity = 65536 + (fstat(fd, &status) == 0 ? (size_t)status.st_size : 0);
    AUTO_FREE char *bytes = xmalloc(capacity);
    for (ssize_t got; (got = TEMP_FAILURE_RETRY(read(fd, bytes + length, capacity - length - 1))) != 0;) {
        if (got < 0)
            return error_errno(errno, "cannot read %s", path);
        length += (size_t)got;
        if (capacity - length < 4096)
            bytes = xreallocarray(bytes, capacity *= 2, 1);
    }
    bytes[length] = '\0';
    *text = TAKE(bytes);
    return NULL;
}

struct error *target_read_text(struct target *target, const char *path, char **text)
{
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_errno(errno, "cannot open %s", path);
    TRY(read_whole(fd, path, text));
    VEC_PUSH_IN(&target->arena, &target->state->buffers, *text);
    return NULL;
}

char *target_try_text(struct target *target, const char *path)
{
    char *text = NULL;
    error_free(target_read_text(target, path, &text));
    return text;
}

char *take_line(char **text)
{
    if (!*text || !**text)
        return NULL;
    char *line = *text, *end = strchrnul(line, '\n');
    *text = end + (*end != '\0');
    *end = '\0';
    return line;
}
