// SPDX-License-Identifier: GPL-2.0-only
#include "target/arch.h"

#include "base/alloc.h"

#include <ctype.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

static const struct arch arches[] = {
    {"x86_64", "x86_64", "CONFIG_X86_64", "x86", "x86_64-linux-gnu-", "x86_64-linux-gnu", "amd64",
     "gcc-x86-64-linux-gnu libc6-dev-amd64-cross", "__x64_sys_", EM_X86_64},
    {"arm64", "aarch64", "CONFIG_ARM64", "arm64", "aarch64-linux-gnu-", "aarch64-linux-gnu", "arm64",
     "gcc-aarch64-linux-gnu libc6-dev-arm64-cross", "__arm64_sys_", EM_AARCH64},
};

const struct arch *arch_next(const struct arch *previous)
{
    const struct arch *next = previous ? previous + 1 : arches;
    return next < arches + COUNT_OF(arches) ? next : NULL;
}

const struct arch *arch_named(const char *name)
{
    for (const struct arch *arch = arch_next(NULL); arch; arch = arch_next(arch)) {
        if (strcmp(name, arch->name) == 0 || strcmp(name, arch->machine) == 0)
            return arch;
    }
    return NULL;
}

const struct arch *arch_of_elf(unsigned machine)
{
    const struct arch *arch = arch_next(NULL);
    while (arch && arch->elf_machine != machine)
        arch = arch_next(arch);
    return arch;
}

const struct arch *arch_of_host(void)
{
    struct utsname host;
    return uname(&host) == 0 ? arch_named(host.machine) : NULL;
}

const char *arch_tool_prefix(const struct arch *arch)
{
    return arch == arch_of_host() ? "" : arch->cross;
}

const char *arch_tool_packages(const struct arch *arch)
{
    return arch == arch_of_host() ? "gcc libc6-dev" : arch->cross_packages;
}

/* The kernel has given these calls' plain names to their old forms. */
const char *system_call_kernel_name(const char *name)
{
    static const char *const names[][2] = {
        {"stat", "newstat"},   {"lstat", "newlstat"}, {"fstat", "newfstat"},      {"fstatat", "newfstatat"},
        {"uname", "newuname"}, {"umount2", "umount"}, {"sendfile", "sendfile64"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(names[i][0], name) == 0)
            return names[i][1];
    return name;
}

int register_named(const char *name, size_t length, bool is_arm64)
{
    static const char *const x86_64_names[] = {" rax eax ax al ",  " rdx edx dx dl ",  " rcx ecx cx cl ",
                                               " rbx ebx bx bl ",  " rsi esi si sil ", " rdi edi di dil ",
                                               " rbp ebp bp bpl ", " rsp esp sp spl "};
    char word[8];
    snprintf(word, sizeof(word), " %.*s ", (int)length, name);
    if (is_arm64 && strcmp(word, " sp ") == 0)
        return 31;
    if (strchr(is_arm64 ? "xw" : "r", word[1]) && isdigit((unsigned char)word[2]))
        return (int)strtol(word + 2, NULL, 10);
    for (int i = 0; !is_arm64 && i < (int)COUNT_OF(x86_64_names); i++)
        if (strstr(x86_64_names[i], word))
            return i;
    return -1;
}
