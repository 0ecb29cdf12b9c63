// SPDX-License-Identifier: GPL-2.0-only
#include "base/build_id.h"
#include "base/tree.h"
#include "target/arch.h"
#include "target/elf.h"
#include "target/state.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* No path can lie below a device, so every file of the view is missing. */
static const char no_view[] = "/dev/null";

static const char *real_folder(struct arena *arena, const char *path)
{
    AUTO_FREE char *real = realpath(path, NULL);
    return real && is_folder(real) ? arena_strdup(arena, real) : NULL;
}

static struct target *create(const char *prefix, const char *release)
{
    struct target *target = xcalloc(1, sizeof(*target));
    struct arena *arena = &target->arena;
    target->root = no_view;
    target->release = arena_strdup(arena, release);
    target->debug_root = real_folder(arena, arena_printf(arena, "%s/usr/lib/debug", prefix));
    target->state = ARENA_NEW(arena, struct target_state);
    target->state->prefix = arena_strdup(arena, prefix);

    const char *modules = arena_printf(arena, "%s/lib/modules/%s", prefix, release);
    if (!is_folder(modules))
        modules = arena_printf(arena, "%s/usr/lib/modules/%s", prefix, release);
    target->state->module_folder = modules;
    /* The link "build" is absolute, so it leads out of an unpacked package. */
    target->build_tree =
        real_folder(arena, *prefix ? arena_printf(arena, "%s/usr/src/linux-headers-%s", prefix, release)
                                   : arena_printf(arena, "%s/build", modules));
    return target;
}

void target_close(struct target *target)
{
    if (!target)
        return;
    VEC_EACH(buffer, &target->state->buffers)
        free(*buffer);
    VEC_FREE(&target->state->symbols);
    if (target->state->vdso_fd > 0)
        close(target->state->vdso_fd);
    arena_free(&target->arena);
    free(target);
}

void target_set_view(struct target *target, const char *root)
{
    target->root = arena_strdup(&target->arena, root);
    target->state->has_view = true;
    target->build_id =
        build_id_from_notes_file(&target->arena, arena_printf(&target->arena, "%s/sys/kernel/notes", root));
}

struct error *target_open_running(struct target **target)
{
    struct utsname host;
    if (uname(&host) != 0)
        return error_errno(errno, "cannot identify the running kernel");
    const struct arch *arch = arch_named(host.machine);
    if (!arch)
        return error_new("pmtap does not support the architecture %s", host.machine);
    *target = create("", host.release);
    (*target)->arch = arch->name;
    target_set_view(*target, "");
    return NULL;
}

/* Hands the target over, or closes it. */
static struct error *identify_arch(struct target *candidate, struct target **target)
{
    for (const struct arch *arch = arch_next(NULL); arch; arch = arch_next(arch)) {
        if (target_config(candidate, arch->config)) {
            candidate->arch = arch->name;
            *target = candidate;
            return NULL;
        }
    }
    struct error *error = error_new("Linux %s is not configured for x86_64 or arm64", candidate->release);
    target_close(candidate);
    return error;
}

struct error *target_open_unpacked(const char *prefix, const char *release, struct target **target)
{
    struct target *candidate = create(prefix, release);
    if (candidate->build_tree)
        return identify_arch(candidate, target);
    target_close(candidate);
    return error_hint(error_new("the headers of Linux %s are not installed", release),
                      "install them (on Debian, linux-headers-%s), or give -r a build tree", release);
}

/* Debian's headers have no include/config/kernel.release that names the flavour. */
static const char *tree_release(struct arena *arena, const char *tree)
{
    char *define = file_read_value(arena, arena_printf(arena, "%s/include/generated/utsrelease.h", tree));
    strsep(&define, "\"");
    return strsep(&define, "\"");
}

struct error *target_open_tree(const char *tree, struct target **target)
{
    AUTO_ARENA struct arena scratch = {0};
    const char *folder = real_folder(&scratch, tree);
    const char *release = folder ? tree_release(&scratch, folder) : NULL;
    if (!release)
        return error_hint(error_new("%s is not the build tree of a kernel", tree),
                          "give the folder that holds .config, after building the kernel there");

    struct target *candidate = create("", release);
    struct arena *arena = &candidate->arena;
    candidate->build_tree = arena_strdup(arena, folder);
    candidate->build_id = elf_build_id(arena, arena_printf(arena, "%s/vmlinux", folder));
    if (file_exists(arena_printf(arena, "%s/modules.order", folder)))
        candidate->state->module_folder = candidate->build_tree;
    return identify_arch(candidate, target);
}

static bool is_same_kernel(const struct target *a, const struct target *b)
{
    return strcmp(a->release, b->release) == 0 && strcmp(a->arch, b->arch) == 0 &&
           (!a->build_id || !b->build_id || strcmp(a->build_id, b->build_id) == 0);
}

struct error *target_open_named(const char *release_or_tree, struct target **target)
{
    bool is_tree = strchr(release_or_tree, '/') || is_folder(release_or_tree);
    struct target *running = NULL;
    error_free(target_open_running(&running));
    if (running && !is_tree && strcmp(running->release, release_or_tree) == 0) {
        *target = running;
        return NULL;
    }
    struct error *error = is_tree ? target_open_tree(release_or_tree, target)
                                  : target_open_unpacked("", release_or_tree, target);
    if (!error && running && is_same_kernel(running, *target))
        target_set_view(*target, "");
    target_close(running);
    return error;
}

struct error *target_check_release(const struct target *target)
{
    static const char oldest[] = "5.10";
    if (strverscmp(target->release, oldest) >= 0)
        return NULL;
    return error_hint(
        error_new("pmtap needs Linux %s or later, and the kernel is %s", oldest, target->release),
        "use a newer kernel, or try pmtap in a guest with --vm");
}
