// SPDX-License-Identifier: GPL-2.0-only
#include "vm/fetch.h"

#include "base/cache.h"
#include "base/tree.h"
#include "target/arch.h"
#include "vm/apt.h"

#include <string.h>

static const char kind[] = "guests";

/* Debian's Makefile includes the common one by its installed path. */
static struct error *relocate_headers(const char *draft, const char *headers, const char *common)
{
    AUTO_FREE char *path = xasprintf("%s/usr/src/%s/Makefile", draft, headers);
    AUTO_FREE char *text = xasprintf("include $(dir $(lastword $(MAKEFILE_LIST)))../%s/Makefile\n", common);
    return file_replace(path, text, strlen(text));
}

static struct error *unpack_headers(struct apt *apt, const char *release, const char *draft)
{
    const char *headers = arena_printf(&apt->arena, "linux-headers-%s", release), *common = NULL,
               *tools = NULL;
    TRY(apt_dependency(apt, headers, "linux-headers-", &common));
    TRY(apt_dependency(apt, headers, "linux-kbuild-", &tools));
    TRY(apt_unpack(apt, headers, draft));
    TRY(apt_unpack(apt, common, draft));
    TRY(apt_unpack(apt, arena_printf(&apt->arena, "%s:%s", tools, arch_of_host()->debian), draft));
    return relocate_headers(draft, headers, common);
}

/* Debian retires numbered kernels, so the meta-package says which is current. */
static struct error *fill_guest(void *context, const char *draft)
{
    const struct guest *guest = context;
    const char *debian = arch_named(guest->arch)->debian, *image = NULL;
    notice("fetching the guest %s, once (about 50 MB)", guest->name);
    AUTO_APT struct apt apt = {0};
    TRY(apt_open(debian, &apt));
    TRY(apt_dependency(&apt, arena_printf(&apt.arena, "linux-image-%scloud-%s", guest->series, debian),
                       "linux-image-", &image));
    const char *release = image + strlen("linux-image-");
    TRY(apt_unpack(&apt, image, draft));
    TRY(unpack_headers(&apt, release, draft));
    return file_replace(arena_printf(&apt.arena, "%s/release", draft), release, strlen(release));
}

static const char *debug_entry(struct arena *arena, const char *release)
{
    return arena_printf(arena, "debug-%s", release);
}

struct error *fetch_look(struct arena *arena, const struct guest *guest, struct guest_files *files)
{
    const char *folder = NULL;
    TRY(cache_folder(arena, kind, &folder));
    *files = (struct guest_files){.prefix = arena_printf(arena, "%s/%s", folder, guest->name)};
    files->release = file_read_value(arena, arena_printf(arena, "%s/release", files->prefix));
    if (files->release) {
        const char *debug =
            arena_printf(arena, "%s/%s/usr/lib/debug", folder, debug_entry(arena, files->release));
        files->debug_root = is_folder(debug) ? debug : NULL;
    }
    return NULL;
}

struct error *fetch_guest(struct arena *arena, const struct guest *guest, struct guest_files *files)
{
    const char *path = NULL;
    TRY(cache_get(arena, &(struct cache_entry){kind, guest->name, fill_guest, (void *)guest, .limit = 0},
                  &path));
    TRY(fetch_look(arena, guest, files));
    if (!files->release)
        return error_hint(error_new("the guest in %s is damaged", path), "delete that folder");
    return NULL;
}

struct single_package {
    const char *arch, *name;
};

static struct error *fill_package(void *context, const char *draft)
{
    const struct single_package *package = context;
    AUTO_APT struct apt apt = {0};
    TRY(apt_open(arch_named(package->arch)->debian, &apt));
    return apt_unpack(&apt, package->name, draft);
}

struct error *fetch_debuginfo(struct arena *arena, const struct guest *guest)
{
    struct guest_files files = {0};
    TRY(fetch_guest(arena, guest, &files));
    struct single_package package = {guest->arch, arena_printf(arena, "linux-image-%s-dbg", files.release)};
    const char *path = NULL;
    struct error *error = cache_get(
        arena,
        &(struct cache_entry){kind, debug_entry(arena, files.release), fill_package, &package, .limit = 0},
        &path);
    return error ? error_hint(error, "if Debian has retired this kernel, delete %s to get the current one",
                              files.prefix)
                 : NULL;
}

struct error *fetch_busybox(struct arena *arena, const char *arch, const char **program)
{
    struct single_package package = {arch, "busybox-static"};
    const char *name = arena_printf(arena, "busybox-%s", arch), *path = NULL;
    TRY(cache_get(arena, &(struct cache_entry){kind, name, fill_package, &package, .limit = 0}, &path));
    *program = arena_printf(arena, "%s/bin/busybox", path);
    if (!file_exists(*program))
        *program = arena_printf(arena, "%s/usr/bin/busybox", path);
    return NULL;
}
