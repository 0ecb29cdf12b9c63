// SPDX-License-Identifier: GPL-2.0-only
/*
 * Attaches sites to the wrapper by ftrace's direct calls. Those of vmlinux are one registration, and those of
 * each module another, since ftrace cannot take some functions out of one when their module goes.
 */
#include "providers/function/wrapper.h"

#include "compat/ftrace.h"
#include "kernel/calibrate.h"
#include "kernel/memory.h"
#include "kernel/symbols.h"
#include "providers/function/attach.h"
#include "providers/function/kprobe.h"

#include <linux/random.h>

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS

struct registration {
    struct registration *next;
    const char *module; /* null for vmlinux */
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
/* Disabled kprobes, which find the addresses and keep to the kernel's blacklist, until the next commit. */
static struct pt_probe *locators;
static unsigned long *call_addresses, wrapper_address;
static unsigned long calibrated_mechanisms;
static bool may_have_frames;

#define EACH_SLOT(slot) for (struct wrapper_slot *slot = slots; slot < specimen_slots + 2; slot++)

/* The wrapper has no switch for each site. */
static bool wrapper_takes(const struct pt_live_site *live)
{
    return !(pt_config.flags & PT_ONLY_KPROBES) && !(live->site->text.flags & PT_SITE_INSIDE) &&
           !pt_site_has_conditions(live->site);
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

static int create_wrapper(void)
{
    static void (*const wrappers[2][2])(void) = {{pt_wrapper_uncounted, pt_wrapper_uncounted_full},
                                                 {pt_wrapper_counted, pt_wrapper_counted_full}};
    const bool counts = pt_config.call_counters, is_full = pt_script.flags & PT_READS_REGISTERS;
    const size_t count = pt_script.site_count;
    size_t room = sizeof(struct pt_wrapper_frame);

    EACH_SITE_OF(live, PT_FAMILY_FUNCTION)
        if (may_call_body(live))
            room = max(room, frame_size(live));
    pt_wrapper_room = ALIGN(sizeof(struct pt_regs) + room, 16);
    wrapper_address = (unsigned long)wrappers[counts][is_full];
    pt_wrapper.seal_key = get_random_long() | 1;
    pt_wrapper.chain_mask = 8 * roundup_pow_of_two(count + 2) - 1;
    pt_wrapper.chains = pt_reserve(pt_wrapper.chain_mask + 1, sizeof(*pt_wrapper.chains));
    locators = pt_reserve(count, sizeof(*locators));
    call_addresses = pt_reserve(count + 1, sizeof(*call_addresses));
    slots = pt_wrapper.chains && locators && call_addresses ? pt_reserve(count + 2, sizeof(*slots)) : NULL;
    if (!slots)
        return -ENOMEM;
    specimen_slots = slots + count;
    pt_wrapper_open();
    return 0;
}

static struct registration *registration_for(const char *module)
{
    struct registration *registration;

    for (registration = registrations; registration; registration = registration->next)
        if (strcmp(registration->module ?: "", module ?: "") == 0)
            return registration;
    registration = pt_reserve(1, sizeof(*registration));
    if (!registration)
        return NULL;
    registration->next = registrations;
    registration->module = module;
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
    slot->registration = registration_for(NULL);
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
    struct registration *registration = registration_for(module);
    struct pt_probe *locator = &locators[live->index];
    struct pt_kprobe place = {.kprobe.flags = KPROBE_FLAG_DISABLED};
    const struct kprobe *entry = &locator->own.kprobe;
    int error = registration ? pt_kprobe_aim(&place.kprobe, live) : -ENOMEM;

    error = error ?: pt_probe_register(locator, live, &place, NULL);
    if (error)
        return error;
    locator->is_leaving = true;
    slot->site = wrapped_site_for(live);
    /* A registration would outlast a module's __init code, whose address another module may get. */
    if (registration->is_registered || !(entry->flags & KPROBE_FLAG_ON_FUNC_ENTRY) ||
        (module && pt_is_init_code(coming, module, (unsigned long)entry->addr)) ||
        !pt_arch_plan_way(entry, module, wrapper_address, &registration->ops, &slot->site.way))
        return -EOPNOTSUPP;
    live->address = (unsigned long)entry->addr;
    slot->registration = registration;
    registration->has_news = true;
    return plan_near_specimen();
}

static void disarm_wrapper(struct pt_live_site *live)
{
    struct wrapper_slot *slot = &slots[live->index];

    slot->registration->has_news = true;
    slot->registration = NULL;
}

static void unregister_calls(struct registration *registration)
{
    if (registration->is_registered)
        unregister_ftrace_direct(&registration->ops, wrapper_address, false);
    registration->is_registered = false;
    /* Some kernels leave it pointing at what they freed. */
    ftrace_free_filter(&registration->ops);
    registration->ops = (struct ftrace_ops){};
}

/* It fails as a whole if another tool has taken one of the sites meanwhile, or if ftrace is switched off. */
static bool register_calls(struct registration *registration)
{
    struct ftrace_ops *ops = &registration->ops;
    const struct pt_wrapper_way *any = NULL;
    u32 count = 0;

    EACH_SLOT(slot) {
        if (slot->registration != registration)
            continue;
        any = &slot->site.way;
        call_addresses[count++] = any->call;
        pt_wrapper_link(&slot->site);
        slot->is_linked = true;
    }
    registration->is_registered = count && !ftrace_set_filter_ips(ops, call_addresses, count, false, true) &&
                                  !register_ftrace_direct(ops, wrapper_address);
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

    pt_probes_unregister(locators, pt_script.site_count);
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
    pt_probes_unregister(locators, pt_script.site_count);
    /* The run has stopped, so once each hit has ended no frame is made. */
    pt_wrapper_close();
    if (may_have_frames) {
        synchronize_rcu();
        pt_wrapper_await_frames();
    }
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
        pt_call_plan_quick(site->live, &site->quick_entry))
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
