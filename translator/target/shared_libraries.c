// SPDX-License-Identifier: GPL-2.0-only
#include "target/shared_libraries.h"

#include "base/file.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* glibc's /etc/ld.so.cache. Names and paths are offsets from this header. */
struct loader_cache_header {
    char magic[20];
    uint32_t count, unused[6];
};

struct loader_cache_entry {
    uint32_t flags, name, path, unused;
    uint64_t cpu_features;
};

const char *shared_library_root_of(struct arena *arena, const char *path)
{
    if (fnmatch("/proc/+([0-9])/@(exe|root/*|map_files/*)", path, FNM_EXTMATCH) != 0)
        return NULL;
    return arena_printf(arena, "/proc/%ld/root", strtol(path + strlen("/proc/"), NULL, 10));
}

bool shared_library_is_musl(const char *name)
{
    return fnmatch("libc.@(so|musl-*)", name, FNM_EXTMATCH) == 0;
}

/* The kernel names a file from the root of its mount namespace, which may not be ours. */
static const char *path_to_file(struct arena *arena, const char *root, const char *named, const char *file)
{
    const char *in_root = arena_printf(arena, "%s%s", root, named);
    return file_is_same(named, file)     ? arena_strdup(arena, named)
           : file_is_same(in_root, file) ? in_root
                                         : NULL;
}

/* A link to an absolute path must stay in that root. */
static const char *resolve_in_root(struct arena *arena, const char *root, const char *path)
{
    const struct open_how how = {.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT};
    AUTO_CLOSE int folder = open(root, O_PATH | O_CLOEXEC);
    AUTO_CLOSE int fd = (int)syscall(SYS_openat2, folder, path, &how, sizeof(how));
    const char *opened = arena_printf(arena, "/proc/self/fd/%d", fd);
    char named[PATH_MAX] = "";
    return readlink(opened, named, sizeof(named) - 1) > 0 ? path_to_file(arena, root, named, opened) : NULL;
}

static const char *as_program_sees(const struct library_search *search, const char *path)
{
    return search->root ? resolve_in_root(search->arena, search->root, path) : path;
}

static const char *if_loadable(const struct library_search *search, const char *path)
{
    struct elf_needs needs;
    return path && elf_read_needs(search->arena, path, &needs) && needs.arch == search->arch ? path : NULL;
}

/* realpath() would leave /proc/PID/root for our own. */
static const char *origin_of(const struct library_search *search, const char *path)
{
    const bool is_in_root = search->root && strncmp(path, search->root, strlen(search->root)) == 0;
    AUTO_FREE char *real = is_in_root ? NULL : realpath(path, NULL);
    const char *resolved = is_in_root ? as_program_sees(search, path + strlen(search->root)) : real;
    return dirname(arena_strdup(search->arena, resolved ?: path));
}

/* `folders` has colons between them, and may be NULL. */
static const char *find_in_folders(const struct library_search *search, const char *folders, const char *user,
                                   const char *name)
{
    char *rest = arena_strdup(search->arena, folders ?: "");
    const char *path = NULL;
    for (const char *folder; !path && (folder = strsep(&rest, ":"));) {
        const size_t prefix = strncmp(folder, "$ORIGIN", 7) == 0     ? 7
                              : strncmp(folder, "${ORIGIN}", 9) == 0 ? 9
                                                                     : 0;
        const bool has_origin = prefix && user;
        const char *written =
            arena_printf(search->arena, "%s%s/%s", has_origin ? origin_of(search, user) : "",
                         folder + (has_origin ? prefix : 0), name);
        if (*folder)
            path = if_loadable(search, has_origin ? written : as_program_sees(search, written));
    }
    return path;
}

static const char *find_in_cache(const struct library_search *search, const char *name)
{
    struct loader_cache_header header = {.magic = "glibc-ld.so.cache1.1"};
    const char *cache = as_program_sees(search, "/etc/ld.so.cache"), *path = NULL;
    AUTO_STRBUF struct strbuf bytes = {0};
    if (cache)
        error_free(file_read(cache, INT32_MAX, &bytes));
    /* Before glibc 2.32, a table of an older form comes first. */
    const char *start = memmem(strbuf_text(&bytes), bytes.length, header.magic, sizeof(header.magic));
    const size_t size = start ? bytes.length - (size_t)(start - bytes.data) : 0;
    struct loader_cache_entry entry;
    if (size < sizeof(header))
        return NULL;
    memcpy(&header, start, sizeof(header));
    for (size_t i = 0; !path && i < header.count && i < (size - sizeof(header)) / sizeof(entry); i++) {
        memcpy(&entry, start + sizeof(header) + i * sizeof(entry), sizeof(entry));
        if (!entry.cpu_features && entry.name < size && entry.path < size &&
            strcmp(start + entry.name, name) == 0)
            path =
                if_loadable(search, as_program_sees(search, arena_strdup(search->arena, start + entry.path)));
    }
    return path;
}

const char *shared_library_find(const struct library_search *search, const struct library_user *user,
                                const char *name)
{
    const struct library_user *program = &search->program;
    if (strchr(name, '/'))
        return if_loadable(search, as_program_sees(search, name));
    const char *triplet = search->arch->triplet;
    /* The third is where Debian's cross compilers keep theirs. */
    const char *usual = arena_printf(
        search->arena, "/usr/lib/%s:/lib/%s:/usr/%s/lib:/usr/local/lib:/usr/lib64:/lib64:/usr/lib:/lib",
        triplet, triplet, triplet);
    const char *path = find_in_folders(search, user->needs.early_run_path, user->path, name);
    if (!path && !user->needs.run_path)
        path = find_in_folders(search, program->needs.early_run_path, program->path, name);
    if (!path && !search->root)
        path = find_in_folders(search, getenv("LD_LIBRARY_PATH"), program->path, name);
    path = path ?: find_in_folders(search, user->needs.run_path, user->path, name);
    path = path ?: find_in_cache(search, name);
    return path ?: find_in_folders(search, usual, NULL, name);
}

void shared_library_list_mapped(struct arena *arena, const char *root, mapped_file_vec *files)
{
    const char *process = dirname(arena_strdup(arena, root));
    AUTO_STRBUF struct strbuf maps = {0};
    error_free(file_read(arena_printf(arena, "%s/maps", process), SIZE_MAX / 2, &maps));
    char *rest = maps.data;
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *named = strchr(line, '/');
        if (!named || !strstr(line, " r-xp "))
            continue;
        const unsigned long start = strtoul(line, &line, 16), end = strtoul(line + 1, NULL, 16);
        /* Only root can follow this link. It alone leads to a file that an upgrade has replaced. */
        const char *mapping = arena_printf(arena, "%s/map_files/%lx-%lx", process, start, end);
        const char *path = file_exists(mapping)
                               ? path_to_file(arena, root, named, mapping) ?: mapping
                               : path_to_file(arena, root, named, arena_printf(arena, "%s%s", root, named));
        const char *name = strrchr(named, '/') + 1;
        const size_t length = strlen(name) - (has_suffix(name, " (deleted)") ? strlen(" (deleted)") : 0);
        if (path)
            VEC_PUSH_IN(arena, files, {path, arena_strndup(arena, name, length)});
    }
}
