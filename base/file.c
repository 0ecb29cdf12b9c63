// SPDX-License-Identifier: GPL-2.0-only
#include "base/file.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_same(const char *path, const char *other)
{
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool has_suffix(const char *name, const char *suffix)
{
    size_t length = strlen(name);
    return length >= strlen(suffix) && strcmp(name + length - strlen(suffix), suffix) == 0;
}

struct error *file_read_fd(int fd, const char *name, size_t limit, struct strbuf *out)
{
    char chunk[65536];
    for (size_t total = 0; total <= limit;) {
        ssize_t got = read(fd, chunk, sizeof(chunk));
        if (got == 0)
            return NULL;
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return error_errno(errno, "cannot read %s", name);
        strbuf_append(out, chunk, (size_t)got);
        total += (size_t)got;
    }
    struct error *error = error_new("%s is larger than the limit of %zu bytes", name, limit);
    error->code = EFBIG;
    return error;
}

struct error *file_read(const char *path, size_t limit, struct strbuf *out)
{
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_errno(errno, "cannot open %s", path);
    return file_read_fd(fd, path, limit, out);
}

char *file_read_value(struct arena *arena, const char *path)
{
    AUTO_STRBUF struct strbuf text = {0};
    struct error *error = file_read(path, 1 << 24, &text);
    if (error) {
        error_free(error);
        return NULL;
    }
    while (text.length && isspace((unsigned char)text.data[text.length - 1]))
        strbuf_truncate(&text, text.length - 1);
    return arena_strdup(arena, strbuf_text(&text));
}

struct error *file_write_fd(int fd, const char *name, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(fd, (const char *)data + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return error_errno(errno, "cannot write %s", name);
    }
    return NULL;
}

static struct error *write_in_place(const char *path, const void *data, size_t size)
{
    AUTO_CLOSE int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd < 0 ? error_errno(errno, "cannot write %s", path) : file_write_fd(fd, path, data, size);
}

struct error *file_replace(const char *path, const void *data, size_t size)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    /* A rename would destroy a device or a pipe, such as /dev/null. */
    if (exists && !S_ISREG(old.st_mode))
        return write_in_place(path, data, size);

    AUTO_FREE char *resolved = realpath(path, NULL);
    const char *destination = resolved ? resolved : path;
    AUTO_FREE char *draft = xasprintf("%s.XXXXXX", destination);
    int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return error_errno(errno, "cannot write %s", path);

    mode_t mask = umask(0);
    umask(mask);
    fchmod(fd, exists ? old.st_mode & 0777 : 0666 & ~mask);
    struct error *error = file_write_fd(fd, path, data, size);
    if (close(fd) != 0 && !error)
        error = error_errno(errno, "cannot write %s", path);
    if (!error && rename(draft, destination) != 0)
        error = error_errno(errno, "cannot replace %s", path);
    if (error)
        unlink(draft);
    return error;
}

struct error *folder_create(const char *path)
{
    AUTO_FREE char *prefix = xasprintf("%s/", path);
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!file_exists(prefix) && mkdir(prefix, 0755) != 0 && errno != EEXIST)
            return error_errno(errno, "cannot create the folder %s", prefix);
        *slash = '/';
    }
    return NULL;
}

struct error *file_install(const char *path, const void *data, size_t size)
{
    AUTO_FREE char *copy = xstrdup(path);
    TRY(folder_create(dirname(copy)));
    return file_replace(path, data, size);
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

struct error *folder_list(struct arena *arena, const char *path, string_vec *names)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, compare_names);
    if (count < 0)
        return error_errno(errno, "cannot list %s", path);
    for (int i = 0; i < count; i++) {
        if (strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0)
            VEC_PUSH_IN(arena, names, arena_strdup(arena, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
