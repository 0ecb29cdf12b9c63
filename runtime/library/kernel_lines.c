// SPDX-License-Identifier: GPL-2.0-only
/* The source line of an address in the kernel's own image. */
#include "kernel/output.h"
#include "kernel/programs.h"

#include <linux/limits.h>

void pt_kernel_source(struct pt_context *c, char *out, pt_s64 address)
{
    const u64 offset = address - pt_kernel_address(0) + PT_ANCHOR_OFFSET;

    *out = '\0';
    if (offset <= U32_MAX)
        pt_program_source(out, c->string_size, pt_script.kernel_lines, offset);
}
