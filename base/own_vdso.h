// SPDX-License-Identifier: GPL-2.0-only
/* The vDSO is a library that the kernel maps into every process. It is a whole ELF file, but on no disk. */
#pragma once

#include <stddef.h>

/* Where a guest keeps a copy, for its view. */
#define GUEST_VDSO "/lib/vdso.so"

/* The bytes of this process's, or NULL if it has none. */
const void *own_vdso(size_t *size);
