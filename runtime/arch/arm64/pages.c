// SPDX-License-Identifier: GPL-2.0-only
#include "arch/arch.h"

#include <linux/mm.h>
#include <linux/pgtable.h>
#include <linux/sched.h>
#include <linux/uaccess.h>

/* The upper half of the memory attribute in a translation's result, which is 0 for every kind of device. */
#define PAR_OUTER_CACHING GENMASK_ULL(63, 60)

static u64 translate(unsigned long address)
{
    /* The probed code may be between a translation of its own and the reading of its result. */
    const u64 earlier = read_sysreg_par();
    u64 result;

    asm volatile("at s1e1r, %0" : : "r"(address));
    isb();
    result = read_sysreg_par();
    write_sysreg(earlier, par_el1);
    return result;
}

bool pt_arch_is_device(unsigned long address)
{
    const bool is_user = !(address & BIT(55));
    u64 result;

    /* Most reads are of the linear map, which holds only RAM. */
    if (__is_lm_address(address))
        return false;
    if (is_user)
        uaccess_ttbr0_enable();
    result = translate(address);
    if (is_user)
        uaccess_ttbr0_disable();
    return !(result & (SYS_PAR_EL1_F | PAR_OUTER_CACHING));
}

/* The entry for a page of the current process, as if a huge one were many; or 0. */
static pte_t user_page_entry(unsigned long address)
{
    pgd_t *pgdp = pgd_offset(current->mm, address), pgd = READ_ONCE(*pgdp);
    p4d_t *p4dp = pgd_present(pgd) ? p4d_offset_lockless(pgdp, pgd, address) : NULL;
    p4d_t p4d = p4dp ? READ_ONCE(*p4dp) : (p4d_t){};
    pud_t *pudp = p4dp && p4d_present(p4d) ? pud_offset_lockless(p4dp, p4d, address) : NULL;
    pud_t pud = pudp ? READ_ONCE(*pudp) : (pud_t){};
    pmd_t pmd = pudp && !pud_none(pud) && !pud_bad(pud) ? READ_ONCE(*pmd_offset_lockless(pudp, pud, address))
                                                        : (pmd_t){};

    if (pmd_leaf(pmd))
        return __pte(pmd_val(pmd) + (address & ~PMD_MASK & PAGE_MASK));
    return pmd_table(pmd) ? READ_ONCE(*pte_offset_kernel(&pmd, address)) : __pte(0);
}

int pt_arch_read_unused_page(void *out, unsigned long address, size_t size)
{
    const pte_t entry = current->mm && address < TASK_SIZE_64 ? user_page_entry(address) : __pte(0);

    if ((pte_val(entry) & (PTE_VALID | PTE_USER | PTE_AF | PTE_ATTRINDX_MASK)) !=
            (PTE_VALID | PTE_USER | PTE_ATTRINDX(MT_NORMAL)) ||
        copy_from_kernel_nofault(out, __va(PFN_PHYS(pte_pfn(entry)) + offset_in_page(address)), size))
        return -EFAULT;
    /* Nothing holds the page, so it may have become another's. */
    smp_rmb();
    return pte_pfn(user_page_entry(address)) == pte_pfn(entry) ? 0 : -EFAULT;
}
