// SPDX-License-Identifier: GPL-2.0-only
#include "module/run.h"

#include "kernel/calibrate.h"
#include "kernel/call.h"
#include "kernel/events.h"
#include "kernel/globals.h"
#include "kernel/handlers.h"
#include "kernel/intervals.h"
#include "kernel/memo.h"
#include "kernel/memory.h"
#include "kernel/output.h"
#include "kernel/profile.h"
#include "kernel/residues.h"
#include "kernel/results.h"
#include "kernel/slowest.h"
#include "kernel/symbols.h"
#include "kernel/tasks.h"
#include "kernel/tracking.h"
#include "kernel/turns.h"
#include "providers/provider.h"

#include <linux/sched/signal.h>

/* In the order in which they attach, and null after the last. */
static noinline const struct pt_provider *provider_at(size_t index)
{
    static const struct pt_provider *const base[] = {&pt_function_provider, &pt_timer_provider};
    const size_t extra_count = pt_script.extras ? pt_script.extras->provider_count : 0;

    if (index < ARRAY_SIZE(base))
        return base[index];
    index -= ARRAY_SIZE(base);
    if (index < extra_count)
        return pt_script.extras->providers[index];
    return index == extra_count ? &pt_tracer_watch : NULL;
}

static size_t providers_created;

static int create_providers(void)
{
    int error = 0;

    while (!error && provider_at(providers_created)) {
        const struct pt_provider *provider = provider_at(providers_created++);

        error = provider->create ? provider->create() : 0;
    }
    return error;
}

static void destroy_providers(void)
{
    while (providers_created)
        if (provider_at(--providers_created)->destroy)
            provider_at(providers_created)->destroy();
}

/* Each `destroy` also undoes a `create` that failed half way. A part that only reserves memory has none. */
static const struct {
    int (*create)(void);
    void (*destroy)(void);
} parts[] = {
    {pt_memory_open, pt_memory_close},
    {pt_cpus_create},
    {pt_counters_create, pt_counters_destroy},
    {pt_sites_create},
    {pt_calls_create},
    {pt_globals_create},
    {pt_output_create, pt_output_destroy},
    {pt_tasks_start, pt_tasks_stop},
    {pt_profile_create},
    {pt_memos_create},
    {pt_slowest_create},
    {pt_turns_start, pt_turns_stop}, /* its hook on interrupts comes before tracking's */
    {pt_tracking_start, pt_tracking_stop},
    {pt_symbols_create, pt_symbols_destroy},
    {create_providers, destroy_providers},
};

static size_t parts_created, providers_attached;
static bool began;

#define EACH_PROVIDER(operation)                        \
    do {                                                \
        for (size_t i = 0; i < providers_attached; i++) \
            if (provider_at(i)->operation)              \
                provider_at(i)->operation();            \
    } while (0)

static void detach_providers(void)
{
    WRITE_ONCE(pt_running, false);
    EACH_PROVIDER(collect);
    while (providers_attached)
        if (provider_at(--providers_attached)->detach)
            provider_at(providers_attached)->detach();
}

void pt_run_destroy(void)
{
    detach_providers();
    for (; parts_created; parts_created--)
        if (parts[parts_created - 1].destroy)
            parts[parts_created - 1].destroy();
    pt_session_end();
}

int pt_run_configure(void)
{
    int error = 0;

    while (!error && parts_created < ARRAY_SIZE(parts))
        error = parts[parts_created++].create();
    if (error)
        pt_run_destroy();
    return pt_memory_blame(error);
}

/* Returns false after an error. */
static bool run_family(enum pt_family family)
{
    EACH_SITE_OF(live, family)
        if (!pt_run_alone(live, family == PT_FAMILY_BEGIN))
            return false;
    return true;
}

/* Each of these relies on those before it. */
static int calibrate_hooks(void)
{
    int error;

    if (!pt_config.call_counters)
        return 0;
    pt_calibrate_readings();
    error = pt_tracking_calibrate() ?: pt_tasks_calibrate();
    if (!error)
        pt_residues_calibrate();
    return error;
}

int pt_run_start(void)
{
    int error = calibrate_hooks();

    while (!error && provider_at(providers_attached)) {
        const struct pt_provider *provider = provider_at(providers_attached++);

        error = provider->attach ? provider->attach() : 0;
    }
    EACH_SITE(live)
        if (live->report.refusal)
            pt_results_send_site(live);
    if (error) {
        detach_providers();
        return pt_memory_blame(error);
    }

    began = true;
    pt_run_initialiser();
    run_family(PT_FAMILY_BEGIN);
    pt_conditions_take_change();
    EACH_PROVIDER(refresh);
    pt_intervals_start();
    pt_session_start();
    EACH_PROVIDER(start);
    return pt_session_stopped();
}

static bool has_work(void)
{
    for (size_t i = 0; i < providers_attached; i++)
        if (provider_at(i)->is_due && provider_at(i)->is_due())
            return true;
    return pt_session_stopped() || pt_conditions_changed() || pt_profile_wants_memory();
}

int pt_run_serve(void)
{
    while (began && !pt_session_stopped()) {
        if (pt_conditions_take_change())
            EACH_PROVIDER(refresh);
        pt_profile_add_memory();
        EACH_PROVIDER(collect);
        EACH_PROVIDER(serve);
        const long timeout = pt_intervals_serve();

        if (wait_event_interruptible_timeout(pt_news, has_work(), timeout) < 0 || signal_pending(current))
            return -EINTR;
    }
    return 0;
}

int pt_run_finish(void)
{
    const u64 stop_ns = ktime_get_ns();

    pt_session_stop();
    detach_providers();
    if (!began)
        return 0;
    began = false;
    if (pt_results_send_error() || (!run_family(PT_FAMILY_END) && pt_results_send_error())) {
        run_family(PT_FAMILY_ERROR);
        pt_results_send_error();
    }
    pt_results_send_halt();
    pt_counters_take_totals();
    pt_results_send();
    pt_intervals_finish(stop_ns);
    return 0;
}
