// SPDX-License-Identifier: GPL-2.0-only
/*
 * A handler cannot wait for the lock on a process's mappings, and may have stopped its holder. So their tree
 * is searched without it, by reads that survive a fault, and the answer is checked. A search that meets a
 * change finds nothing, or what was there a moment ago.
 */
#include "kernel/mappings.h"

#include "kernel/foreign_memory.h"

#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/sched.h>

#define MOST_MAPPING_TREE_LEVELS 48

#ifdef HAVE_MAPLE_MAPPINGS

/* A node's pivots are the last addresses of its slots. A pointer to a node has the node's type in it. */
static const struct vm_area_struct *search_mappings(const struct mm_struct *mm, u64 address)
{
    unsigned long entry = pt_kernel_word(&mm->mm_mt.ma_root);

    for (u32 level = 0; entry && level < MOST_MAPPING_TREE_LEVELS; level++) {
        const enum maple_type type = entry >> MAPLE_NODE_TYPE_SHIFT & MAPLE_NODE_TYPE_MASK;
        const struct maple_node *node = (const void *)(entry & ~MAPLE_NODE_MASK);
        const bool has_gaps = type == maple_arange_64;
        const u32 count = has_gaps ? ARRAY_SIZE(node->ma64.pivot) : ARRAY_SIZE(node->mr64.pivot);
        unsigned long pivots[ARRAY_SIZE(node->mr64.pivot)];
        u32 slot = 0;

        static_assert(offsetof(struct maple_node, ma64.pivot) == offsetof(struct maple_node, mr64.pivot));
        if (pt_read_foreign(pivots, PT_KERNEL_SPACE, (u64)node->mr64.pivot, sizeof(pivots)))
            break;
        while (slot < count && pivots[slot] < address && (pivots[slot] || !slot))
            slot++;
        entry = pt_kernel_word(has_gaps ? &node->ma64.slot[slot] : &node->mr64.slot[slot]);
        if (type == maple_leaf_64)
            return (const void *)entry;
    }
    return NULL;
}

#else

static const struct vm_area_struct *search_mappings(const struct mm_struct *mm, u64 address)
{
    const struct rb_node *node = (const void *)pt_kernel_word(&mm->mm_rb.rb_node);

    for (u32 level = 0; node && level < MOST_MAPPING_TREE_LEVELS; level++) {
        const struct vm_area_struct *area = rb_entry(node, struct vm_area_struct, vm_rb);
        const bool is_below = address < pt_kernel_word(&area->vm_start);

        if (!is_below && address < pt_kernel_word(&area->vm_end))
            return area;
        node = (const void *)pt_kernel_word(is_below ? &node->rb_left : &node->rb_right);
    }
    return NULL;
}

#endif

bool pt_mapping_find(u64 address, struct pt_mapping *mapping)
{
    const struct mm_struct *mm = current->mm;
    const struct vm_area_struct *area = mm ? search_mappings(mm, address) : NULL;

    if (!area)
        return false;
    mapping->start = pt_kernel_word(&area->vm_start);
    mapping->offset = pt_kernel_word(&area->vm_pgoff) << PAGE_SHIFT;
    mapping->file = (const void *)pt_kernel_word(&area->vm_file);
    mapping->inode = mapping->file ? (const void *)pt_kernel_word(&mapping->file->f_inode) : NULL;
    mapping->is_code = pt_kernel_word(&area->vm_flags) & VM_EXEC;
    mapping->end = pt_kernel_word(&area->vm_end);
    return pt_kernel_word(&area->vm_mm) == (unsigned long)mm &&
           pt_kernel_word(&area->vm_start) == mapping->start && mapping->start <= address &&
           address < mapping->end;
}

bool pt_mapping_is_vdso(const struct pt_mapping *mapping)
{
    return !mapping->file && current->mm && mapping->start == (unsigned long)current->mm->context.vdso;
}

void pt_mapping_name(const struct pt_mapping *mapping, char *name, size_t size)
{
    const struct dentry *dentry =
        mapping->file ? (const void *)pt_kernel_word(&mapping->file->f_path.dentry) : NULL;
    const u64 text = dentry ? pt_kernel_word(&dentry->d_name.name) : 0;
    size_t length = 0;

    while (text && length + 1 < size && !pt_read_foreign(name + length, PT_KERNEL_SPACE, text + length, 1) &&
           name[length])
        length++;
    name[length] = '\0';
    if (pt_mapping_is_vdso(mapping))
        strscpy(name, "[vdso]", size);
}
