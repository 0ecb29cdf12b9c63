// SPDX-License-Identifier: GPL-2.0-only
/* What to ask of the kernel for each sampling probe, from what sysfs says of its PMU. */
#pragma once

#include "abi/wire.h"
#include "manifest/manifest.h"

/* `config->counter` is already encoded. Fails where the PMU is known to lack what the handlers use. */
MUST_CHECK struct error *sampler_plan(struct arena *arena, const struct manifest_sampler *sampler,
                                      const struct pt_encoding *encoding, struct pt_sampler_config *config);
/* Why the kernel refused it with this errno; NULL if it is as for any counter. */
const char *sampler_refusal(const struct pt_sampler_config *config, int code);
