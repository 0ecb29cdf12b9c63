// SPDX-License-Identifier: GPL-2.0-only
/* pmtap doctor: what this machine lacks, to trace its own kernel or, with --vm, a guest's. */
#include "base/loading.h"
#include "cli/commands.h"
#include "doctor/doctor.h"

int cmd_doctor(const struct options *options)
{
    if (options->operands.count || options->trailing.count)
        return usage_report(error_new("doctor takes no arguments"));
    const char *guest = options->vm.guest;
    struct patient patient = {.privileged = process_may_load_modules(), .counters = free_counters_try()};
    struct error *error = guest_find(guest ?: "", &patient.guest);
    if (!error && !guest)
        error = target_open_running(&patient.target);
    if (error)
        return error_report(error);

    AUTO_STRBUF struct strbuf report = {0};
    bool can_trace = doctor_examine(&patient, &report);
    printf("%s\n%s %s.\n", report.data,
           can_trace ? "pmtap can trace" : "Until each FAIL is mended, pmtap cannot trace",
           guest ? "in that guest" : "this kernel");
    target_close(patient.target);
    return !can_trace;
}
