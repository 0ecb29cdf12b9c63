// SPDX-License-Identifier: GPL-2.0-only
/* Files under /proc/systemtap/MODULE, whose reads and writes run handlers. */
#include "probes/family.h"

#include <limits.h>
#include <string.h>

enum {
    MOST_FILE_BYTES = 1 << 24,
    READ_BITS = 0444,
    WRITE_BITS = 0222,
    OTHERS_BITS = 0077,
};

static bool is_relative_path(const char *path)
{
    for (size_t length;; path += length + 1) {
        length = strcspn(path, "/");
        if (length > NAME_MAX || (length <= 2 && strspn(path, ".") == length))
            return false;
        if (!path[length])
            return true;
    }
}

static bool is_folder_of(const char *folder, const char *path)
{
    return strncmp(folder, path, strlen(folder)) == 0 && path[strlen(folder)] == '/';
}

static bool check_path(struct probe_resolver *resolver, const char *path, struct span span)
{
    if (!is_relative_path(path)) {
        diag_error(resolver->diags, span, D_POINT_ARGUMENT,
                   "a procfs path is relative, and no part of it is empty, '.' or '..'");
        return false;
    }
    VEC_EACH(other, &resolver->procfs_sites) {
        if (is_folder_of(path, (*other)->procfs.path) || is_folder_of((*other)->procfs.path, path)) {
            diag_error(resolver->diags, span, D_POINT_ARGUMENT, "\"%s\" and \"%s\" cannot both be files",
                       path, (*other)->procfs.path);
            return false;
        }
    }
    return true;
}

/* Probes on one path share its file, which gets the most room and the fewest rights that any asks for. */
static void share_file(struct probe_resolver *resolver, struct site *site)
{
    VEC_EACH(other, &resolver->procfs_sites) {
        if (strcmp((*other)->identity, site->identity) != 0)
            continue;
        site->procfs.mode = (*other)->procfs.mode &= site->procfs.mode;
        if (site->procfs.buffer_size > (*other)->procfs.buffer_size)
            (*other)->procfs.buffer_size = site->procfs.buffer_size;
        site->procfs.buffer_size = (*other)->procfs.buffer_size;
    }
    VEC_PUSH_IN(resolver->arena, &resolver->procfs_sites, site);
}

static void resolve_file(const struct probe_request *request)
{
    const struct node *path = request->point->components.items[0].argument;
    const struct point_component *umask = request_component(request, "umask"),
                                 *most = request_component(request, "maxsize");
    const char *name = path ? path->text : "command";
    int64_t mask = OTHERS_BITS, size = 0;
    if ((umask && !request_number(request, umask, 0, 0777, &mask)) ||
        (most && !request_number(request, most, 1, MOST_FILE_BYTES, &size)) ||
        !check_path(request->resolver, name, path ? path->span : request->point->span))
        return;
    if (umask && (request->detail & OTHERS_BITS & ~mask)) {
        diag_warning(request->resolver->diags, umask->span, W_ROOT_ALONE,
                     "this umask would let other users run the handler, and the file stays root's alone");
        diag_fix(request->resolver->diags, "root can open it to them with chmod, once the script runs");
    }
    struct site *site = request_add_site(request, PLACE_PROCFS, PT_FAMILY_PROCFS);
    site->procfs.path = name;
    site->procfs.is_write = request->detail == WRITE_BITS;
    site->variant = site->procfs.is_write ? "procfs write" : "procfs read";
    site->identity = arena_printf(request->resolver->arena, "%s %s", site->variant, name);
    site->procfs.mode = (uint32_t)(request->detail & ~mask & ~OTHERS_BITS);
    site->procfs.buffer_size = (uint32_t)size;
    share_file(request->resolver, site);
}

// clang-format off
#define FILES(start)                                     \
    {start ".read", resolve_file, READ_BITS},            \
    {start ".read.maxsize(N)", resolve_file, READ_BITS}, \
    {start ".write", resolve_file, WRITE_BITS}
// clang-format on

const struct probe_form procfs_forms[] = {
    FILES("procfs"), FILES("procfs(S)"), FILES("procfs.umask(N)"), FILES("procfs(S).umask(N)"), {0},
};
