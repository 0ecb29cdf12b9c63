// SPDX-License-Identifier: GPL-2.0-only
/* What a machine lacks for tracing, and how to mend it. */
#pragma once

#include "base/strbuf.h"
#include "doctor/free_counters.h"
#include "guests/guests.h"
#include "target/target.h"

struct patient {
    struct target *target; /* NULL to ask only what `guest` needs */
    const struct guest *guest;
    bool privileged;
    struct free_counters counters;
};

/* Appends a line for each check, and the remedy under each that fails. False if nothing can be traced. */
bool doctor_examine(const struct patient *patient, struct strbuf *report);
