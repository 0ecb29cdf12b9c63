// SPDX-License-Identifier: GPL-2.0-only
#include "providers/kprobe/lookup.h"

#include "kernel/calibrate.h"

enum {
    CHAIN_LENGTH = 33
};

static struct kprobe chain[CHAIN_LENGTH];
static struct hlist_head chain_head;

/* The kernel's own search is not exported. This is the same loop, from the same compiler. */
static noinline __noclone struct kprobe *search_list(struct hlist_head *head, void *address)
{
    struct kprobe *probe;

    hlist_for_each_entry_rcu(probe, head, hlist, true)
        if (probe->addr == address)
            return probe;
    return NULL;
}

static void *wanted;

static void search_chain(void)
{
    WRITE_ONCE(wanted, search_list(&chain_head, wanted)->addr);
}

static void measure_lookup(struct pt_cpu *cpu, u32 subject, struct pt_calibration_report *reports)
{
    static struct pt_estimate first, last;

    wanted = chain[CHAIN_LENGTH - 1].addr;
    pt_estimate(&(struct pt_trial){.body = search_chain}, &first);
    wanted = chain[0].addr;
    pt_estimate(&(struct pt_trial){.body = search_chain}, &last);
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        reports[i].outer = DIV_ROUND_CLOSEST(max(last.values[i] - first.values[i], 0LL), CHAIN_LENGTH - 1);
        cpu->account.lookup_step[i] = reports[i].outer;
    }
}

static void copy_lookup(struct pt_cpu *to, struct pt_cpu *from, u32 subject)
{
    memcpy(to->account.lookup_step, from->account.lookup_step, sizeof(to->account.lookup_step));
}

void pt_lookup_calibrate(void)
{
    static const struct pt_calibrator calibrator = {.measure = measure_lookup, .copy = copy_lookup};

    INIT_HLIST_HEAD(&chain_head);
    for (struct kprobe *probe = chain; probe < chain + CHAIN_LENGTH; probe++) {
        probe->addr = (kprobe_opcode_t *)probe;
        hlist_add_head(&probe->hlist, &chain_head);
    }
    pt_calibrate(&calibrator, PT_LOOKUP_STEP);
}

/* A probe that the kernel has wrapped in one of its own is in no chain. */
static bool is_chained(const struct pt_probe *probe)
{
    return probe->registered && list_empty(&probe->kretprobe.kp.list);
}

void pt_lookup_count_steps(struct pt_probe *probes, size_t count)
{
    for (struct pt_probe *probe = probes; probe < probes + count; probe++) {
        struct kprobe *later = &probe->kretprobe.kp;

        if (!is_chained(probe))
            continue;
        rcu_read_lock();
        hlist_for_each_entry_continue_rcu(later, hlist) {
            struct pt_probe *ours = container_of(later, struct pt_probe, kretprobe.kp);

            if (ours >= probes && ours < probes + count)
                ours->probes_ahead++;
        }
        rcu_read_unlock();
    }
    for (struct pt_probe *probe = probes; probe < probes + count; probe++) {
        if (probe->registered)
            WRITE_ONCE(probe->live->lookup_steps, probe->probes_ahead);
        probe->probes_ahead = 0;
    }
}
