// SPDX-License-Identifier: GPL-2.0-only
#include "guests/fetch.h"

#include "base/cache.h"
#include "base/process.h"
#include "base/tree.h"
#include "guests/apt.h"
#include "target/arch.h"
#include "target/elf.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define IMAGE "linux-image-"

static const char kind[] = "guests";

/* Debian's Makefile names the common one, and since Linux 6.13 its own folder, by their installed paths. */
static struct error *relocate_headers(const char *draft, const char *headers)
{
    static const char installed[] = "/usr/src/";
    AUTO_FREE char *path = xasprintf("%s/usr/src/%s/Makefile", draft, headers);
    AUTO_STRBUF struct strbuf old = {0};
    AUTO_STRBUF struct strbuf moved = {0};
    TRY(file_read(path, 1 << 20, &old));
    strbuf_puts(&moved, "unpacked-in := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))..)\n");
    const char *rest = strbuf_text(&old);
    for (const char *found; (found = strstr(rest, installed)); rest = found + strlen(installed))
        strbuf_printf(&moved, "%.*s$(unpacked-in)/", (int)(found - rest), rest);
    strbuf_puts(&moved, rest);
    return file_replace(path, moved.data, moved.length);
}

static struct error *unpack_headers(struct apt *apt, const char *release, const char *draft)
{
    const char *headers = arena_printf(&apt->arena, "linux-headers-%s", release);
    string_vec common = {0}, tools = {0};
    apt_dependencies(apt, headers, "linux-headers-", &common);
    apt_dependencies(apt, headers, "linux-kbuild-", &tools);
    if (!common.count || !tools.count)
        return apt_explain(error_new("apt does not offer the package %s", headers));
    TRY(apt_unpack(apt, headers, draft));
    TRY(apt_unpack(apt, common.items[0], draft));
    TRY(apt_unpack(apt, arena_printf(&apt->arena, "%s:%s", tools.items[0], arch_of_host()->debian), draft));
    return relocate_headers(draft, headers);
}

/*
 * Debian retires numbered kernels, so the meta-packages say which are current. A series has one of its own
 * only where it is not the release's default, and the backports add versions of the plain one.
 */
static struct error *choose_image(struct apt *apt, const struct guest *guest, const char **image)
{
    struct arena *arena = &apt->arena;
    const char *flavour = arena_printf(arena, "%s%s", guest->flavour, arch_named(guest->arch)->debian);
    const char *wanted = guest->series ? arena_printf(arena, IMAGE "%s.", guest->series) : IMAGE;
    string_vec images = {0};
    apt_dependencies(apt, arena_printf(arena, IMAGE "%s", flavour), wanted, &images);
    for (const struct guest *other = guest_next(NULL); other; other = guest_next(other)) {
        if (other->series && strcmp(other->arch, guest->arch) == 0 &&
            strcmp(other->flavour, guest->flavour) == 0)
            apt_dependencies(apt, arena_printf(arena, IMAGE "%s-%s", other->series, flavour), wanted,
                             &images);
    }
    *image = IMAGE;
    VEC_EACH(candidate, &images) {
        if (strverscmp(*candidate, *image) > 0)
            *image = *candidate;
    }
    return images.count
               ? NULL
               : apt_explain(error_new("apt does not offer the kernel of the guest %s", guest->name));
}

/* In Debian's newer kernels the image's package is empty, and depends on those that hold its parts. */
static struct error *unpack_image(struct apt *apt, const char *image, const char *release, const char *draft)
{
    string_vec packages = {0};
    VEC_PUSH_IN(&apt->arena, &packages, image);
    apt_dependencies(apt, image, "linux-", &packages);
    VEC_EACH(package, &packages) {
        if (has_suffix(*package, release))
            TRY(apt_unpack(apt, *package, draft));
    }
    return NULL;
}

/* A cross compiler looks for the assembler under its own prefix. */
static struct error *link_assembler(struct arena *arena, const struct arch *arch, const char *prefix)
{
    const char *name = arena_printf(arena, "%sas", arch_tool_prefix(arch));
    TRY(program_require(name, arch_tool_packages(arch)));
    const char *folder = arena_printf(arena, "%s/usr/%s-linux-gnu/bin", prefix, arch->machine);
    TRY(folder_create(folder));
    if (symlink(program_find(arena, name), arena_printf(arena, "%s/as", folder)) != 0)
        return error_errno(errno, "cannot create a link in %s", folder);
    return NULL;
}

/* It goes beside the headers, which Debian's file of variables then names it to. */
static struct error *unpack_compiler(struct apt *apt, const struct guest *guest, const char *release,
                                     const char *draft)
{
    struct arena *arena = &apt->arena;
    const struct arch *arch = arch_named(guest->arch), *host = arch_of_host();
    const char *version = guest->older->gcc, *prefix = arena_printf(arena, "%s/usr/src/gcc", draft);
    char *cross = arch == host ? "" : arena_printf(arena, "-%s-linux-gnu", arch->machine);
    for (char *bar = cross; (bar = strchr(bar, '_'));)
        *bar = '-';
    const char *const packages[] = {
        arena_printf(arena, "gcc-%s%s:%s", version, cross, host->debian),
        arena_printf(arena, "cpp-%s%s:%s", version, cross, host->debian),
        /* For stdarg.h and the like. */
        arena_printf(arena, arch == host ? "libgcc-%s-dev:%s" : "libgcc-%s-dev-%s-cross", version,
                     arch->debian),
    };
    for (size_t i = 0; i < COUNT_OF(packages); i++)
        TRY(apt_unpack(apt, packages[i], prefix));
    if (arch != host)
        TRY(link_assembler(arena, arch, prefix));

    AUTO_STRBUF struct strbuf variables = {0};
    const char *path = arena_printf(arena, "%s/usr/src/linux-headers-%s/.kernelvariables", draft, release);
    TRY(file_read(path, 1 << 20, &variables));
    strbuf_printf(&variables, "CC = $(abspath $(CURDIR)/..)/gcc/usr/bin/%s-linux-gnu-gcc-%s\n", arch->machine,
                  version);
    return file_replace(path, variables.data, variables.length);
}

static const char *codename_of(const struct guest *guest)
{
    return guest->older ? guest->older->codename : NULL;
}

static struct error *fill_guest(void *context, const char *draft)
{
    const struct guest *guest = context;
    const char *image = NULL;
    notice("fetching the guest %s, once", guest->name);
    AUTO_APT struct apt apt = {0};
    TRY(apt_open(arch_named(guest->arch)->debian, codename_of(guest), &apt));
    TRY(choose_image(&apt, guest, &image));
    const char *release = image + strlen(IMAGE);
    TRY(unpack_image(&apt, image, release, draft));
    TRY(unpack_headers(&apt, release, draft));
    if (guest->older)
        TRY(unpack_compiler(&apt, guest, release, draft));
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
    const char *arch, *name, *codename;
};

static struct error *fill_package(void *context, const char *draft)
{
    const struct single_package *package = context;
    AUTO_APT struct apt apt = {0};
    TRY(apt_open(arch_named(package->arch)->debian, package->codename, &apt));
    return apt_unpack(&apt, package->name, draft);
}

struct error *fetch_debuginfo(struct arena *arena, const struct guest *guest)
{
    struct guest_files files = {0};
    TRY(fetch_guest(arena, guest, &files));
    struct single_package package = {guest->arch, arena_printf(arena, IMAGE "%s-dbg", files.release),
                                     codename_of(guest)};
    const char *path = NULL;
    struct error *error = cache_get(
        arena,
        &(struct cache_entry){kind, debug_entry(arena, files.release), fill_package, &package, .limit = 0},
        &path);
    return error ? error_hint(error, "if Debian has retired this kernel, delete %s to get the current one",
                              files.prefix)
                 : NULL;
}

/* It has to be static, as Fedora's is: the guest has no libraries. */
static struct error *find_own_busybox(struct arena *arena, const char *arch, const char **program)
{
    *program = program_find(arena, "busybox");
    if (arch_named(arch) != arch_of_host())
        return error_new("without apt, a guest must be of this machine's architecture");
    if (*program && elf_is_static(*program))
        return NULL;
    return error_hint(error_new("without apt, a guest needs a statically linked busybox on the PATH"),
                      "on Fedora: sudo dnf install busybox");
}

struct error *fetch_busybox(struct arena *arena, const char *arch, const char **program)
{
    if (!program_find(arena, "apt-get"))
        return find_own_busybox(arena, arch, program);
    struct single_package package = {arch, "busybox-static", NULL};
    const char *name = arena_printf(arena, "busybox-%s", arch), *path = NULL;
    TRY(cache_get(arena, &(struct cache_entry){kind, name, fill_package, &package, .limit = 0}, &path));
    *program = arena_printf(arena, "%s/bin/busybox", path);
    if (!file_exists(*program))
        *program = arena_printf(arena, "%s/usr/bin/busybox", path);
    return NULL;
}
