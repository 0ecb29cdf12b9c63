// SPDX-License-Identifier: GPL-2.0-only
/*
 * Where ftrace would carry a kprobe, one ftrace hook of our own can carry them all. A hit then costs 100
 * fewer instructions, and the kernel's code is patched once, not once for each probe. A kprobe is still
 * registered, but disabled: it finds the address, and keeps to the kernel's blacklist.
 */
#include "providers/function/attach.h"

#include "kernel/memory.h"
#include "providers/function/kprobe.h"

#include <linux/ftrace.h>
#include <linux/hash.h>

#ifdef CONFIG_KPROBES_ON_FTRACE

struct hooked_site {
    struct hlist_node link;
    unsigned long address;
    struct pt_live_site *live;
};

static struct {
    struct pt_probe *probes; /* these two have one for each site */
    struct hooked_site *sites;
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
    struct hooked_site *site;

    hlist_for_each_entry_rcu_notrace(site, batch_chain(address), link)
        if (site->address == address)
            return site->live;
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

static int create_batch(void)
{
    const size_t count = pt_script.site_count;

    batch_hook = new_batch_hook;
    batch.bits = order_base_2(count + 1) + 2;
    batch.probes = pt_reserve(count, sizeof(*batch.probes));
    batch.sites = pt_reserve(count, sizeof(*batch.sites));
    batch.addresses = pt_reserve(count, sizeof(*batch.addresses));
    batch.chains = pt_reserve(BIT(batch.bits), sizeof(*batch.chains));
    return batch.probes && batch.sites && batch.addresses && batch.chains ? 0 : -ENOMEM;
}

/* The hook is never calibrated, and has no switch for each site. */
static bool may_batch(const struct pt_live_site *live)
{
    return !(pt_config.flags & PT_ONLY_KPROBES) && !pt_config.call_counters && !pt_site_needs_return(live) &&
           !live->is_part && !(live->site->text.flags & PT_SITE_INSIDE) &&
           !pt_site_has_conditions(live->site);
}

static int arm_batched(struct pt_live_site *live)
{
    struct pt_probe *probe = &batch.probes[live->index];
    struct pt_kprobe place = {.kprobe.flags = KPROBE_FLAG_DISABLED};
    int error = pt_kprobe_aim(&place.kprobe, live) ?: pt_probe_register(probe, live, &place, NULL);

    if (error)
        return error;
    probe->is_leaving = !kprobe_ftrace(&probe->own.kprobe);
    if (probe->is_leaving)
        return -EOPNOTSUPP;
    live->address = (unsigned long)probe->own.kprobe.addr;
    live->report.mechanisms |= BIT(PT_FTRACE);
    return 0;
}

static void disarm_batched(struct pt_live_site *live)
{
    batch.probes[live->index].is_leaving = true;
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

static int commit_batch(void)
{
    bool added = false, removed = false;
    u32 count = 0;

    pt_probes_unregister(batch.probes, pt_script.site_count);
    EACH_SITE_OF(live, PT_FAMILY_FUNCTION) {
        struct pt_probe *probe = &batch.probes[live->index];
        struct hooked_site *site = &batch.sites[live->index];
        /* A probe is gone with its module's __init code, whose address another module may get. */
        const bool wanted = probe->registered && !kprobe_gone(&probe->own.kprobe);

        if (wanted)
            batch.addresses[count++] = live->address;
        if (wanted == !hlist_unhashed(&site->link))
            continue;
        if (wanted) {
            *site = (struct hooked_site){.address = live->address, .live = live};
            hlist_add_head_rcu(&site->link, batch_chain(site->address));
        } else {
            hlist_del_init_rcu(&site->link);
        }
        added |= wanted;
        removed |= !wanted;
    }
    /* A site is used again when its module comes back. */
    if (removed)
        synchronize_rcu();
    return added || removed ? hook_addresses(count) : 0;
}

static void destroy_batch(void)
{
    if (batch.probes && batch.sites)
        commit_batch();
}

const struct pt_attach_method pt_ftrace_method = {
    .create = create_batch,
    .takes = may_batch,
    .arm = arm_batched,
    .disarm = disarm_batched,
    .commit = commit_batch,
    .destroy = destroy_batch,
};

#endif
