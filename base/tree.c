// SPDX-License-Identifier: GPL-2.0-only
#include "base/tree.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

enum {
    FILE_LIMIT = 1 << 30
};

static struct error *list_below(struct arena *arena, const char *prefix, tree_filter *keep, struct tree *tree)
{
    string_vec names = {0};
    TRY(folder_list(arena, arena_printf(arena, "%s/%s", tree->folder, prefix), &names));
    VEC_EACH(name, &names) {
        if (keep && !keep(*name))
            continue;
        struct stat status;
        AUTO_FREE char *path = xasprintf("%s/%s%s", tree->folder, prefix, *name);
        if (stat(path, &status) != 0)
            return error_errno(errno, "cannot read %s", path);
        if (S_ISDIR(status.st_mode))
            TRY(list_below(arena, arena_printf(arena, "%s%s/", prefix, *name), keep, tree));
        else if (S_ISREG(status.st_mode))
            VEC_PUSH_IN(arena, &tree->files, arena_printf(arena, "%s%s", prefix, *name));
    }
    return NULL;
}

struct error *tree_list(struct arena *arena, const char *folder, tree_filter *keep, struct tree *tree)
{
    *tree = (struct tree){.folder = folder};
    return list_below(arena, "", keep, tree);
}

struct error *file_digest(const char *path, struct digest *digest)
{
    AUTO_STRBUF struct strbuf bytes = {0};
    TRY(file_read(path, FILE_LIMIT, &bytes));
    digest_add(digest, &bytes.length, sizeof(bytes.length));
    digest_add_bulk(digest, bytes.data, bytes.length);
    return NULL;
}

void file_digest_identity(const char *path, struct digest *digest)
{
    struct stat status;
    if (!path || stat(path, &status) != 0)
        status = (struct stat){0};
    const int64_t identity[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    digest_add(digest, identity, sizeof(identity));
}

struct error *tree_digest(const struct tree *tree, struct digest *digest)
{
    VEC_EACH(file, &tree->files) {
        AUTO_FREE char *path = xasprintf("%s/%s", tree->folder, *file);
        digest_add_string(digest, *file);
        TRY(file_digest(path, digest));
    }
    return NULL;
}

struct error *tree_copy(const struct tree *tree, const char *destination)
{
    VEC_EACH(file, &tree->files) {
        AUTO_FREE char *from = xasprintf("%s/%s", tree->folder, *file);
        AUTO_FREE char *to = xasprintf("%s/%s", destination, *file);
        AUTO_STRBUF struct strbuf bytes = {0};
        TRY(file_read(from, FILE_LIMIT, &bytes));
        TRY(file_install(to, bytes.data, bytes.length));
    }
    return NULL;
}
