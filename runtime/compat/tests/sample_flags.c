// SPDX-License-Identifier: GPL-2.0-only
#include <linux/perf_event.h>

const size_t test = sizeof(((struct perf_sample_data *)0)->sample_flags);
