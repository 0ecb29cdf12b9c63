// SPDX-License-Identifier: GPL-2.0-only
#include "target/packages.h"

#include "base/file.h"

#include <string.h>

/* An '@' stands for the detail. The first row that os-release names is taken, and the last if it names none.
 */
static const struct distribution {
    const char *id, *commands[PACKAGE_COUNT];
} distributions[] = {
    {"ubuntu",
     {
         [PACKAGE_KERNEL] = "sudo apt install linux-generic",
         [PACKAGE_HEADERS] = "sudo apt install linux-headers-@",
         [PACKAGE_DEBUG_FILES] = "sudo apt install linux-image-@-dbgsym (from the ddebs repository)",
         [PACKAGE_GCC] = "sudo apt install make gcc gcc-@",
         [PACKAGE_CLANG] = "sudo apt install make clang-@ lld-@ llvm-@",
         [PACKAGE_QEMU] = "sudo apt install qemu-system-arm qemu-system-x86",
         [PACKAGE_BUILD_TOOLS] = "sudo apt install @",
     }},
    {"debian",
     {
         [PACKAGE_KERNEL] = "sudo apt install linux-image-$(dpkg --print-architecture)",
         [PACKAGE_HEADERS] = "sudo apt install linux-headers-@",
         [PACKAGE_DEBUG_FILES] = "sudo apt install linux-image-@-dbg",
         [PACKAGE_GCC] = "sudo apt install make gcc gcc-@",
         [PACKAGE_CLANG] = "sudo apt install make clang-@ lld-@ llvm-@",
         [PACKAGE_QEMU] = "sudo apt install qemu-system-arm qemu-system-x86",
         [PACKAGE_BUILD_TOOLS] = "sudo apt install @",
     }},
    {"fedora",
     {
         [PACKAGE_KERNEL] = "sudo dnf install kernel",
         [PACKAGE_HEADERS] = "sudo dnf install kernel-devel-@",
         [PACKAGE_DEBUG_FILES] = "sudo dnf debuginfo-install kernel-core-@",
         [PACKAGE_GCC] = "sudo dnf install make gcc",
         [PACKAGE_CLANG] = "sudo dnf install make clang lld llvm",
         [PACKAGE_QEMU] = "sudo dnf install qemu-system-aarch64 qemu-system-x86",
         [PACKAGE_BUILD_TOOLS] =
             "sudo dnf install make gcc glibc-static (a guest must be of this machine's architecture)",
     }},
    {NULL,
     {
         [PACKAGE_KERNEL] = "install your distribution's own kernel",
         [PACKAGE_HEADERS] = "install the headers of Linux @ (on Debian, linux-headers-@)",
         [PACKAGE_DEBUG_FILES] = "install the debug files of Linux @ (on Debian, linux-image-@-dbg)",
         [PACKAGE_GCC] = "install make and gcc @",
         [PACKAGE_CLANG] = "install make, and clang, lld and llvm @",
         [PACKAGE_QEMU] = "install qemu-system-aarch64 and qemu-system-x86_64",
         [PACKAGE_BUILD_TOOLS] = "install what Debian calls @",
     }},
};

/* Whether ID or ID_LIKE has that word. */
static bool is_like(struct arena *arena, const char *os_release, const char *id)
{
    char *lines = arena_strdup(arena, os_release);
    for (char *line; (line = strsep(&lines, "\n"));) {
        const char *key = strsep(&line, "=");
        if (strcmp(key, "ID") != 0 && strcmp(key, "ID_LIKE") != 0)
            continue;
        for (const char *word; (word = strsep(&line, " \"'"));) {
            if (strcmp(word, id) == 0)
                return true;
        }
    }
    return false;
}

const char *package_command(struct arena *arena, const char *root, enum package package, const char *detail)
{
    const char *os_release = file_read_value(arena, arena_printf(arena, "%s/etc/os-release", root)) ?: "";
    const struct distribution *distribution = distributions;
    while (distribution->id && !is_like(arena, os_release, distribution->id))
        distribution++;
    AUTO_STRBUF struct strbuf command = {0};
    for (const char *letter = distribution->commands[package]; *letter; letter++) {
        if (*letter == '@')
            strbuf_puts(&command, detail);
        else
            strbuf_putc(&command, *letter);
    }
    return arena_strdup(arena, strbuf_text(&command));
}
