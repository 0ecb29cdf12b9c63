// SPDX-License-Identifier: GPL-2.0-only
#include "target/headers.h"

#include "base/file.h"
#include "target/elf.h"
#include "target/packages.h"

#include <string.h>

struct error *headers_check_installed(const struct target *target)
{
    if (target->build_tree)
        return NULL;
    AUTO_ARENA struct arena arena = {0};
    return error_hint(error_new("the headers of Linux %s are not installed", target->release), "%s",
                      package_command(&arena, target->root, PACKAGE_HEADERS, target->release));
}

struct error *headers_check_current(struct target *target, bool *is_certain)
{
    struct arena *arena = &target->arena;
    const char *tree = target->build_tree;
    const char *built = elf_build_id(arena, arena_printf(arena, "%s/vmlinux", tree));
    *is_certain = built && target->build_id;
    bool differs = *is_certain && strcmp(built, target->build_id) != 0;
    if (!*is_certain) {
        char *define = file_read_value(arena, arena_printf(arena, "%s/include/generated/utsversion.h", tree));
        const char *running =
            file_read_value(arena, arena_printf(arena, "%s/proc/sys/kernel/version", target->root));
        strsep(&define, "\"");
        const char *version = strsep(&define, "\"");
        differs = version && running && strcmp(version, running) != 0;
    }
    if (!differs)
        return NULL;
    return error_hint(
        error_new("%s is of another build of Linux %s than the one that runs", tree, target->release),
        "sudo reboot, to run the kernel that is installed");
}
