// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/results.h"

#include "kernel/calibrate.h"
#include "kernel/counters.h"
#include "kernel/events.h"
#include "kernel/memory.h"
#include "kernel/output.h"
#include "kernel/profile.h"
#include "kernel/slowest.h"
#include "kernel/turns.h"

void pt_results_send_site(struct pt_live_site *live)
{
    pt_output_send(&pt_process_worker, PT_RECORD_SITE, live->index, &live->report, sizeof(live->report), NULL,
                   0);
    pt_output_publish(&pt_process_worker);
}

static void add_sites(struct pt_status *status)
{
    EACH_SITE(live)
        live->report.missed = 0;
    EACH_SITE(live) {
        const u64 reentries = atomic64_read(&live->reentries);

        status->losses[PT_LOSS_REENTRY] += reentries;
        if (live->measures)
            pt_sites[live->row].report.missed += reentries + atomic64_read(&live->skipped_measures);
    }
    EACH_SITE(live)
        if (live->measures || live->report.missed || live->report.partial || live->report.lost_more ||
            live->report.refusal)
            pt_output_send(&pt_process_worker, PT_RECORD_SITE, live->index, &live->report,
                           sizeof(live->report), NULL, 0);
}

static void add_worker(struct pt_status *status, const struct pt_worker *worker)
{
    const struct pt_context *c = &worker->context;

    for (u32 i = 0; i < PT_LOSS_COUNT; i++)
        status->losses[i] += READ_ONCE(worker->losses[i]);
    status->losses[PT_LOSS_MAP_FULL] += c->arrays_full;
    if (!status->strings_cut)
        status->first_cut = c->first_cut;
    if (!status->sums_wrapped)
        status->first_wrap = c->first_wrap;
    status->strings_cut += c->strings_cut;
    status->sums_wrapped += c->sums_wrapped;
}

static void add_other_tracer(struct pt_status *status)
{
    u32 number;

    status->tracers_are_unknown = pt_tracers_were_lost;
    for_each_possible_cpu(number) {
        const unsigned long address = READ_ONCE(per_cpu(pt_cpus, number)->tracer_address);

        if (address)
            snprintf(status->other_tracer, sizeof(status->other_tracer), "%ps", (void *)address);
    }
}

void pt_results_send(void)
{
    struct pt_status status = {.memory = pt_memory_used(), .cpus_take_turns = pt_cpus_take_turns()};

    pt_calibrations_send(&status);
    pt_slowest_restart();
    pt_profile_send();
    pt_slowest_report(&status);
    add_sites(&status);
    EACH_WORKER(worker)
    add_worker(&status, worker);
    pt_counters_report(&status);
    add_other_tracer(&status);
    pt_output_send(&pt_process_worker, PT_RECORD_STATUS, 0, &status, sizeof(status), NULL, 0);
    pt_output_publish(&pt_process_worker);
}

static bool send_error(u32 where, const char *text)
{
    if (!text)
        return false;
    pt_output_send(&pt_process_worker, PT_RECORD_ERROR, where, text, pt_string_length(text), NULL, 0);
    pt_output_publish(&pt_process_worker);
    return true;
}

bool pt_results_send_error(void)
{
    u32 where;
    const char *text = pt_session_take_error(&where);

    return send_error(where, text);
}

void pt_results_send_halt(void)
{
    send_error(PT_NOWHERE, pt_session_halt_reason());
}
