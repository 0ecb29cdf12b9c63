// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/results.h"

#include "kernel/calibrate.h"
#include "kernel/counters.h"
#include "kernel/memory.h"
#include "kernel/output.h"
#include "kernel/profile.h"

void pt_results_send_site(struct pt_live_site *live)
{
    pt_output_send(&pt_process_worker, PT_RECORD_SITE, live->index, &live->report, sizeof(live->report), NULL,
                   0);
    pt_output_publish(&pt_process_worker);
}

static void add_site(struct pt_status *status, struct pt_live_site *live)
{
    u64 missed_returns = atomic64_read(&live->missed_returns), reentries = atomic64_read(&live->reentries);

    status->losses[PT_LOSS_MISSED_RETURNS] += missed_returns;
    status->losses[PT_LOSS_REENTRY] += reentries;
    if (live->measures)
        live->report.missed = missed_returns + reentries + atomic64_read(&live->skipped_measures);
    if (live->measures || live->report.shared || live->report.partial || live->report.refusal)
        pt_output_send(&pt_process_worker, PT_RECORD_SITE, live->index, &live->report, sizeof(live->report),
                       NULL, 0);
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

void pt_results_send(void)
{
    struct pt_status status = {.memory = pt_memory_used()};

    pt_calibrations_send();
    pt_profile_send();
    EACH_SITE(live)
        add_site(&status, live);
    EACH_WORKER(worker)
    add_worker(&status, worker);
    pt_counters_report(&status);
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
