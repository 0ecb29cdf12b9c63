// SPDX-License-Identifier: GPL-2.0-only
#include "loader/cgroup.h"

#include "base/file.h"

#include <string.h>

/* A system that still uses the first version may have the unified hierarchy beside it. */
static const char *const mount_points[] = {"/sys/fs/cgroup/unified", "/sys/fs/cgroup"};

static const char *mount_point(struct arena *arena)
{
    for (size_t i = 0; i < COUNT_OF(mount_points); i++)
        if (file_exists(arena_printf(arena, "%s/cgroup.controllers", mount_points[i])))
            return mount_points[i];
    return NULL;
}

static const char *without_mount_point(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(mount_points); i++) {
        const size_t length = strlen(mount_points[i]);
        if (strncmp(path, mount_points[i], length) == 0 && strchr("/", path[length]))
            return path + length;
    }
    return path;
}

static void write_plainly(struct arena *arena, const char *typed, struct strbuf *path)
{
    char *rest = arena_strdup(arena, without_mount_point(typed));
    for (const char *part; (part = strsep(&rest, "/"));)
        if (*part && strcmp(part, ".") != 0)
            strbuf_printf(path, "/%s", part);
    strbuf_puts(path, path->length ? "" : "/");
}

void cgroup_configure(struct record_reader *reader, const struct run_settings *settings,
                      struct pt_config *config)
{
    AUTO_ARENA struct arena arena = {0};
    AUTO_STRBUF struct strbuf path = {0};
    if (!settings->options.cgroup && config->split != PT_BY_CGROUP)
        return;
    if (settings->options.cgroup)
        write_plainly(&arena, settings->options.cgroup, &path);
    snprintf(config->cgroup, sizeof(config->cgroup), "%s", strbuf_text(&path));
    const char *root = mount_point(&arena);
    /* In a guest, it is the command that mounts them. */
    if (!root && !settings->in_guest)
        records_note(
            reader,
            "the unified hierarchy of cgroups (v2) is not mounted, so every task may be in its root, /");
    /* The true root has no type. */
    else if (root && file_exists(arena_printf(&arena, "%s/cgroup.type", root)))
        records_note(reader, "this is a cgroup namespace, and pmtap's paths of cgroups are the host's");
    else if (root && !is_folder(arena_printf(&arena, "%s%s", root, config->cgroup)))
        records_note(reader, "there was no cgroup %s when the run began", config->cgroup);
}

const char *cgroup_folder(struct arena *arena, const struct pt_config *config)
{
    const char *root = *config->cgroup ? mount_point(arena) : NULL;
    return root ? arena_printf(arena, "%s%s", root, config->cgroup) : NULL;
}
