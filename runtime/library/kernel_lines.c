// SPDX-License-Identifier: GPL-2.0-only
/* The source line of an address in the kernel's own image. */
#include "kernel/output.h"
#include "kernel/programs.h"

#include <linux/kernel.h>

void pt_kernel_source(struct pt_context *c, char *out, pt_s64 address)
{
    const struct pt_program *kernel = pt_script.kernel_lines;
    const u64 offset = address - pt_kernel_address(0) + PT_ANCHOR_OFFSET;
    const struct pt_line_row *row =
        kernel && offset <= U32_MAX ? pt_program_row(kernel->lines, kernel->line_count, sizeof(*row), offset)
                                    : NULL;

    *out = '\0';
    if (row && row->line)
        scnprintf(out, c->string_size, "%s:%u", kernel->texts + row->file, row->line);
}
