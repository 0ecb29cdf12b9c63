// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/site.h"

#include "kernel/details.h"
#include "kernel/handlers.h"
#include "kernel/memory.h"

struct pt_live_site *pt_sites __read_mostly;

static bool *conditions; /* from 1 */
static int conditions_changed;

static u32 flags_of(const struct pt_step *steps, u32 count)
{
    u32 flags = 0;

    for (u32 i = 0; i < count; i++)
        flags |= steps[i].handler->flags;
    return flags;
}

static void run_no_step(struct pt_context *c)
{
}

static struct pt_dispatch dispatch_for(const struct pt_step *steps, u32 count)
{
    if (count == 1 && !steps->condition)
        return (struct pt_dispatch){steps->handler->run, steps};
    return (struct pt_dispatch){count ? pt_run_each_step : run_no_step, steps};
}

static void init_site(struct pt_live_site *live, const struct pt_site *site, const bool *armed)
{
    const u32 flags = flags_of(site->steps, site->step_count);
    const u32 text_flags = site->family == PT_FAMILY_FUNCTION || site->process ? site->text.flags : 0;
    const bool is_in_graph = text_flags & PT_SITE_IN_GRAPH, hides = text_flags & PT_SITE_HIDES,
               measures = (flags & PT_MEASURES) || (is_in_graph && !hides),
               always_opens = flags_of(site->return_steps, site->return_step_count) & PT_USES_COST;

    *live = (struct pt_live_site){
        .site = site,
        .armed = armed,
        .in = dispatch_for(site->steps, site->step_count),
        .out = dispatch_for(site->return_steps, site->return_step_count),
        .call_size = measures || always_opens ? pt_call_size(pt_config.call_counters) : 0,
        .measures = measures,
        .is_in_graph = is_in_graph,
        .hides = hides,
        .is_only_in_graph = is_in_graph && !site->step_count && !site->return_step_count,
        .is_selective = (flags & PT_MEASURES) && (pt_script.flags & PT_MEASURES_ONLY_TARGET),
        .is_part = text_flags & PT_SITE_PART,
        .has_parts = text_flags & PT_SITE_HAS_PARTS,
        .measures_all = (flags & PT_ONLY_MEASURES) && site->step_count == 1 && !site->steps->condition &&
                        !(text_flags & PT_SITE_HAS_PARTS),
        .always_opens = always_opens,
        .is_only_measured =
            !site->return_step_count && !(pt_config.flags & PT_RAW) && !pt_config.calls_to_log,
        .has_return_work = site->return_step_count,
        .waits = flags & PT_WAITS,
        .report.optional = site->is_optional,
        .report.measures = measures,
    };
}

void pt_site_init_own(struct pt_live_site *live, const struct pt_site *site)
{
    static const bool always = true;

    init_site(live, site, &always);
}

int pt_sites_create(void)
{
    pt_sites = pt_reserve(pt_script.site_count, sizeof(*pt_sites));
    conditions = pt_reserve(pt_script.condition_count + 1, sizeof(*conditions));
    if (!pt_sites || !conditions)
        return -ENOMEM;
    for (u32 i = 0; i < pt_script.site_count; i++) {
        init_site(&pt_sites[i], &pt_script.sites[i], &pt_running);
        pt_sites[i].index = i;
        pt_sites[i].row = i;
        if (pt_sites[i].measures && pt_has_details())
            pt_details_attach(&pt_sites[i]);
    }
    EACH_SITE(live)
        if ((live->site->family == PT_FAMILY_FUNCTION || live->site->process) && live->site->text.shares_row)
            live->row = live->site->text.shares_row - 1;
    return 0;
}

void pt_condition_set(struct pt_context *c, pt_u32 condition, bool holds)
{
    if (READ_ONCE(conditions[condition]) == holds)
        return;
    WRITE_ONCE(conditions[condition], holds);
    /* A full barrier, which pairs with the one in pt_conditions_take_change. */
    if (!xchg(&conditions_changed, true))
        pt_session_announce();
}

bool pt_conditions_changed(void)
{
    return READ_ONCE(conditions_changed);
}

bool pt_conditions_take_change(void)
{
    return xchg(&conditions_changed, false);
}

bool pt_step_enabled(const struct pt_step *step)
{
    return !step->condition || READ_ONCE(conditions[step->condition]);
}

static bool any_enabled(const struct pt_step *steps, u32 count)
{
    for (u32 i = 0; i < count; i++)
        if (pt_step_enabled(&steps[i]))
            return true;
    return false;
}

bool pt_site_enabled(const struct pt_site *site)
{
    return any_enabled(site->steps, site->step_count) ||
           any_enabled(site->return_steps, site->return_step_count);
}

static bool any_has_condition(const struct pt_step *steps, u32 count)
{
    for (u32 i = 0; i < count; i++)
        if (steps[i].condition)
            return true;
    return false;
}

bool pt_site_has_conditions(const struct pt_site *site)
{
    return any_has_condition(site->steps, site->step_count) ||
           any_has_condition(site->return_steps, site->return_step_count);
}
