// SPDX-License-Identifier: GPL-2.0-only
#include "base/cache.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    /* An entry that was used this recently may be in use now, and stays whatever the limit. */
    IN_USE_SECONDS = 10 * 60
};

/* For root, when the usual place is within another user's reach. */
#define SYSTEM_CACHE "/var/cache/pmtap"

/* In a sticky folder, others can add names but cannot move root's. */
static bool others_can_write(const char *path, bool sticky_is_enough)
{
    struct stat status;
    return lstat(path, &status) == 0 &&
           (status.st_uid != 0 || (!S_ISLNK(status.st_mode) && (status.st_mode & (S_IWGRP | S_IWOTH)) &&
                                   !(sticky_is_enough && (status.st_mode & S_ISVTX))));
}

/* Root loads what the cache holds into the kernel. */
static struct error *check_trust(const char *path)
{
    if (geteuid() != 0 || !others_can_write(path, false))
        return NULL;
    return error_hint(error_new("the cache %s can be written by users other than root", path),
                      "set XDG_CACHE_HOME to a folder of root's own");
}

/* Whoever can write to a folder above the cache can put another cache in its place. Links are followed. */
static bool is_within_reach(const char *path)
{
    AUTO_FREE char *existing = xstrdup(path), *real = NULL;
    for (char *rest = existing; !(real = realpath(rest, NULL)) && strcmp(rest, ".") != 0;)
        rest = dirname(rest);
    for (char *above = real; above; above = strcmp(above, "/") != 0 ? dirname(above) : NULL)
        if (others_can_write(above, true))
            return true;
    return false;
}

/* A service or a container may have no HOME, and its user no home folder or even no name. */
static char *usual_parent(void)
{
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (base && *base)
        return xstrdup(base);
    if (home && *home)
        return xasprintf("%s/.cache", home);
    const struct passwd *user = getpwuid(geteuid());
    return user && access(user->pw_dir, W_OK) == 0 ? xasprintf("%s/.cache", user->pw_dir) : NULL;
}

static struct error *create_root(const char *parent, const char *path, char **root)
{
    TRY(folder_create(parent));
    if ((mkdir(path, 0700) != 0 && errno != EEXIST) || !(*root = realpath(path, NULL)))
        return error_errno(errno, "cannot create the folder %s", path);
    return check_trust(*root);
}

/* Anyone could have made a folder of that name first. */
static struct error *create_homeless_root(char **root)
{
    struct stat status;
    AUTO_FREE char *path = xasprintf("/var/tmp/pmtap-%u", geteuid());
    TRY(create_root("/var/tmp", path, root));
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
        !(status.st_mode & (S_IWGRP | S_IWOTH)))
        return NULL;
    return error_hint(
        error_new("there is no home folder for the cache, and %s is not this user's alone", path),
        "set XDG_CACHE_HOME or HOME");
}

static struct error *find_root(char **root)
{
    static bool has_told;
    AUTO_FREE char *parent = usual_parent();
    if (!parent)
        return geteuid() == 0 ? create_root("/var/cache", SYSTEM_CACHE, root) : create_homeless_root(root);
    AUTO_FREE char *usual = xasprintf("%s/pmtap", parent), *real = realpath(usual, NULL);
    if (geteuid() != 0 || !(is_within_reach(parent) || (real && is_within_reach(dirname(real)))))
        return create_root(parent, usual, root);
    if (!has_told)
        notice("using " SYSTEM_CACHE ", since users other than root could replace %s", usual);
    has_told = true;
    return create_root("/var/cache", SYSTEM_CACHE, root);
}

struct error *cache_folder(struct arena *arena, const char *kind, const char **path)
{
    AUTO_FREE char *root = NULL;
    TRY(find_root(&root));
    *path = arena_printf(arena, "%s/%s", root, kind);
    return folder_create(*path) ?: check_trust(*path);
}

struct error *cache_lock(const char *path, int *fd)
{
    AUTO_FREE char *lock = xasprintf("%s.lock", path);
    *fd = open(lock, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (*fd < 0 || TEMP_FAILURE_RETRY(flock(*fd, LOCK_EX)) != 0)
        return error_errno(errno, "cannot lock %s", lock);
    return NULL;
}

/* It first becomes a draft, so that an interrupted removal leaves no half of an entry. */
static void discard(const char *path)
{
    AUTO_FREE char *draft = xasprintf("%s.draft-old", path);
    if (rename(path, draft) == 0)
        folder_remove(draft);
    AUTO_FREE char *lock = xasprintf("%s.lock", path);
    unlink(lock);
}

struct aged_entry {
    const char *path;
    time_t used;
};

static int compare_newest_first(const void *left, const void *right)
{
    const struct aged_entry *a = left, *b = right;
    return ORDER(b->used, a->used);
}

static void enforce_limit(struct aged_entry entries[], size_t count, unsigned limit)
{
    if (!limit || count < limit)
        return;
    qsort(entries, count, sizeof(*entries), compare_newest_first);
    for (size_t i = limit - 1; i < count; i++) {
        if (time(NULL) - entries[i].used > IN_USE_SECONDS)
            discard(entries[i].path);
    }
}

/* The caller holds the entry's lock, so its drafts are those of runs that were killed. */
static struct error *sweep(const struct cache_entry *entry, const char *folder)
{
    AUTO_ARENA struct arena arena = {0};
    string_vec names = {0};
    VEC(struct aged_entry) others = {0};
    const char *drafts = arena_printf(&arena, "%s.draft-", entry->name);
    TRY(folder_list(&arena, folder, &names));
    /* The entries' ages matter only at the limit. */
    size_t entries = 0;
    VEC_EACH(name, &names)
        entries += !has_suffix(*name, ".lock");
    const bool is_full = entry->limit && entries >= entry->limit;
    VEC_EACH(name, &names) {
        struct stat status;
        const char *path = arena_printf(&arena, "%s/%s", folder, *name);
        if (strncmp(*name, drafts, strlen(drafts)) == 0)
            folder_remove(path);
        else if (is_full && !has_suffix(path, ".lock") && lstat(path, &status) == 0)
            VEC_PUSH_IN(&arena, &others, {path, status.st_mtime});
    }
    enforce_limit(others.items, others.count, entry->limit);
    return NULL;
}

static struct error *fill_entry(const struct cache_entry *entry, const char *path)
{
    /* A new name each time: a compiler whose supervisor was killed too may still write to the old one. */
    AUTO_FREE char *draft = xasprintf("%s.draft-XXXXXX", path);
    if (!mkdtemp(draft))
        return error_errno(errno, "cannot create the folder %s", draft);
    struct error *error = entry->fill(entry->context, draft);
    if (!error && rename(draft, path) != 0)
        error = error_errno(errno, "cannot create the folder %s", path);
    if (error)
        folder_remove(draft);
    return error;
}

const char *cache_find(struct arena *arena, const char *kind, const char *name)
{
    const char *path = NULL;
    struct error *error = cache_folder(arena, kind, &path);
    if (!error)
        error = check_trust(path = arena_printf(arena, "%s/%s", path, name));
    const bool is_usable = !error && file_exists(path);
    error_free(error);
    return is_usable ? path : NULL;
}

struct error *cache_get(struct arena *arena, const struct cache_entry *entry, const char **path)
{
    const char *folder = NULL;
    TRY(cache_folder(arena, entry->kind, &folder));
    *path = arena_printf(arena, "%s/%s", folder, entry->name);
    if (utimensat(AT_FDCWD, *path, NULL, 0) == 0 || file_exists(*path))
        return check_trust(*path);

    AUTO_CLOSE int lock = -1;
    TRY(cache_lock(*path, &lock));
    if (file_exists(*path))
        return NULL;
    TRY(sweep(entry, folder));
    return fill_entry(entry, *path);
}
