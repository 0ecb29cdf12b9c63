// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "options/options.h"
#include "results/presenter.h"

/* How the user asked for a result of that kind to be shown. */
struct presentation options_presentation(const struct options *options, enum result_kind kind);
