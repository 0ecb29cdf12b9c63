// SPDX-License-Identifier: GPL-2.0-only
#include <linux/perf_event.h>

const unsigned long size = sizeof(((struct perf_sample_data *)0)->sample_flags);
