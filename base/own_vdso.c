// SPDX-License-Identifier: GPL-2.0-only
#include "base/own_vdso.h"

#include <elf.h>
#include <sys/auxv.h>

const void *own_vdso(size_t *size)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes the address as a number */
    const Elf64_Ehdr *header = (const void *)getauxval(AT_SYSINFO_EHDR);
    /* The linker puts the table of sections last. */
    *size = header ? header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) : 0;
    return header;
}
