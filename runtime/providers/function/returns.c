// SPDX-License-Identifier: GPL-2.0-only
#include "providers/function/returns.h"

#include "arch/arch.h"
#include "compat/instances.h"
#include "kernel/memory.h"
#include "providers/function/kprobe_table.h"

#include <linux/mm.h>
#include <linux/sizes.h>

#ifdef HAVE_OBJPOOL
#define HAS_POOL_FOR_EACH_CPU true
#else
#define HAS_POOL_FOR_EACH_CPU false
#endif

enum {
    POOL_BUDGET = SZ_64M,
    MOST_STRIPES = 16,
    MOST_NEW_TASKS = 32768,
    MOST_DEPTH = 4, /* of the probed calls that each task sleeps in, if all do */
};

/* What an instance holds. */
struct hooked_return {
    u8 tails;            /* callers that return together with this call, since they jumped to it */
    u8 tails_returned;   /* the most that any callee had, once it has returned */
    bool follows_tracer; /* another tracer has hooked one of those returns */
    struct pt_pair pair; /* last: its data follows */
};

unsigned long pt_return_trampoline __read_mostly;

static struct pt_pool shared_pool __read_mostly;
static struct pt_pool *own_pools; /* for each site, but used only where a size was asked for */
static struct kretprobe **registered_stripes;
static u32 registered_count;

static int on_return(struct kretprobe_instance *instance, struct pt_regs *registers);

/* Context: interrupts off, which keeps another tracer's kretprobe from being freed. */
static struct hooked_return *hooked_at(struct kretprobe_instance *instance)
{
    const struct kretprobe *kretprobe = instance ? get_kretprobe(instance) : NULL;

    return kretprobe && kretprobe->handler == on_return ? (struct hooked_return *)instance->data : NULL;
}

struct pt_pair *pt_innermost_pair(void)
{
    struct hooked_return *hooked = hooked_at(pt_innermost_instance());

    return hooked ? &hooked->pair : NULL;
}

static noinline void join_tail_calls(struct hooked_return *hooked)
{
    const struct hooked_return *caller = hooked_at(pt_innermost_instance());

    hooked->tails = caller ? caller->tails + 1 : 1;
    hooked->follows_tracer = !caller || caller->follows_tracer || caller->tails == U8_MAX;
}

/* It runs inside pt_pool_enter. Returns nonzero to leave the return alone. */
static PT_FLATTEN int on_instance(struct kretprobe_instance *instance, struct pt_regs *registers)
{
    struct hooked_return *hooked = (struct hooked_return *)instance->data;
    struct pt_cpu *cpu = raw_cpu_read(pt_cpus);
    struct pt_live_site *live = cpu->entering;

    cpu->entering = NULL;
    memset(hooked, 0, offsetof(struct hooked_return, pair));
    if (unlikely(pt_arch_return_address(registers) == pt_return_trampoline))
        join_tail_calls(hooked);
    if (!pt_call_enter(cpu, live, registers, &hooked->pair))
        return 1;
    pt_instance_is_kept(instance);
    return 0;
}

static noinline void try_other_stripes(struct pt_cpu *cpu, const struct pt_pool *pool,
                                       struct pt_regs *registers)
{
    for (u32 i = 1; cpu->entering && i <= pool->stripe_mask; i++) {
        struct kprobe *kprobe = &pool->stripes[(cpu->number + i) & pool->stripe_mask].kp;

        kprobe->pre_handler(kprobe, registers);
    }
    if (cpu->entering)
        pt_call_miss(cpu, cpu->entering, registers, PT_LOSS_MISSED_RETURNS);
}

void pt_pool_enter(struct pt_cpu *cpu, const struct pt_pool *pool, struct pt_live_site *live,
                   struct pt_regs *registers)
{
    struct kprobe *kprobe = &pool->stripes[HAS_POOL_FOR_EACH_CPU ? 0 : cpu->number & pool->stripe_mask].kp;

    cpu->entering = live;
    kprobe->pre_handler(kprobe, registers);
    if (unlikely(cpu->entering))
        try_other_stripes(cpu, pool, registers);
}

/* The kernel goes over all the calls that share a return before the first handler, and again after the last.
 */
static noinline struct pt_trap *add_tail_calls(struct pt_cpu *cpu, struct kretprobe_instance *instance,
                                               struct pt_return_traps *traps)
{
    struct hooked_return *hooked = (struct hooked_return *)instance->data;
    struct hooked_return *caller = hooked->tails ? hooked_at(pt_outer_instance(instance)) : NULL;
    struct pt_trap_sum *sum = pt_trap_sum_start(cpu, &traps->plain);

    hooked->pair.quick_columns = 0;
    if (hooked->tails_returned)
        pt_trap_sum_add(sum, &traps->tails_later, 1, 0);
    else
        pt_trap_sum_add(sum, &traps->tails_first, hooked->tails, 0);
    if (caller)
        caller->tails_returned = max(hooked->tails, hooked->tails_returned);
    if (!hooked->tails)
        pt_trap_sum_add(sum, &traps->tails_last, 0, hooked->tails_returned);
    sum->trap.is_known &= !hooked->follows_tracer;
    return &sum->trap;
}

#ifndef HAVE_TASK_KRETPROBES
/*
 * The kernel passes other tasks' instances twice, each as it passes a kprobe. Afterwards, unlinking this one
 * takes one more instruction if another follows it.
 */
static noinline struct pt_trap *add_chain(struct pt_cpu *cpu, struct kretprobe_instance *instance,
                                          struct pt_trap *trap, bool is_first)
{
    struct pt_trap_sum *sum = pt_trap_sum_start(cpu, trap);

    pt_trap_sum_add(sum, &cpu->traps.lookup_step, is_first ? 2 * pt_instances_passed(instance) : 0, 0);
    for (u32 i = 0; instance->hlist.next && i < pt_config.call_counters; i++)
        sum->trap.columns[i].after += cpu->traps.instruction[i];
    return &sum->trap;
}
#endif

static PT_FLATTEN void leave_site(struct pt_cpu *cpu, struct kretprobe_instance *instance,
                                  struct pt_regs *registers)
{
    struct hooked_return *hooked = (struct hooked_return *)instance->data;
    struct pt_return_traps *traps = &cpu->traps.returns[pt_arch_had_interrupts_on(registers)];
    struct pt_trap *trap = &traps->plain;

    pt_instance_shows_return(instance, registers);
    if (unlikely(hooked->tails | hooked->tails_returned))
        trap = add_tail_calls(cpu, instance, traps);
#ifndef HAVE_TASK_KRETPROBES
    trap = add_chain(cpu, instance, trap, !hooked->tails_returned);
#endif
    if (IS_ENABLED(CONFIG_KRETPROBE_ON_RETHOOK) && !hooked->tails)
        trap = pt_trap_with_preemption(cpu, trap, &cpu->traps.return_preemption);
    pt_call_return(cpu, trap, registers, &hooked->pair);
}

static int on_return(struct kretprobe_instance *instance, struct pt_regs *registers)
{
    struct pt_hit hit;

    /* The CPU is never busy here: it was not at this call's entry, and handlers nest as calls do. */
    if (pt_hit_begin(&hit)) {
        leave_site(hit.cpu, instance, registers);
        pt_hit_end(&hit);
    }
    return 0;
}

static size_t instance_size(size_t pair_size)
{
    /* Each CPU's ring could hold them all, rounded up to a power of two. */
    return sizeof(struct kretprobe_instance) + offsetof(struct hooked_return, pair) + pair_size +
           (HAS_POOL_FOR_EACH_CPU ? 2 * sizeof(void *) * num_possible_cpus() : 0);
}

static int create_pool(struct pt_pool *pool, u32 stripes, u32 instances, size_t pair_size)
{
    int error = pt_memory_charge((u64)instances * instance_size(pair_size));

    pool->stripe_mask = stripes - 1;
    pool->stripes = error ? NULL : pt_reserve(stripes, sizeof(*pool->stripes));
    if (!pool->stripes)
        return -ENOMEM;
    for (struct kretprobe *stripe = pool->stripes; !error && stripe < pool->stripes + stripes; stripe++) {
        *stripe = (struct kretprobe){
            .kp = {.addr = (kprobe_opcode_t *)pt_arch_unused_code, .flags = KPROBE_FLAG_DISABLED},
            .entry_handler = on_instance,
            .handler = on_return,
            .data_size = offsetof(struct hooked_return, pair) + pair_size,
            .maxactive = DIV_ROUND_UP(instances, stripes),
        };
        error = PT_FALLIBLE(register_kretprobe(stripe));
        if (!error)
            registered_stripes[registered_count++] = stripe;
    }
    return error;
}

static u32 asked_size(const struct pt_live_site *live)
{
    return live->site->text.max_active ?: pt_script.limits.max_active;
}

/* Every task that there is may sleep in a probed call, and so may as many more as memory has room for. */
static u32 shared_size(u32 sites, size_t pair_size)
{
    const u64 new_tasks = min_t(u64, totalram_pages() / (8 * THREAD_SIZE / PAGE_SIZE), MOST_NEW_TASKS);
    const u64 ample = (2 * pt_tasks_count() + new_tasks) * min_t(u32, sites, MOST_DEPTH);
    /* Calibration needs two on a CPU. */
    const u32 least = 2 * MOST_STRIPES + 2 * num_possible_cpus();

    return max_t(u64, least, min_t(u64, ample, POOL_BUDGET / instance_size(pair_size)));
}

int pt_pools_create(void)
{
    const u32 stripes =
        HAS_POOL_FOR_EACH_CPU ? 1 : min_t(u32, roundup_pow_of_two(num_possible_cpus()), MOST_STRIPES);
    size_t pair_size = sizeof(struct pt_pair) + pt_call_size(pt_config.call_counters);
    u32 sharing = 0, wanting = 0;
    int error = 0;

    EACH_SITE_OF(live, PT_FAMILY_FUNCTION) {
        wanting += pt_site_needs_return(live);
        if (pt_site_needs_return(live) && !asked_size(live)) {
            sharing++;
            pair_size = max(pair_size, pt_pair_size(live));
        }
    }
    if (!wanting && !pt_config.call_counters)
        return 0;
    own_pools = pt_reserve(pt_script.site_count, sizeof(*own_pools));
    registered_stripes = pt_reserve(stripes + wanting, sizeof(*registered_stripes));
    if (!own_pools || !registered_stripes)
        return -ENOMEM;
    error = create_pool(&shared_pool, stripes, shared_size(sharing, pair_size), pair_size);
    if (!error)
        pt_table_find(&shared_pool.stripes[0].kp);
    EACH_SITE_OF(live, PT_FAMILY_FUNCTION)
        if (!error && pt_site_needs_return(live) && asked_size(live))
            error = create_pool(&own_pools[live->index], 1, asked_size(live), pt_pair_size(live));
    return error;
}

void pt_pools_destroy(void)
{
    unregister_kretprobes(registered_stripes, registered_count);
    registered_count = 0;
}

const struct pt_pool *pt_pool_of(const struct pt_live_site *live)
{
    return !pt_site_needs_return(live) ? NULL : asked_size(live) ? &own_pools[live->index] : &shared_pool;
}

const struct pt_pool *pt_shared_pool(void)
{
    return &shared_pool;
}
