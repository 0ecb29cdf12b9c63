// SPDX-License-Identifier: GPL-2.0-only
#include "guests/boot_files.h"

#include "base/cache.h"
#include "base/tree.h"
#include "base/unpack.h"
#include "guests/agent/protocol.h"
#include "guests/cpio.h"
#include "guests/fetch.h"
#include "guests/modules.h"
#include "guests/programs.h"

#include <elf.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

/* Offsets in a bzImage, from the x86 boot protocol. */
enum {
    SETUP_SECTORS = 0x1f1,
    PAYLOAD_PLACE = 0x248,
};

static const struct {
    const char *option, *module;
} port_drivers[] = {
    {"CONFIG_VIRTIO_PCI", "virtio_pci"},
    {"CONFIG_VIRTIO_CONSOLE", "virtio_console"},
};

struct ingredients {
    struct target *target;
    const char *image, *agent, *busybox;
};

static struct error *unpack_bzimage(const struct strbuf *image, struct strbuf *vmlinux)
{
    struct {
        uint32_t offset, length;
    } payload = {0};
    if (image->length < PAYLOAD_PLACE + sizeof(payload))
        return error_new("the image is too short");
    memcpy(&payload, image->data + PAYLOAD_PLACE, sizeof(payload));
    size_t start = ((size_t)(unsigned char)image->data[SETUP_SECTORS] + 1) * 512 + payload.offset;
    if (payload.length <= sizeof(uint32_t) || start + payload.length > image->length)
        return error_new("the image has no payload");
    /* The unpacked size follows the stream. In gzip alone, it is a part of the stream. */
    size_t trailer = image->data[start] == '\x1f' ? 0 : sizeof(uint32_t);
    return unpack_bytes(image->data + start, payload.length - trailer, vmlinux);
}

/* An emulated CPU takes seconds to decompress a kernel. If this machine cannot do it, the guest still can. */
static struct error *fill_kernel(void *context, const char *draft)
{
    const struct ingredients *parts = context;
    AUTO_STRBUF struct strbuf image = {0};
    AUTO_STRBUF struct strbuf vmlinux = {0};
    TRY(file_read(parts->image, 1 << 30, &image));
    struct error *error = unpack_bzimage(&image, &vmlinux);
    bool unpacked = !error && strncmp(strbuf_text(&vmlinux), ELFMAG, SELFMAG) == 0;
    error_free(error);
    const struct strbuf *best = unpacked ? &vmlinux : &image;
    AUTO_FREE char *path = xasprintf("%s/kernel", draft);
    return file_replace(path, best->data, best->length);
}

static struct error *add_program(struct strbuf *archive, const char *name, const char *path)
{
    AUTO_STRBUF struct strbuf bytes = {0};
    TRY(file_read(path, 1 << 30, &bytes));
    cpio_add(archive, &(struct cpio_entry){name, S_IFREG | 0755, .data = bytes.data, .size = bytes.length});
    return NULL;
}

static struct error *add_drivers(struct strbuf *archive, struct target *target)
{
    AUTO_ARENA struct arena arena = {0};
    guest_module_vec order = {0};
    for (size_t i = 0; i < COUNT_OF(port_drivers); i++) {
        const char *value = target_config(target, port_drivers[i].option);
        if (value && strcmp(value, "m") == 0)
            TRY(modules_order(&arena, target, port_drivers[i].module, &order));
    }
    for (size_t i = 0; i < order.count; i++) {
        const struct guest_module *module = &order.items[i];
        const char *name = arena_printf(&arena, AGENT_BOOT_MODULES "/%02zu-%s.ko", i, module->name);
        cpio_add(archive, &(struct cpio_entry){name, S_IFREG | 0644, .data = module->image.data,
                                               .size = module->image.length});
    }
    return NULL;
}

static struct error *fill_initramfs(void *context, const char *draft)
{
    static const char *const folders[] = {"/bin", "/dev", AGENT_BOOT_MODULES};
    const struct ingredients *parts = context;
    AUTO_STRBUF struct strbuf archive = {0};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        cpio_add(&archive, &(struct cpio_entry){.name = folders[i], .mode = S_IFDIR | 0755});
    cpio_add(&archive, &(struct cpio_entry){"/dev/console", S_IFCHR | 0600, .device = makedev(5, 1)});
    TRY(add_program(&archive, "/init", parts->agent));
    TRY(add_program(&archive, "/bin/busybox", parts->busybox));
    TRY(add_drivers(&archive, parts->target));
    cpio_finish(&archive);
    AUTO_FREE char *path = xasprintf("%s/initramfs", draft);
    return file_replace(path, archive.data, archive.length);
}

struct error *boot_files_get(struct arena *arena, struct target *target, const char *image, const char *data,
                             struct boot_files *files)
{
    struct ingredients parts = {.target = target, .image = image};
    TRY(fetch_busybox(arena, target->arch, &parts.busybox));
    TRY(program_build(arena, data, target->arch, PROGRAM_AGENT, &parts.agent));

    const char *folder = NULL;
    struct digest key = digest_start();
    digest_add_string(&key, image);
    file_digest_identity(image, &key);
    files->kernel = image;
    /* QEMU enters an uncompressed x86 kernel through its PVH entry point. */
    if (target_config(target, "CONFIG_PVH")) {
        TRY(cache_get(arena,
                      &(struct cache_entry){"boot", digest_text(&key).hex, fill_kernel, &parts, .limit = 24},
                      &folder));
        files->kernel = arena_printf(arena, "%s/kernel", folder);
    }
    digest_add_string(&key, parts.agent);
    file_digest_identity(parts.busybox, &key);
    TRY(cache_get(arena,
                  &(struct cache_entry){"boot", digest_text(&key).hex, fill_initramfs, &parts, .limit = 24},
                  &folder));
    files->initramfs = arena_printf(arena, "%s/initramfs", folder);
    return NULL;
}
