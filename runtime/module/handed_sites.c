// SPDX-License-Identifier: GPL-2.0-only
#include "module/handed_sites.h"

#include "abi/script.h"

#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

static const struct pt_handler measuring_handler = {.run = pt_measure,
                                                    .flags = PT_MEASURES | PT_ONLY_MEASURES};
static const struct pt_step measuring_step = {.handler = &measuring_handler};
static const struct pt_handler graph_handler = {.run = pt_measure_graph, .flags = PT_MEASURES};
static const struct pt_step graph_step = {.handler = &graph_handler};

/* The kernel's copy of what follows the header, and the sites that point into it. */
static struct pt_handed_site *handed_rows;
static struct pt_site *handed_sites;

/* The other limits are only compared with, so any value of theirs is safe. */
static bool limits_are_valid(const struct pt_limits *limits)
{
    return limits->string_size >= PT_LEAST_STRING_SIZE && limits->string_size <= PT_MAX_STRING_SIZE &&
           limits->string_size % 8 == 0 && limits->max_active <= PT_MAX_ACTIVE && limits->profile_paths &&
           limits->profile_paths <= PT_MAX_PROFILE_ENTRIES &&
           limits->profile_keys <= PT_MAX_PROFILE_ENTRIES && limits->overload_interval_ns;
}

static bool header_is_valid(const struct pt_handed_sites *header)
{
    return header->site_size == sizeof(struct pt_handed_site) && header->site_count &&
           header->site_count <= PT_MAX_HANDED_SITES && header->strings_size <= PT_MAX_HANDED_STRINGS &&
           header->only_target <= 1 && limits_are_valid(&header->limits);
}

/* Null unless a name starts there, and fits in `size` bytes with its NUL. */
static const char *handed_name(const struct pt_handed_sites *header, u32 start, size_t size)
{
    const char *name;
    size_t length;

    if (start >= header->strings_size)
        return NULL;
    name = (const char *)(handed_rows + header->site_count) + start;
    size = min_t(size_t, size, header->strings_size - start);
    length = strnlen(name, size);
    return length && length < size ? name : NULL;
}

static bool row_is_valid(const struct pt_handed_sites *header, u32 shares_row)
{
    return !shares_row || (shares_row <= header->site_count && !handed_rows[shares_row - 1].text.shares_row);
}

/* Only the provider can tell that an offset leads to a function's entry. It measures at no other place. */
static bool take_handed_site(const struct pt_handed_sites *header, const struct pt_handed_site *row,
                             struct pt_site *site)
{
    const bool is_root = row->text.flags & PT_SITE_OPENS_GRAPH;

    *site = (struct pt_site){
        .steps = is_root ? &graph_step : &measuring_step,
        .step_count = is_root || !(row->text.flags & PT_SITE_IN_GRAPH),
        .function = handed_name(header, row->function, KSYM_NAME_LEN),
        .module = handed_name(header, row->module, MODULE_NAME_LEN),
        .is_optional = row->is_optional,
        .family = PT_FAMILY_FUNCTION,
        .text = row->text,
    };
    site->text.symbol = handed_name(header, row->symbol, KSYM_NAME_LEN);
    return site->function && site->text.symbol && (site->module || row->module == PT_NO_STRING) &&
           !row->text.symbol && !(row->text.flags & PT_SITE_INSIDE) &&
           row->text.max_active <= PT_MAX_ACTIVE && row->is_optional <= 1 &&
           row_is_valid(header, row->text.shares_row);
}

static int copy_handed_sites(const struct pt_handed_sites *header, const void __user *rows)
{
    const size_t size = pt_handed_size(header) - sizeof(*header);

    handed_rows = kvmalloc(size, GFP_KERNEL | __GFP_NOWARN);
    handed_sites = kvmalloc_array(header->site_count, sizeof(*handed_sites), GFP_KERNEL | __GFP_NOWARN);
    if (!handed_rows || !handed_sites)
        return -ENOMEM;
    if (copy_from_user(handed_rows, rows, size))
        return -EFAULT;
    for (u32 i = 0; i < header->site_count; i++)
        if (!take_handed_site(header, &handed_rows[i], &handed_sites[i]))
            return -EINVAL;
    return 0;
}

int pt_handed_sites_take(const struct pt_handed_sites __user *table)
{
    struct pt_handed_sites header;
    int error;

    if (!(pt_script.flags & PT_TAKES_SITES))
        return -ENOTTY;
    if (copy_from_user(&header, table, sizeof(header)))
        return -EFAULT;
    error = header_is_valid(&header) ? copy_handed_sites(&header, table + 1) : -EINVAL;
    if (error) {
        pt_handed_sites_free();
        return error;
    }
    pt_script.sites = handed_sites;
    pt_script.site_count = header.site_count;
    pt_script.limits = header.limits;
    pt_script.flags = header.only_target ? PT_USES_TARGET_SET | PT_MEASURES_ONLY_TARGET : 0;
    for (u32 i = 0; i < header.site_count; i++)
        pt_script.flags |= handed_sites[i].text.flags & PT_SITE_IN_GRAPH ? PT_HAS_GRAPH : 0;
    return 0;
}

void pt_handed_sites_free(void)
{
    kvfree(handed_sites);
    kvfree(handed_rows);
    handed_sites = NULL;
    handed_rows = NULL;
}
