// SPDX-License-Identifier: GPL-2.0-only
#include "guests/kernel.h"

#include "base/tree.h"
#include "guests/fetch.h"

#include <string.h>

/* What the agent needs, then what pmtap's modules need. The platform adds its own. */
static const char *const required[] = {
    "BLK_DEV_INITRD", "BINFMT_ELF",     "PRINTK",      "PROC_FS",         "SYSFS",    "DEVTMPFS",
    "SHMEM",          "TMPFS",          "FUTEX",       "SIGNALFD",        "TTY",      "PCI",
    "VIRTIO_PCI",     "VIRTIO_CONSOLE", "MODULES",     "MODULE_UNLOAD",   "KALLSYMS", "KPROBES",
    "KRETPROBES",     "PERF_EVENTS",    "TRACEPOINTS", "HIGH_RES_TIMERS", NULL,
};

static void list_unset(struct target *target, const char *const options[], struct strbuf *unset)
{
    for (; *options; options++) {
        AUTO_FREE char *option = xasprintf("CONFIG_%s", *options);
        if (!target_config(target, option))
            strbuf_printf(unset, " %s", option);
    }
}

static struct error *check_tree(struct target *target, const char *guest_name)
{
    const struct guest *guest = NULL;
    if (*guest_name)
        TRY(guest_find(guest_name, &guest));
    if (guest && strcmp(guest->arch, target->arch) != 0)
        return error_hint(
            error_new("%s holds a kernel for %s, not %s", target->build_tree, target->arch, guest->arch),
            "with -r BUILD_TREE, give --vm no name");
    AUTO_STRBUF struct strbuf unset = {0};
    list_unset(target, required, &unset);
    list_unset(target, platform_of(target->arch)->required, &unset);
    if (!unset.length)
        return NULL;
    return error_hint(error_new("the kernel in %s lacks%s", target->build_tree, unset.data),
                      "turn each on with scripts/config --enable, then build the kernel again");
}

static struct error *open_tree(const struct vm_request *request, struct target **target, const char **image)
{
    if (!is_folder(request->tree))
        return error_new("with --vm, -r needs the build tree of a kernel, and %s is not a folder",
                         request->tree);
    TRY(target_open_tree(request->tree, target));
    TRY(target_check_release(*target));
    TRY(check_tree(*target, request->settings->guest));
    *image = arena_printf(&(*target)->arena, "%s/%s", (*target)->build_tree,
                          platform_of((*target)->arch)->tree_image);
    if (!file_exists(*image))
        return error_hint(error_new("there is no kernel to boot: %s is missing", *image),
                          "build it with make");
    return NULL;
}

static struct error *open_guest(const char *name, struct target **target, const char **image)
{
    AUTO_ARENA struct arena scratch = {0};
    const struct guest *guest = NULL;
    struct guest_files files = {0};
    TRY(guest_find(name, &guest));
    TRY(fetch_guest(&scratch, guest, &files));
    TRY(target_open_unpacked(files.prefix, files.release, target));
    struct arena *arena = &(*target)->arena;
    (*target)->debug_root = files.debug_root ? arena_strdup(arena, files.debug_root) : NULL;
    *image = arena_printf(arena, "%s/boot/vmlinuz-%s", files.prefix, files.release);
    if (!file_exists(*image))
        *image = arena_printf(arena, "%s/usr/lib/modules/%s/vmlinuz", files.prefix, files.release);
    return NULL;
}

struct error *guest_kernel_open(const struct vm_request *request, struct target **target, const char **image)
{
    TRY(request->tree ? open_tree(request, target, image)
                      : open_guest(request->settings->guest, target, image));
    (*target)->emulated = true;
    return NULL;
}
