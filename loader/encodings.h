// SPDX-License-Identifier: GPL-2.0-only
/* From the PMUs that an event names to the numbers that they have in this boot. */
#pragma once

#include "abi/wire.h"
#include "manifest/manifest.h"

#define PMU_FOLDER "/sys/bus/event_source/devices"

/* Whether it is one of perf's generic events of the hardware, whose type is no PMU's. */
bool encoding_is_generic(const struct pt_encoding *encoding);
/* Puts the event's encodings in `config`, unless it has them already, so that equal counters compare equal.
 */
MUST_CHECK struct error *encodings_add(struct arena *arena, const struct manifest_event *event,
                                       struct pt_config *config, struct pt_counter_config *counter);
