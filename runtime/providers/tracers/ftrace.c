// SPDX-License-Identifier: GPL-2.0-only
/* The function tracers, fprobes and BPF's fentry hook through ftrace. A hook of ours beside theirs spoils the
 * step. */
#include "providers/tracers/tracers.h"

#include "compat/ftrace.h"
#include "providers/function/callback.h"
#include "providers/function/kprobe.h"
#include "providers/function/wrapper.h"

#include <linux/module.h>
#include <linux/uaccess.h>

#ifdef CONFIG_DYNAMIC_FTRACE

enum {
    MOST_HASH_BITS = 16
};

/* The starts of two of the kernel's private types. They are only ever read by a copy that cannot fault. */
struct filter_hash {
    unsigned long size_bits;
    struct hlist_head *buckets;
    unsigned long count;
};

struct filter_entry {
    struct hlist_node link;
    unsigned long address;
};

/* The first is there only because an empty filter would mean every function. */
static unsigned long hooked_addresses[1 + PT_MAX_FOLLOWED];
static u32 hooked_count;
static struct ftrace_ops detector_hook;
static bool detector_is_hooked;

static void on_hooked(unsigned long address, unsigned long caller, struct ftrace_ops *ops,
                      struct ftrace_regs *registers)
{
    pt_spoil_step();
    WRITE_ONCE(raw_cpu_read(pt_cpus)->tracer_address, address);
}

static bool add_filter(const struct ftrace_ops *ops)
{
    struct filter_hash hash;

    if (!ops->func_hash ||
        copy_from_kernel_nofault(&hash, (__force void *)ops->func_hash->filter_hash, sizeof(hash)) ||
        !hash.count || hash.size_bits > MOST_HASH_BITS)
        return false;
    for (unsigned long i = 0; i < BIT(hash.size_bits); i++) {
        struct filter_entry entry;

        if (copy_from_kernel_nofault(&entry.link.next, &hash.buckets[i].first, sizeof(entry.link.next)))
            return false;
        while (entry.link.next) {
            if (hooked_count == ARRAY_SIZE(hooked_addresses) ||
                copy_from_kernel_nofault(&entry, entry.link.next, sizeof(entry)))
                return false;
            /* It is 0 once its module has gone. */
            hooked_addresses[hooked_count] = entry.address;
            hooked_count += entry.address != 0;
        }
    }
    return true;
}

/* A live patch is the kernel's own code, and kprobes are followed one by one. */
static bool is_other_hook(const struct ftrace_ops *ops)
{
    static const char kprobe_handler[] = "kprobe_ftrace_handler";
    char name[sizeof(kprobe_handler) + 1];

    snprintf(name, sizeof(name), "%ps", ops->func);
    return !pt_wrapper_owns(ops) && ops != pt_callback_ops() &&
           !(ops->flags & (FTRACE_OPS_FL_IPMODIFY | FTRACE_OPS_FL_STUB)) && strcmp(name, kprobe_handler) != 0;
}

/* The kernel's list of hooks is not exported, but one that has just been registered is at its head. */
static bool find_hooked(void)
{
    bool found_all = true;

    preempt_disable();
    for (const struct ftrace_ops *ops = rcu_dereference_raw(detector_hook.next); ops && found_all;
         ops = rcu_dereference_raw(ops->next))
        found_all = !is_other_hook(ops) || add_filter(ops);
    preempt_enable();
    return found_all;
}

/* Our hook comes before a site's own handler, and so would not spoil that site's call. */
static void tell_site(struct kprobe *kprobe, void *unused)
{
    struct pt_probe *probe = pt_probe_of(kprobe);
    bool is_hooked = false;

    for (u32 i = 1; probe && i < hooked_count; i++)
        is_hooked |= hooked_addresses[i] == (unsigned long)kprobe->addr;
    if (probe)
        WRITE_ONCE(probe->has_other_tracer, is_hooked);
}

int pt_other_ftrace_follow(void)
{
    bool follows_all;

    pt_other_ftrace_stop();
    detector_hook = (struct ftrace_ops){.func = on_hooked};
    hooked_addresses[0] = (unsigned long)unregister_module_notifier;
    hooked_count = 1;
    detector_is_hooked = !ftrace_set_filter_ips(&detector_hook, hooked_addresses, 1, false, true) &&
                         !register_ftrace_function(&detector_hook);
    /* Where ftrace takes no hook, nobody else has one. */
    if (!detector_is_hooked) {
        ftrace_free_filter(&detector_hook);
        return 0;
    }
    follows_all = find_hooked();
    /* Any other hook, ours too, lengthens the way to the callback from every site. */
    follows_all &= !pt_callback_ops() || hooked_count == 1;
    pt_table_visit(tell_site, NULL);
    if (follows_all && hooked_count > 1)
        return ftrace_set_filter_ips(&detector_hook, hooked_addresses + 1, hooked_count - 1, false, true);
    pt_other_ftrace_stop();
    return follows_all ? 0 : -E2BIG;
}

bool pt_other_ftrace_is_followed(void)
{
    return detector_is_hooked;
}

bool pt_other_ftrace_has_left(void)
{
    const u32 followed = hooked_count;

    if (!detector_is_hooked)
        return false;
    hooked_count = 1;
    return !find_hooked() || hooked_count != followed;
}

void pt_other_ftrace_stop(void)
{
    if (!detector_is_hooked)
        return;
    unregister_ftrace_function(&detector_hook);
    ftrace_free_filter(&detector_hook);
    detector_is_hooked = false;
}

#else

int pt_other_ftrace_follow(void)
{
    return 0;
}

bool pt_other_ftrace_is_followed(void)
{
    return false;
}

bool pt_other_ftrace_has_left(void)
{
    return false;
}

void pt_other_ftrace_stop(void)
{
}

#endif
