// SPDX-License-Identifier: GPL-2.0-only
/* The records of `pmtap stall`. */
#include "kernel/output.h"

#define SEND_REPORT(c, kind, report) \
    pt_output_send(pt_worker_of(c), kind, 0, &(report), sizeof(report), NULL, 0)

void pt_send_edge(struct pt_context *c, pt_s64 from, pt_s64 to, pt_s64 is_stalled, pt_s64 visits,
                  pt_s64 calls, pt_s64 worst, pt_s64 destination)
{
    const struct pt_edge_report report = {
        {from, to, is_stalled}, .visits = visits, .calls = calls, .worst = worst, .destination = destination};

    SEND_REPORT(c, PT_RECORD_EDGE, report);
}

void pt_send_edge_sum(struct pt_context *c, pt_s64 from, pt_s64 to, pt_s64 is_stalled, pt_s64 event,
                      pt_s64 sum)
{
    const struct pt_edge_sum_report report = {{from, to, is_stalled}, event, sum};

    SEND_REPORT(c, PT_RECORD_EDGE_SUM, report);
}

void pt_send_call_times(struct pt_context *c, pt_s64 address, pt_s64 wall_ns, pt_s64 cpu_ns, pt_s64 offcpu_ns)
{
    const struct pt_call_times_report report = {address, wall_ns, cpu_ns, offcpu_ns};

    SEND_REPORT(c, PT_RECORD_CALL_TIMES, report);
}

void pt_send_probe_address(struct pt_context *c, pt_s64 address)
{
    SEND_REPORT(c, PT_RECORD_PROBE_ADDRESS, address);
}
