// SPDX-License-Identifier: GPL-2.0-only
/*
 * Attaches sites to the wrapper by ftrace's direct calls. Those of vmlinux are one registration, and those of
 * each module another, since ftrace cannot take some functions out of one when their module goes. Those that
 * are only in a graph are one more, and their modules stay.
 */
#include "providers/function/wrapper.h"

#include "compat/ftrace.h"
#include "kernel/calibrate.h"
#include "kernel/memory.h"
#include "providers/function/attach.h"
#include "providers/function/locate.h"

#include <linux/random.h>
#include <linux/sizes.h>

#ifdef PT_HAS_WRAPPER

struct registration {
    struct registration *next;
    const char *module; /* null for vmlinux */
    unsigned long target;
    struct ftrace_ops ops;
    bool is_registered, has_news;
};

struct wrapper_slot {
    struct pt_wrapped_site site;
    struct registration *registration; /* null unless the site is wanted */
    bool is_linked;
};

static struct registration *registrations;
/* One for each site of any family, then one for each of the two mechanisms' specimens. */
static struct wrapper_slot *slots, *specimen_slots;
static unsigned long *call_addresses, wrapper_address, gate_address;
static unsigned long calibrated_mechanisms;
static u32 direct_calls; /* on the whole machine */
static bool may_have_frames;

#define EACH_SLOT(slot) for (struct wrapper_slot *slot = slots; slot < specimen_slots + 2; slot++)

/* The wrapper has no switch for each site. */
static bool wrapper_takes(const struct pt_live_site *live)
{
    return !(pt_config.flags & PT_ONLY_KPROBES) && !(live->site->text.flags & PT_SITE_INSIDE) &&
           !pt_site_has_conditions(live->site) &&
           !(PT_HAS_FEW_DIRECT_CALLS && (live->is_only_in_graph || direct_calls >= PT_FEW_DIRECT_CALLS));
}

static size_t frame_size(const struct pt_live_site *live)
{
    return offsetof(struct pt_wrapper_frame, pair) + pt_pair_size(live);
}

/* Its frame would come between the function and arguments on the stack. */
static bool may_call_body(const struct pt_live_site *live)
{
    return (live->site->text.flags & PT_SITE_ARGUMENTS_IN_REGISTERS) &&
           pt_pool_of(live) == pt_shared_pool() && !live->has_parts && frame_size(live) <= PT_LARGEST_FRAME;
}

static void choose_wrapper(void)
{
    static void (*const wrappers[2][2])(void) = {{pt_wrapper_uncounted, pt_wrapper_uncounted_full},
                                                 {pt_wrapper_counted, pt_wrapper_counted_full}};
    const bool counts = pt_config.call_counters, is_full = pt_script.flags & PT_READS_REGISTERS;

    wrapper_address = (unsigned long)wrappers[counts][is_full];
    if (counts && !is_full && pt_has_details())
        wrapper_address = (unsigned long)pt_wrapper_detailed;
    if (!counts || !(pt_script.flags & PT_HAS_GRAPH))
        return;
    wrapper_address = (unsigned long)(is_full ? pt_wrapper_open_gate_full : pt_wrapper_open_gate);
    gate_address = (unsigned long)(is_full ? pt_wrapper_gate_full : pt_wrapper_gate);
}

static int create_wrapper(void)
{
    const size_t count = pt_script.site_count;
    size_t room = sizeof(struct pt_wrapper_frame);

    EACH_SITE_OF(live, PT_FAMILY_FUNCTION)
        if (may_call_body(live))
            room = max(room, frame_size(live));
    pt_wrapper_room = ALIGN(sizeof(struct pt_regs) + room, 16);
    choose_wrapper();
    direct_calls = pt_config.direct_calls;
    pt_wrapper.seal_key = get_random_long() | 1;
    pt_wrapper.chain_mask = (count < SZ_16K ? 8 : 2) * roundup_pow_of_two(count + 2) - 1;
    pt_wrapper.chains = pt_reserve(pt_wrapper.chain_mask + 1, sizeof(*pt_wrapper.chains));
    call_addresses = pt_reserve(count + 1, sizeof(*call_addresses));
    slots = pt_wrapper.chains && call_addresses ? pt_reserve(count + 2, sizeof(*slots)) : NULL;
    if (!slots)
        return -ENOMEM;
    specimen_slots = slots + count;
    pt_wrapper_open();
    return 0;
}

static struct registration *registration_for(const char *module, unsigned long target)
{
    struct registration *registration;

    for (registration = registrations; registration; registration = registration->next)
        if (strcmp(registration->module ?: "", module ?: "") == 0 && registration->target == target)
            return registration;
    registration = pt_reserve(1, sizeof(*registration));
    if (!registration)
        return NULL;
    registration->next = registrations;
    registration->module = module;
    registration->target = target;
    /* Pairs with the acquire in pt_wrapper_owns. */
    smp_store_release(&registrations, registration);
    return registration;
}

bool pt_wrapper_owns(const struct ftrace_ops *ops)
{
    for (const struct registration *each = smp_load_acquire(&registrations); each; each = each->next)
        if (ops == &each->ops)
            return true;
    return false;
}

/* Where ftrace has to patch the specimen, that is done with vmlinux's sites, which saves a registration. */
static int plan_near_specimen(void)
{
    struct wrapper_slot *slot = &specimen_slots[0];

    if (!pt_config.call_counters || slot->site.live)
        return 0;
    pt_wrapper_init_specimen(&slot->site);
    if (!pt_arch_plan_specimen(PT_WRAPPER, wrapper_address, NULL, &slot->site.way)) {
        pt_wrapper_link(&slot->site);
        return 0;
    }
    slot->registration = registration_for(NULL, wrapper_address);
    if (!slot->registration)
        return -ENOMEM;
    slot->registration->has_news = true;
    return 0;
}

static struct pt_wrapped_site wrapped_site_for(struct pt_live_site *live)
{
    const bool has_frames = may_call_body(live),
               is_plain = !live->is_part && !(pt_script.flags & PT_READS_REGISTERS);

    return (struct pt_wrapped_site){
        .live = live,
        .pool = pt_pool_of(live),
        .is_plain_entry = is_plain && !pt_pool_of(live),
        .is_plain_pair = is_plain && has_frames,
        .has_frames = has_frames,
        /* A kernel thread may well sleep for ever, and a task that exits cannot be found. */
        .unfit_tasks = PF_KTHREAD | PF_EXITING,
        .unfit_depth = has_frames && (pt_config.flags & PT_MAY_STAY_LOADED) ? PT_TASK_STACK_FOR_FRAMES : 0,
    };
}

static int arm_wrapper(struct pt_live_site *live, const struct module *coming)
{
    const char *module = live->site->module;
    struct wrapper_slot *slot = &slots[live->index];
    struct registration *registration = live->is_only_in_graph ? registration_for(NULL, gate_address)
                                                               : registration_for(module, wrapper_address);
    unsigned long start;
    const int error = registration ? pt_site_locate(live, coming, &start) : -ENOMEM;

    if (error)
        return error;
    slot->site = wrapped_site_for(live);
    if (registration->is_registered || !registration->target ||
        !pt_arch_plan_way(start, module, registration->target, &registration->ops, &slot->site.way))
        return -EOPNOTSUPP;
    direct_calls++;
    live->address = start;
    slot->registration = registration;
    registration->has_news = true;
    return plan_near_specimen();
}

static void disarm_wrapper(struct pt_live_site *live)
{
    struct wrapper_slot *slot = &slots[live->index];

    direct_calls--;
    slot->registration->has_news = true;
    slot->registration = NULL;
}

static void unregister_calls(struct registration *registration)
{
    if (registration->is_registered)
        unregister_ftrace_direct(&registration->ops, registration->target, false);
    registration->is_registered = false;
    /* Some kernels leave it pointing at what they freed. */
    ftrace_free_filter(&registration->ops);
    registration->ops = (struct ftrace_ops){};
}

static u32 list_calls(const struct registration *registration)
{
    u32 count = 0;

    EACH_SLOT(slot)
        if (slot->registration == registration)
            call_addresses[count++] = slot->site.way.call;
    return count;
}

static int set_filter(struct registration *registration)
{
    u32 count = list_calls(registration);
    const int error =
        count ? ftrace_set_filter_ips(&registration->ops, call_addresses, count, false, true) : -ENOENT;

    if (error != -EINVAL)
        return error;
    pt_drop_untraceable(call_addresses, count);
    count = 0;
    EACH_SLOT(slot)
        if (slot->registration == registration && !call_addresses[count++])
            slot->registration = NULL;
    count = list_calls(registration);
    return count ? ftrace_set_filter_ips(&registration->ops, call_addresses, count, false, true) : -ENOENT;
}

/* It fails as a whole if another tool has taken one of the sites meanwhile, or if ftrace is switched off. */
static bool register_calls(struct registration *registration)
{
    struct ftrace_ops *ops = &registration->ops;
    const struct pt_wrapper_way *any = NULL;

    if (set_filter(registration))
        return false;
    EACH_SLOT(slot) {
        if (slot->registration != registration)
            continue;
        any = &slot->site.way;
        pt_wrapper_link(&slot->site);
        slot->is_linked = true;
    }
    registration->is_registered = !register_ftrace_direct(ops, registration->target);
    /* So that kernel.ftrace_enabled=0 cannot silence it. */
    ops->flags |= FTRACE_OPS_FL_PERMANENT;
    return registration->is_registered && pt_arch_way_is_open(any);
}

static void report_attached(const struct pt_wrapped_site *site)
{
    site->live->report.mechanisms |= BIT(site->way.mechanism);
    site->live->report.needs_kretprobe = site->pool && !site->unfit_depth;
    may_have_frames |= site->has_frames;
}

/* A registration is made once, and its sites all go together. */
static int commit_wrapper(void)
{
    bool has_unlinked = false;

    pt_locating_done();
    for (struct registration *registration = registrations; registration; registration = registration->next) {
        if (registration->has_news && (registration->is_registered || !register_calls(registration)))
            unregister_calls(registration);
        registration->has_news = false;
    }
    EACH_SLOT(slot) {
        if (slot->registration && slot->registration->is_registered) {
            report_attached(&slot->site);
            continue;
        }
        if (slot->is_linked)
            pt_wrapper_unlink(&slot->site);
        has_unlinked |= slot->is_linked;
        slot->is_linked = false;
        slot->registration = NULL;
    }
    if (has_unlinked)
        synchronize_rcu();
    return 0;
}

static bool wrapper_holds(const struct pt_live_site *live)
{
    return slots[live->index].is_linked;
}

static void destroy_wrapper(void)
{
    if (!slots)
        return;
    /*
     * The run has stopped, so once each hit has ended no frame is made. The wait pays even without frames:
     * RCU finishes what the command's exit has queued. Its thread would else be awake as the kernel looks for
     * running tasks below, and the kernel looks again only after 100 ms.
     */
    pt_wrapper_close();
    synchronize_rcu();
    if (may_have_frames)
        pt_wrapper_await_frames();
    /* This waits for every task that is among the wrapper's own instructions. */
    for (struct registration *registration = registrations; registration; registration = registration->next)
        unregister_calls(registration);
}

static const struct pt_wrapper_way *way_by(enum pt_mechanism mechanism)
{
    EACH_SLOT(slot)
        if (slot->is_linked && slot->site.way.mechanism == mechanism)
            return &slot->site.way;
    return NULL;
}

/* Before the run starts, or before the code of the site's module does. */
static void allow_quick_entries(struct pt_wrapped_site *site)
{
    if (!pt_calibration_failed(site->way.mechanism) && !pt_calibration_failed(PT_WRAPPED_CALL) &&
        pt_call_plan_quick(site->live, &site->quick_entry) &&
        pt_has_details() == (wrapper_address == (unsigned long)pt_wrapper_detailed))
        WRITE_ONCE(site->quick_depth, site->unfit_depth);
}

static int calibrate_wrapper(u32 mechanisms)
{
    struct pt_wrapped_site *near = &specimen_slots[0].site, *far = &specimen_slots[1].site;

    if ((mechanisms & BIT(PT_WRAPPER)) && !__test_and_set_bit(PT_WRAPPER, &calibrated_mechanisms))
        pt_wrapper_calibrate(near);
    if ((mechanisms & BIT(PT_FAR_WRAPPER)) && !__test_and_set_bit(PT_FAR_WRAPPER, &calibrated_mechanisms)) {
        pt_wrapper_init_specimen(far);
        pt_arch_plan_specimen(PT_FAR_WRAPPER, wrapper_address, way_by(PT_FAR_WRAPPER), &far->way);
        pt_wrapper_link(far);
        pt_wrapper_calibrate(far);
    }
    for (struct wrapper_slot *slot = slots; slot < specimen_slots; slot++)
        if (slot->is_linked && !slot->site.quick_depth)
            allow_quick_entries(&slot->site);
    return 0;
}

const struct pt_attach_method pt_wrapper_method = {
    .create = create_wrapper,
    .takes = wrapper_takes,
    .arm = arm_wrapper,
    .disarm = disarm_wrapper,
    .commit = commit_wrapper,
    .destroy = destroy_wrapper,
    .holds = wrapper_holds,
    .calibrate = calibrate_wrapper,
};

#endif
