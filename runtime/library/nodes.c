// SPDX-License-Identifier: GPL-2.0-only
/* Which NUMA node has the memory at an address. */
#include "kernel/output.h"

#include <linux/mm.h>
#include <linux/sched.h>

#define NO_FRAME ULONG_MAX

/* Context: interrupts off, which keeps a table from being freed, as in the kernel's own walk without locks.
 */
static unsigned long user_frame(unsigned long address)
{
    pgd_t *top = pgd_offset(current->mm, address), pgd = READ_ONCE(*top);
    p4d_t *fourth, p4d;
    pud_t *upper, pud;
    pmd_t pmd;
    pte_t pte;

    if (!pgd_present(pgd))
        return NO_FRAME;
    fourth = p4d_offset_lockless(top, pgd, address);
    p4d = READ_ONCE(*fourth);
    if (!p4d_present(p4d))
        return NO_FRAME;
    upper = pud_offset_lockless(fourth, p4d, address);
    pud = READ_ONCE(*upper);
    if (!pud_present(pud))
        return NO_FRAME;
    /* A huge page lies in one node, so its first frame will do. */
    if (pud_leaf(pud))
        return pud_pfn(pud);
    pmd = READ_ONCE(*pmd_offset_lockless(upper, pud, address));
    if (!pmd_present(pmd))
        return NO_FRAME;
    if (pmd_leaf(pmd))
        return pmd_pfn(pmd);
    pte = READ_ONCE(*pte_offset_kernel(&pmd, address));
    return pte_present(pte) ? pte_pfn(pte) : NO_FRAME;
}

pt_s64 pt_node_of(struct pt_context *c, pt_u32 where, pt_s64 address)
{
    unsigned long flags, frame = NO_FRAME;

    local_irq_save(flags);
    if (address < 0 && virt_addr_valid((void *)address))
        frame = page_to_pfn(virt_to_page((void *)address));
    else if (current->mm && (unsigned long)address < TASK_SIZE)
        frame = user_frame(address);
    local_irq_restore(flags);
    if (frame != NO_FRAME && pfn_valid(frame))
        return pfn_to_nid(frame);
    pt_fail(c, where, "that address is neither in the task's resident memory nor in the kernel's direct map");
    return 0;
}
