// SPDX-License-Identifier: GPL-2.0-only
#include "cli/selftest_module.h"

#include "base/cache.h"
#include "base/file.h"
#include "guests/modules.h"
#include "selftest/module/lengths.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int remove_subjects(void)
{
    return syscall(SYS_delete_module, SELFTEST_MODULE, O_NONBLOCK) == 0 ? 0 : errno;
}

static struct error *sign_image(struct machine *machine, const char *copy, struct strbuf *image)
{
    TRY(file_replace(copy, image->data, image->length));
    TRY(module_sign(machine->target, machine->key.key, machine->key.certificate, copy));
    strbuf_truncate(image, 0);
    return file_read(copy, 1 << 30, image);
}

struct error *selftest_module_load(struct selftest_module *module, struct machine *machine,
                                   const char *folder)
{
    struct arena *arena = &machine->arena;
    struct digest unused = digest_start();
    AUTO_STRBUF struct strbuf image = {0};
    const char *work = NULL;
    TRY(modules_choose(arena, machine->target, folder, &(string_vec){0}, &unused));
    TRY(file_read(target_module_file(machine->target, SELFTEST_MODULE), 1 << 30, &image));

    /* Two at once would disturb each other, and share the module. */
    TRY(cache_folder(arena, "selftest", &work));
    const char *copy = arena_printf(arena, "%s/signed.ko", work);
    TRY(cache_lock(copy, &module->lock));
    if (machine->key.key)
        TRY(sign_image(machine, copy, &image));
    /* One that was killed has left it. */
    remove_subjects();
    if (syscall(SYS_init_module, image.data, image.length, "") != 0)
        return error_hint(error_errno(errno, "cannot load the module " SELFTEST_MODULE),
                          "pmtap doctor, or the kernel's log (dmesg), may say why");
    module->is_loaded = true;
    return NULL;
}

struct error *selftest_module_unload(struct selftest_module *module)
{
    const int code = module->is_loaded ? remove_subjects() : 0;
    if (module->lock >= 0)
        close(module->lock);
    return code ? error_errno(code, "cannot unload the module " SELFTEST_MODULE) : NULL;
}
