// SPDX-License-Identifier: GPL-2.0-only
#include "build/plain_paths.h"

#include "base/file.h"
#include "base/tree.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_plain(const char *path)
{
    return !strpbrk(path, " \t\n:;,#$%&*?=()[]{}<>|\\'\"`");
}

static const char *parent_of(struct arena *arena, const char *path)
{
    return arena_strndup(arena, path, (size_t)(strrchr(path, '/') - path));
}

/* The folders at the first `depth` levels are made anew, and all else is a link. */
static struct error *mirror(struct arena *arena, const char *from, const char *to, unsigned depth)
{
    string_vec names = {0};
    if (depth && is_folder(from))
        error_free(folder_list(arena, from, &names));
    if (!names.count)
        return symlink(from, to) == 0 ? NULL : error_errno(errno, "cannot create the link %s", to);
    TRY(folder_create(to));
    VEC_EACH(name, &names)
        TRY(mirror(arena, arena_printf(arena, "%s/%s", from, *name), arena_printf(arena, "%s/%s", to, *name),
                   depth - 1));
    return NULL;
}

/* Debian's tree for one kernel includes the Makefile of a common one beside it. */
static struct error *mirror_tree(struct arena *arena, struct plain_paths *paths)
{
    const char *name = basename(paths->real_tree);
    if (!is_plain(name))
        return error_hint(error_new("the kernel's build system cannot work in a folder named '%s'", name),
                          "give the kernel's tree a name of letters, digits, dots and dashes");
    const char *trees = arena_printf(arena, "%s/trees", paths->temporary);
    paths->tree = arena_printf(arena, "%s/%s", trees, name);
    return mirror(arena, parent_of(arena, paths->real_tree), trees, 2);
}

struct error *plain_paths_open(struct arena *arena, struct plain_paths *paths)
{
    AUTO_FREE char *real_tree = realpath(paths->real_tree, NULL);
    paths->tree = paths->real_tree;
    paths->folder = paths->real_folder;
    if (!real_tree || (is_plain(real_tree) && is_plain(paths->tree) && is_plain(paths->folder)))
        return NULL;
    const char *base = getenv("TMPDIR");
    char *temporary =
        arena_printf(arena, "%s/pmtap-XXXXXX", base && *base == '/' && is_plain(base) ? base : "/tmp");
    if (!mkdtemp(temporary))
        return error_errno(errno, "cannot create the folder %s", temporary);
    paths->temporary = temporary;
    paths->tree = paths->real_tree = arena_strdup(arena, real_tree);
    if (!is_plain(real_tree))
        TRY(mirror_tree(arena, paths));
    struct tree sources;
    paths->folder = arena_printf(arena, "%s/module", temporary);
    return tree_list(arena, paths->real_folder, NULL, &sources) ?: tree_copy(&sources, paths->folder);
}

/* kbuild's saved commands are run again later, when the mirror has gone. */
static struct error *name_real_tree(struct arena *arena, const struct plain_paths *paths, const char *file)
{
    AUTO_STRBUF struct strbuf old = {0}, edited = {0}, quoted = {0};
    const char *trees = parent_of(arena, paths->tree);
    for (const char *at = parent_of(arena, paths->real_tree); *at; at++)
        strbuf_printf(&quoted, "%s%c", isalnum((unsigned char)*at) ? "" : "\\", *at);
    TRY(file_read(file, 1 << 26, &old));
    const char *rest = strbuf_text(&old);
    for (const char *found; (found = strstr(rest, trees)); rest = found + strlen(trees))
        strbuf_printf(&edited, "%.*s%s", (int)(found - rest), rest, strbuf_text(&quoted));
    strbuf_puts(&edited, rest);
    return file_replace(file, edited.data, edited.length);
}

/* Since Linux 6.13, kbuild may leave a link of this name. */
static bool is_not_link_to_tree(const char *name)
{
    return strcmp(name, "source") != 0;
}

struct error *plain_paths_bring_back(struct arena *arena, const struct plain_paths *paths)
{
    struct tree built;
    if (!paths->temporary)
        return NULL;
    TRY(tree_list(arena, paths->folder, is_not_link_to_tree, &built));
    VEC_EACH(file, &built.files)
        if (paths->tree != paths->real_tree && has_suffix(*file, ".cmd"))
            TRY(name_real_tree(arena, paths, arena_printf(arena, "%s/%s", paths->folder, *file)));
    return tree_copy(&built, paths->real_folder);
}

void plain_paths_close(struct plain_paths *paths)
{
    if (paths->temporary)
        folder_remove(paths->temporary);
}
