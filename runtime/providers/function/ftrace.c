// SPDX-License-Identifier: GPL-2.0-only
#include "providers/function/ftrace.h"

#include "kernel/hit.h"
#include "kernel/memory.h"

#include <linux/ftrace.h>
#include <linux/hash.h>

#ifdef CONFIG_KPROBES_ON_FTRACE

static struct {
    struct pt_probe *probes;
    size_t count;
    unsigned long *addresses;
    struct hlist_head *chains;
    u32 bits;
    bool is_hooked;
} batch __read_mostly;

static struct hlist_head *batch_chain(unsigned long address)
{
    return &batch.chains[hash_long(address, batch.bits)];
}

/* Context: interrupts off, which holds up a grace period. */
static struct pt_live_site *batched_site(unsigned long address)
{
    struct pt_probe *probe;

    hlist_for_each_entry_rcu_notrace(probe, batch_chain(address),
                                     in_batch) if ((unsigned long)probe->own.kprobe.addr ==
                                                   address) return probe->live;
    return NULL;
}

static PT_FLATTEN void on_batched(unsigned long address, unsigned long caller, struct ftrace_ops *ops,
                                  struct ftrace_regs *registers)
{
    unsigned long flags;
    struct pt_cpu *cpu = pt_cpu_claim(&flags);
    struct pt_live_site *live = batched_site(address);

    if (likely(cpu)) {
        if (likely(live))
            pt_hit_uncounted(cpu, live, ftrace_get_regs(registers));
        pt_cpu_release(cpu, flags);
    } else if (live) {
        pt_hit_count_reentry(live);
    }
}

/* Permanent, so that kernel.ftrace_enabled=0 cannot silence it. */
static const struct ftrace_ops new_batch_hook = {.func = on_batched,
                                                 .flags = FTRACE_OPS_FL_SAVE_REGS | FTRACE_OPS_FL_PERMANENT};
static struct ftrace_ops batch_hook;

int pt_batch_create(struct pt_probe *probes, size_t count)
{
    batch_hook = new_batch_hook;
    batch.probes = probes;
    batch.count = count;
    batch.bits = order_base_2(count + 1) + 2;
    batch.addresses = pt_reserve(count, sizeof(*batch.addresses));
    batch.chains = pt_reserve(BIT(batch.bits), sizeof(*batch.chains));
    return batch.addresses && batch.chains ? 0 : -ENOMEM;
}

static int hook_addresses(u32 count)
{
    int error = 0;

    /* An empty filter would mean every function. */
    if (count) {
        error = PT_FALLIBLE(ftrace_set_filter_ips(&batch_hook, batch.addresses, count, false, true));
        if (!error && !batch.is_hooked)
            error = PT_FALLIBLE(register_ftrace_function(&batch_hook));
        batch.is_hooked |= !error;
    } else if (batch.is_hooked) {
        unregister_ftrace_function(&batch_hook);
        batch.is_hooked = false;
    }
    if (!batch.is_hooked) {
        /* Some kernels leave it pointing at what they freed. */
        ftrace_free_filter(&batch_hook);
        batch_hook = new_batch_hook;
    }
    return error;
}

int pt_batch_update(void)
{
    bool added = false, removed = false;
    u32 count = 0;

    for (struct pt_probe *probe = batch.probes; probe < batch.probes + batch.count; probe++) {
        const unsigned long address = (unsigned long)probe->own.kprobe.addr;
        /* A probe is gone with its module's __init code, whose address another module may get. */
        const bool wanted = probe->registered && probe->is_batched && !kprobe_gone(&probe->own.kprobe);

        if (wanted)
            batch.addresses[count++] = address;
        if (wanted == !hlist_unhashed(&probe->in_batch))
            continue;
        if (wanted)
            hlist_add_head_rcu(&probe->in_batch, batch_chain(address));
        else
            hlist_del_init_rcu(&probe->in_batch);
        added |= wanted;
        removed |= !wanted;
    }
    /* A probe is used again when its module comes back. */
    if (removed)
        synchronize_rcu();
    return added || removed ? hook_addresses(count) : 0;
}

#endif
