// SPDX-License-Identifier: GPL-2.0-only
#include "providers/function/kprobe_table.h"

#include "arch/arch.h"

#include <linux/delay.h>
#include <linux/hash.h>
#include <linux/uaccess.h>

enum {
    TABLE_BITS = 6,        /* the kernel's own, which pt_table_holds confirms */
    LONGEST_CHAIN = 65536, /* in what may not be the table */
    OPTIMISER_POLL_MS = 10,
    OPTIMISER_POLLS = 500,
};

/* The kernel exports neither the table nor its search. */
static struct hlist_head *likely_table, *kprobe_table __read_mostly;

struct task_struct *pt_searching_task;

/* The probe that stands in the table for this one: itself, or the kernel's wrapper of all at its address. */
static struct kprobe *chained_probe(struct kprobe *kprobe)
{
    struct kprobe *each;

    list_for_each_entry_rcu(each, &kprobe->list, list, true)
        if (!hlist_unhashed(&each->hlist) && each->hlist.pprev != LIST_POISON2)
            return each;
    return kprobe;
}

void pt_table_find(struct kprobe *anchor)
{
    rcu_read_lock();
    likely_table =
        (struct hlist_head *)chained_probe(anchor)->hlist.pprev - hash_ptr(anchor->addr, TABLE_BITS);
    rcu_read_unlock();
}

kprobe_pre_handler_t pt_table_wrapper(struct kprobe *kprobe)
{
    kprobe_pre_handler_t handler;

    rcu_read_lock();
    handler = chained_probe(kprobe)->pre_handler;
    rcu_read_unlock();
    return handler == kprobe->pre_handler ? NULL : handler;
}

/* Whether the kernel has made it a jump, or is about to. */
static bool is_optimised(struct kprobe *kprobe)
{
    bool optimises;

    rcu_read_lock();
    optimises = kprobe_optimized(chained_probe(kprobe));
    rcu_read_unlock();
    return optimises;
}

bool pt_table_await_mechanism(struct kprobe *kprobe, enum pt_mechanism mechanism)
{
    for (int poll = 0; is_optimised(kprobe) && poll < OPTIMISER_POLLS; poll++) {
        if (pt_arch_uses(kprobe, mechanism))
            break;
        msleep(OPTIMISER_POLL_MS);
    }
    return pt_arch_uses(kprobe, mechanism);
}

bool pt_table_holds(const struct kprobe *kprobe)
{
    struct hlist_node **link = &likely_table[hash_ptr(kprobe->addr, TABLE_BITS)].first, *node;
    kprobe_opcode_t *address = NULL;

    rcu_read_lock();
    for (u32 i = 0; i < LONGEST_CHAIN && address != kprobe->addr; i++, link = &node->next)
        if (copy_from_kernel_nofault(&node, link, sizeof(node)) || !node ||
            copy_from_kernel_nofault(&address, &container_of(node, struct kprobe, hlist)->addr,
                                     sizeof(address)))
            break;
    rcu_read_unlock();
    if (address != kprobe->addr)
        likely_table = NULL;
    WRITE_ONCE(kprobe_table, likely_table);
    return likely_table;
}

bool pt_table_visit(void (*visit)(struct kprobe *kprobe, void *data), void *data)
{
    struct kprobe *chained, *each;

    if (!kprobe_table)
        return false;
    rcu_read_lock();
    for (u32 i = 0; i < BIT(TABLE_BITS); i++) {
        hlist_for_each_entry_rcu(chained, &kprobe_table[i], hlist) {
            if (list_empty(&chained->list))
                visit(chained, data);
            list_for_each_entry_rcu(each, &chained->list, list)
                visit(each, data);
        }
    }
    rcu_read_unlock();
    return true;
}

u64 pt_kprobe_kind(const struct kprobe *kprobe)
{
    u64 kind = 0;

    copy_from_kernel_nofault(&kind, &container_of(kprobe, struct pt_kprobe, kprobe)->kind, sizeof(kind));
    return kind;
}

static void find_searcher(struct kprobe *kprobe, void *is_found)
{
    if (pt_kprobe_kind(kprobe) == PT_KPROBE_IS_SPECIMEN &&
        READ_ONCE(*container_of(kprobe, struct pt_kprobe, kprobe)->searcher) == current)
        *(bool *)is_found = true;
}

bool pt_current_is_searching(void)
{
    bool is_found = false;

    pt_table_visit(find_searcher, &is_found);
    return is_found;
}

int pt_on_detector(struct kprobe *kprobe, struct pt_regs *registers)
{
    pt_spoil_step();
    WRITE_ONCE(raw_cpu_read(pt_cpus)->tracer_address, (unsigned long)kprobe->addr);
    return 0;
}

void pt_table_meet_tracer(struct pt_trap_sum *sum, const struct kprobe *kprobe)
{
    if (pt_config.flags & PT_WITH_TRACERS)
        return;
    sum->trap.is_known = sum->is_sound = false;
    WRITE_ONCE(raw_cpu_read(pt_cpus)->tracer_address, (unsigned long)kprobe->addr);
}

/* Gives the probe at that address, or null, and how many others the kernel passes in looking for it. */
static struct kprobe *search_table(void *address, u32 *passed)
{
    struct kprobe *each;

    *passed = 0;
    hlist_for_each_entry_rcu(each, &kprobe_table[hash_ptr(address, TABLE_BITS)], hlist, true) {
        if (each->addr == address)
            return each;
        ++*passed;
    }
    return NULL;
}

static void add_shared_list(struct pt_trap_sum *sum, const struct pt_traps *traps, struct kprobe *wrapper,
                            const struct kprobe *own)
{
    bool is_past = false;
    struct kprobe *each;

    list_for_each_entry_rcu(each, &wrapper->list, list, true) {
        if (each == own)
            is_past = true;
        else if (kprobe_disabled(each))
            pt_trap_sum_add(sum, &traps->shared_disabled, !is_past, is_past);
        else if (pt_kprobe_kind(each) == PT_KPROBE_IS_DETECTOR && !(pt_config.flags & PT_WITH_TRACERS))
            pt_trap_sum_add(sum, &traps->shared_detector, !is_past, is_past);
        else
            pt_table_meet_tracer(sum, own);
    }
}

void pt_table_add_detours(struct pt_trap_sum *sum, const struct pt_traps *traps, struct kprobe *kprobe,
                          enum pt_mechanism mechanism)
{
    void *step_end = mechanism == PT_STEPPED ? pt_arch_step_end(kprobe) : NULL;
    u32 before, after = 0;
    struct kprobe *chained = kprobe_table ? search_table(kprobe->addr, &before) : NULL;

    if (!chained) {
        sum->trap.is_known = sum->is_sound = false;
        return;
    }
    if (step_end)
        search_table(step_end, &after);
    /* A jump leads straight to its wrapper, and is calibrated with it. */
    if (mechanism != PT_JUMP && (before || after)) {
        pt_trap_sum_add(sum, &traps->lookup_step, before, after);
        pt_trap_sum_add(sum, &traps->lookup_start, before > 0, after > 0);
    }
    if (chained == kprobe)
        return;
    if (mechanism == PT_EMULATED)
        pt_table_meet_tracer(sum, kprobe);
    else if (mechanism != PT_JUMP)
        pt_trap_sum_add(sum, &traps->shared_list, 1, 1);
    add_shared_list(sum, traps, chained, kprobe);
}
