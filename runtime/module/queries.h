// SPDX-License-Identifier: GPL-2.0-only
/* Tells pmtap of the kernel's symbols and code: see abi/analysis.h. */
#pragma once

#include "abi/analysis.h"

/* Context: process, once the run has finished. The answer is in the rings when this returns. */
int pt_query_answer(const struct pt_query *query);
