// SPDX-License-Identifier: GPL-2.0-only
/* NAME=VALUE on the command line: the first values of a built script's globals. */
#pragma once

#include "abi/wire.h"
#include "manifest/manifest.h"

MUST_CHECK struct error *presets_apply(const string_vec *assignments, const struct manifest *manifest,
                                       struct pt_presets *presets);
