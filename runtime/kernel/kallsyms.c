// SPDX-License-Identifier: GPL-2.0-only
/* The kernel gives modules a symbol only as text. */
#include "kernel/kallsyms.h"

#include <linux/kernel.h>
#include <linux/string.h>

bool pt_kallsyms_lookup(struct pt_worker *worker, u64 address, struct pt_found_symbol *found)
{
    const char *text = worker->symbol, *plus;
    char *rest;

    sprint_symbol(worker->symbol, address);
    plus = strchr(text, '+');
    if (!plus)
        return false;
    const u64 offset = simple_strtoull(plus + 1, &rest, 16);

    if (*rest != '/')
        return false;
    const u64 size = simple_strtoull(rest + 1, &rest, 16);
    const char *module = rest + strspn(rest, " [");

    *found =
        (struct pt_found_symbol){{address - offset, size, plus - text, strcspn(module, " ]")}, text, module};
    /* Without CONFIG_KALLSYMS_ALL the kernel names a module's data after its last function. */
    return offset <= size;
}

u32 pt_found_symbol_size(const struct pt_found_symbol *found)
{
    return sizeof(found->report) + found->report.name_size + found->report.module_size;
}

void pt_found_symbol_write(struct pt_worker *worker, const struct pt_found_symbol *found)
{
    pt_ring_write(&worker->ring, &found->report, sizeof(found->report));
    pt_ring_write(&worker->ring, found->name, found->report.name_size);
    pt_ring_write(&worker->ring, found->module, found->report.module_size);
}
