// SPDX-License-Identifier: GPL-2.0-only
/*
 * Functions that the kernel would let us probe, and must not. Each would either spoil every figure without a
 * sign, or do harm.
 */
#include "probes/deny.h"

#include "base/alloc.h"

#include <fnmatch.h>

#define READS_COUNTERS "is part of reading a counter"
#define DRIVES_COUNTERS "runs while a counter is stopped or half written"
#define READS_CLOCK "is part of reading the clock"
#define RUNS_PROBES "is part of running a probe"
#define SERVES_HANDLERS "is called by pmtap's handlers"
#define CHECKS_ALL_CODE "is one of the kernel's checkers, which run inside every probe"
#define CHANGES_CODE "is part of placing a probe"
#define WALKS_ALL_FUNCTIONS \
    "runs for every function of the kernel each time that a probe is placed or removed"
#define LACKS_CONTEXT "runs while the CPU cannot take a trap, or does not return as it was called"
#define SWITCHES_STACKS "returns on another task's stack"

static const struct {
    const char *function, *reason;
} denied[] = {
    {"armpmu_read", READS_COUNTERS},
    {"armpmu_event_update", READS_COUNTERS},
    {"armv8pmu_read_*", READS_COUNTERS},
    {"read_pmevcntrn", READS_COUNTERS},
    {"x86_pmu_read", READS_COUNTERS},
    {"_x86_pmu_read", READS_COUNTERS},
    {"x86_perf_event_update", READS_COUNTERS},
    {"intel_pmu_read_event", READS_COUNTERS},
    {"intel_pmu_update", READS_COUNTERS},
    {"*_update_topdown_event", READS_COUNTERS},
    {"native_read_pmc", READS_COUNTERS},
    {"perf_swevent_read", READS_COUNTERS},
    {"cpu_clock_event_read", READS_COUNTERS},
    {"task_clock_event_read", READS_COUNTERS},

    {"armpmu_*", DRIVES_COUNTERS},
    {"armv8pmu_*", DRIVES_COUNTERS},
    {"write_pmev*", DRIVES_COUNTERS},
    {"x86_pmu_*", DRIVES_COUNTERS},
    {"x86_perf_event_set_period", DRIVES_COUNTERS},
    {"__x86_pmu_*", DRIVES_COUNTERS},
    {"*intel_pmu_*", DRIVES_COUNTERS},
    {"amd_pmu_*", DRIVES_COUNTERS},
    {"handle_pmi_common", DRIVES_COUNTERS},
    {"native_write_msr", DRIVES_COUNTERS},
    {"perf_pmu_disable", DRIVES_COUNTERS},
    {"perf_pmu_enable", DRIVES_COUNTERS},
    {"perf_ctx_disable", DRIVES_COUNTERS},
    {"perf_ctx_enable", DRIVES_COUNTERS},

    {"ktime_get_*_fast_ns", READS_CLOCK},
    {"sched_clock", READS_CLOCK},
    {"sched_clock_cpu", READS_CLOCK},
    {"sched_clock_local", READS_CLOCK},
    {"local_clock", READS_CLOCK},
    {"native_sched_clock", READS_CLOCK},
    {"read_tsc", READS_CLOCK},
    {"read_hpet", READS_CLOCK},
    {"acpi_pm_read", READS_CLOCK},
    {"jiffies_read", READS_CLOCK},
    {"kvm_clock_get_cycles", READS_CLOCK},
    {"kvm_*clock_read", READS_CLOCK},
    {"pvclock_clocksource_read*", READS_CLOCK},
    {"arch_counter_read", READS_CLOCK},
    {"arch_counter_get_cnt*", READS_CLOCK},

    {"*kprobe*", RUNS_PROBES},
    {"*kretprobe*", RUNS_PROBES},
    {"*rethook*", RUNS_PROBES},
    {"*objpool*", RUNS_PROBES},
    {"aggr_p*_handler", RUNS_PROBES},
    {"opt_pre_handler", RUNS_PROBES},
    {"optimized_callback", RUNS_PROBES},
    {"ftrace_*caller*", RUNS_PROBES},
    {"*ftrace_ops_*_func", RUNS_PROBES},
    {"__traceiter_*", RUNS_PROBES},
    {"__rcu_read_*lock", RUNS_PROBES},
    {"rcu_read_unlock_special", RUNS_PROBES},
    {"rcu_is_watching", RUNS_PROBES},
    {"preempt_count_add", RUNS_PROBES},
    {"preempt_count_sub", RUNS_PROBES},
    {"preempt_schedule_notrace*", RUNS_PROBES},
    {"call_break_hook", RUNS_PROBES},
    {"arch_uprobe_exception_notify", RUNS_PROBES},

    {"copy_from_*_nofault*", SERVES_HANDLERS},
    {"nmi_uaccess_okay", SERVES_HANDLERS},
    {"fixup_exception", SERVES_HANDLERS},
    {"search_*extable*", SERVES_HANDLERS},
    {"search_exception_tables", SERVES_HANDLERS},
    {"ex_handler_*", SERVES_HANDLERS},
    {"irq_work_queue", SERVES_HANDLERS},
    {"__irq_work_queue_local", SERVES_HANDLERS},
    {"arch_irq_work_raise", SERVES_HANDLERS},
    {"*sprint_symbol*", SERVES_HANDLERS},
    {"stack_trace_save", SERVES_HANDLERS},
    {"stack_trace_consume_entry", SERVES_HANDLERS},
    {"arch_stack_walk", SERVES_HANDLERS},
    {"__unwind_start", SERVES_HANDLERS},
    {"unwind_next*", SERVES_HANDLERS},
    {"unwind_get_return_address", SERVES_HANDLERS},
    {"memcpy", SERVES_HANDLERS},
    {"memmove", SERVES_HANDLERS},
    {"memset", SERVES_HANDLERS},
    {"__memcpy", SERVES_HANDLERS},
    {"__memmove", SERVES_HANDLERS},
    {"__memset", SERVES_HANDLERS},
    {"__pi_mem[cms][poe][yvt]*", SERVES_HANDLERS},

    {"lock_acquire*", CHECKS_ALL_CODE},
    {"lock_release", CHECKS_ALL_CODE},
    {"lock_is_held_type", CHECKS_ALL_CODE},
    {"__lock_acquire", CHECKS_ALL_CODE},
    {"*lockdep_*", CHECKS_ALL_CODE},
    {"trace_hardirqs_*", CHECKS_ALL_CODE},
    {"__[ahkt]*san_*", CHECKS_ALL_CODE},
    {"kasan_*", CHECKS_ALL_CODE},
    {"__sanitizer_*", CHECKS_ALL_CODE},

    {"*text_poke*", CHANGES_CODE},
    {"do_sync_core", CHANGES_CODE},
    {"*aarch64_insn_patch_text*", CHANGES_CODE},
    {"*aarch64_insn_write*", CHANGES_CODE},
    /* Labels in the code that ftrace patches and copies. */
    {"ftrace_call", CHANGES_CODE},
    {"ftrace_regs_call", CHANGES_CODE},

    {"ftrace_rec_iter_*", WALKS_ALL_FUNCTIONS},
    {"ftrace_test_record", WALKS_ALL_FUNCTIONS},
    {"ftrace_check_record", WALKS_ALL_FUNCTIONS},
    {"ftrace_update_record", WALKS_ALL_FUNCTIONS},
    {"ftrace_get_addr_*", WALKS_ALL_FUNCTIONS},
    {"*ftrace_lookup_ip", WALKS_ALL_FUNCTIONS},
    {"__ftrace_replace_code", WALKS_ALL_FUNCTIONS},

    {"*_processor_state", LACKS_CONTEXT},
    {"*_processor_context", LACKS_CONTEXT},
    {"do_suspend_lowlevel", LACKS_CONTEXT},
    {"swsusp_arch_*", LACKS_CONTEXT},
    {"machine_kexec", LACKS_CONTEXT},
    {"__cpu_suspend_*", LACKS_CONTEXT},
    {"cpu_do_*", LACKS_CONTEXT},
    {"*cpu_resume*", LACKS_CONTEXT},
    {"*start_secondary*", LACKS_CONTEXT},
    {"secondary_*", LACKS_CONTEXT},
    {"cpu_init*", LACKS_CONTEXT},
    {"call_on_irq_stack", LACKS_CONTEXT},
    {"ret_from_fork*", LACKS_CONTEXT},

    {"__switch_to*", SWITCHES_STACKS},
    {"cpu_switch_to", SWITCHES_STACKS},
};

const char *deny_reason(const char *module, const char *function)
{
    if (module && (fnmatch("pmtap_[0-9a-f][0-9a-f][0-9a-f][0-9a-f]*", module, 0) == 0 ||
                   fnmatch("pmtap_run_*", module, 0) == 0))
        return "belongs to pmtap";
    for (size_t i = 0; i < COUNT_OF(denied); i++)
        if (fnmatch(denied[i].function, function, 0) == 0)
            return denied[i].reason;
    return NULL;
}
