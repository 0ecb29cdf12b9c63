// SPDX-License-Identifier: GPL-2.0-only
#include "arch/arch.h"

#include <asm/e820/types.h>
#include <linux/mm.h>

/* 0 if nothing is mapped. The kernel's own lookup_address knows only of the kernel's half. */
static unsigned long page_entry(unsigned long address)
{
    pgd_t pgd = READ_ONCE(((pgd_t *)__va(read_cr3_pa()))[pgd_index(address)]);

    if (!(pgd_val(pgd) & _PAGE_PRESENT))
        return 0;
    p4d_t p4d = READ_ONCE(*p4d_offset(&pgd, address));

    if (!(p4d_val(p4d) & _PAGE_PRESENT))
        return 0;
    pud_t pud = READ_ONCE(*pud_offset(&p4d, address));

    if ((pud_val(pud) & (_PAGE_PRESENT | _PAGE_PSE)) != _PAGE_PRESENT)
        return pud_val(pud);
    pmd_t pmd = READ_ONCE(*pmd_offset(&pud, address));

    if ((pmd_val(pmd) & (_PAGE_PRESENT | _PAGE_PSE)) != _PAGE_PRESENT)
        return pmd_val(pmd);
    return pte_val(READ_ONCE(*pte_offset_kernel(&pmd, address)));
}

/* The kernel maps the old ISA devices' window as it does RAM, so its entries' flags do not tell. */
static bool is_isa_window(unsigned long physical)
{
    return physical >= ISA_START_ADDRESS && physical < ISA_END_ADDRESS;
}

bool pt_arch_is_device(unsigned long address)
{
    unsigned long entry;

    /* Most reads are of the direct map, which has no other device. */
    if (address >= PAGE_OFFSET && address < VMALLOC_START)
        return is_isa_window(address - PAGE_OFFSET);
    entry = page_entry(address);
    return (entry & _PAGE_PRESENT) &&
           ((entry & (_PAGE_PCD | _PAGE_PWT)) || is_isa_window(entry & PTE_PFN_MASK));
}
