// SPDX-License-Identifier: GPL-2.0-only
/* What a script can read of the machine: the CPU and the clocks. */
#include "kernel/session.h"

#include <linux/jiffies.h>
#include <linux/ktime.h>
#include <linux/smp.h>
#include <linux/timex.h>

pt_s64 pt_cpu(void)
{
    return raw_smp_processor_id();
}

pt_s64 pt_monotonic_ns(void)
{
    return (s64)ktime_get_mono_fast_ns();
}

pt_s64 pt_realtime_ns(void)
{
    return (s64)ktime_get_real_fast_ns();
}

pt_s64 pt_jiffies(void)
{
    return (s64)jiffies;
}

pt_s64 pt_hz(void)
{
    return HZ;
}

pt_s64 pt_get_cycles(void)
{
    return (s64)get_cycles();
}
