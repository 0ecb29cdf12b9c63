// SPDX-License-Identifier: GPL-2.0-only
/*
 * Functions that the kernel would let us probe, and must not. Each would either spoil every figure without a
 * sign, or do harm.
 */
#include "probes/deny.h"

#include "base/alloc.h"

#include <fnmatch.h>
#include <stdbool.h>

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
#define IS_THUNK \
    "is a thunk or a trampoline, which other code passes through with its stack in no usual state"
#define STARTS_CPU "runs before the CPU has its page tables, its handlers of traps or its own variables"
#define SUSPENDS "is on the way into or out of a sleep, from which it does not return as it was called"
#define IS_COPIED "is copied, to run while the kernel's own code is replaced"
#define RUNS_IN_HYPERVISOR "runs under the hypervisor's handlers of traps, which know of no probe"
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
    /* With lockdep, the way to a kretprobe's handler calls these, and would return through itself for ever.
     */
    {"rcu_read_lock*_held", RUNS_PROBES},
    {"rcu_lockdep_*", RUNS_PROBES},
    {"debug_lockdep_rcu_enabled", RUNS_PROBES},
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

    /* The kernel chooses among these by the CPU, and a probe's own code returns through them. */
    {"*_return_thunk", IS_THUNK},
    {"*_safe_ret", IS_THUNK},
    {"*_untrain_ret", IS_THUNK},
    {"__static_call_return", IS_THUNK},
    {"__fentry__", IS_THUNK},
    {"ftrace_common", IS_THUNK},
    {"ftrace_stub*", IS_THUNK},
    {"return_to_handler", IS_THUNK},
    {"ftrace_return_to_handler", IS_THUNK},
    {"dummy_tramp", IS_THUNK},

    {"*startup_64*", STARTS_CPU},
    {"pvh_start_xen", STARTS_CPU},
    {"verify_cpu", STARTS_CPU},
    {"sev_verify_cbit", STARTS_CPU},
    {"early_setup_idt", STARTS_CPU},
    {"vc_boot_ghcb", STARTS_CPU},
    {"do_vc_no_ghcb", STARTS_CPU},
    {"start_cpu0", STARTS_CPU},
    {"soft_restart_cpu", STARTS_CPU},
    {"asm_cpu_bringup_and_idle", STARTS_CPU},
    {"xen_cpu_bringup_again", STARTS_CPU},
    {"*start_secondary*", STARTS_CPU},
    {"secondary_*", STARTS_CPU},
    {"__secondary_*", STARTS_CPU},
    {"set_cpu_boot_mode_flag", STARTS_CPU},
    {"finalise_el2", STARTS_CPU},
    {"cpu_init*", STARTS_CPU},
    /* x86 calls these before it loads its table of interrupts, in a start or a resume. */
    {"cr4_init", STARTS_CPU},
    {"cr4_update_irqsoff", STARTS_CPU},
    {"native_read_cr[0-4]", STARTS_CPU},
    {"native_write_cr[0-4]", STARTS_CPU},
    {"__native_read_cr3", STARTS_CPU},
    {"pv_native_*_cr2", STARTS_CPU},
    {"native_load_[gi]dt", STARTS_CPU},
    {"native_store_gdt", STARTS_CPU},
    {"native_load_tr_desc", STARTS_CPU},
    {"native_write_gdt_entry", STARTS_CPU},
    {"load_current_idt", STARTS_CPU},
    {"load_direct_gdt", STARTS_CPU},
    {"load_fixmap_gdt", STARTS_CPU},
    {"get_cpu_entry_area", STARTS_CPU},
    {"setup_getcpu", STARTS_CPU},
    {"setup_ghcb", STARTS_CPU},
    {"tss_setup_*", STARTS_CPU},

    {"*_processor_state", SUSPENDS},
    {"*_processor_context", SUSPENDS},
    {"do_suspend_lowlevel", SUSPENDS},
    {"x86_acpi_suspend_lowlevel", SUSPENDS},
    {"wakeup_long64", SUSPENDS},
    {"*acpi_enter_sleep_state", SUSPENDS},
    {"acpi_enter_sleep_state_s4bios", SUSPENDS},
    {"acpi_hw_legacy_sleep", SUSPENDS},
    {"acpi_hw_extended_sleep", SUSPENDS},
    /* The write that takes the power away is made through these. */
    {"acpi_hw_write", SUSPENDS},
    {"acpi_hw_write_pm1_control", SUSPENDS},
    {"acpi_hw_write_port", SUSPENDS},
    {"acpi_write", SUSPENDS},
    {"acpi_os_write_port", SUSPENDS},
    {"acpi_os_write_memory", SUSPENDS},
    {"cpu_suspend", SUSPENDS},
    {"__cpu_suspend_*", SUSPENDS},
    {"cpu_do_*", SUSPENDS},
    {"*cpu_resume*", SUSPENDS},
    {"psci_suspend_finisher", SUSPENDS},
    {"psci_system_suspend", SUSPENDS},
    {"psci_0_[12]_cpu_suspend", SUSPENDS},
    {"__psci_cpu_suspend", SUSPENDS},
    {"__invoke_psci_fn_*", SUSPENDS},
    {"__arm_smccc_[hs][mv]c", SUSPENDS},
    /* The image of a hibernating kernel is made while these are open. */
    {"swsusp_arch_*", SUSPENDS},
    {"swsusp_save", SUSPENDS},
    {"copy_data_pages", SUSPENDS},
    {"safe_copy_page", SUSPENDS},
    {"restore_image", SUSPENDS},
    {"restore_registers", SUSPENDS},

    {"core_restore_code", IS_COPIED},
    {"relocate_kernel", IS_COPIED},
    {"relocate_range", IS_COPIED},
    {"identity_mapped", IS_COPIED},
    {"virtual_mapped", IS_COPIED},
    {"swap_pages", IS_COPIED},
    {"arm64_relocate_new_kernel", IS_COPIED},
    {"*trans_pgd_stub_vectors*", IS_COPIED},
    {"__enc_copy", IS_COPIED},

    {"__guest_e[nx]*", RUNS_IN_HYPERVISOR},
    {"abort_guest_exit_*", RUNS_IN_HYPERVISOR},
    {"__kvm_hyp_vector", RUNS_IN_HYPERVISOR},
    {"__bp_harden_hyp_vecs", RUNS_IN_HYPERVISOR},
    {"el[12]_sync", RUNS_IN_HYPERVISOR},
    {"el[12]_error", RUNS_IN_HYPERVISOR},
    {"el1_irq", RUNS_IN_HYPERVISOR},
    {"el1_fiq", RUNS_IN_HYPERVISOR},
    {"el1_trap", RUNS_IN_HYPERVISOR},
    {"wa_epilogue", RUNS_IN_HYPERVISOR},
    {"hyp_stub_*", RUNS_IN_HYPERVISOR},
    {"__hyp_*set_vectors", RUNS_IN_HYPERVISOR},
    {"hyp_panic", RUNS_IN_HYPERVISOR},
    {"kvm_hyp_handle_*", RUNS_IN_HYPERVISOR},
    {"__fpsimd_save_state", RUNS_IN_HYPERVISOR},
    {"__fpsimd_restore_state", RUNS_IN_HYPERVISOR},
    {"__sve_save_state", RUNS_IN_HYPERVISOR},
    {"__sve_restore_state", RUNS_IN_HYPERVISOR},

    {"machine_kexec", LACKS_CONTEXT},
    {"cpu_soft_restart", LACKS_CONTEXT},
    {"machine_real_restart", LACKS_CONTEXT},
    {"load_trampoline_pgtable", LACKS_CONTEXT},
    {"idt_invalidate", LACKS_CONTEXT},
    {"asm_acpi_mp_play_dead", LACKS_CONTEXT},
    {"sme_encrypt_execute", LACKS_CONTEXT},
    {"__efi_call", LACKS_CONTEXT},
    {"__efi64_thunk", LACKS_CONTEXT},
    {"__efi_rt_asm_*", LACKS_CONTEXT},
    {"xen_iret", LACKS_CONTEXT},
    {"xen_entry_*", LACKS_CONTEXT},
    {"xenpv_restore_regs_and_return_to_usermode", LACKS_CONTEXT},
    {"ibt_selftest*", LACKS_CONTEXT},
    {"rewind_stack_and_make_dead", LACKS_CONTEXT},
    {"call_on_irq_stack", LACKS_CONTEXT},
    {"ret_from_fork*", LACKS_CONTEXT},

    {"__switch_to*", SWITCHES_STACKS},
    {"cpu_switch_to", SWITCHES_STACKS},
};

/* A graph asks this of every function, and fnmatch is slow to say no. */
static bool may_match(const char *pattern, const char *name)
{
    while (*pattern && *pattern == *name)
        pattern++, name++;
    return *pattern == '*' || *pattern == '[' || *pattern == *name;
}

const char *deny_reason(const char *module, const char *function)
{
    if (module && (fnmatch("pmtap_[0-9a-f][0-9a-f][0-9a-f][0-9a-f]*", module, 0) == 0 ||
                   fnmatch("pmtap_run_*", module, 0) == 0))
        return "belongs to pmtap";
    for (size_t i = 0; i < COUNT_OF(denied); i++)
        if (may_match(denied[i].function, function) && fnmatch(denied[i].function, function, 0) == 0)
            return denied[i].reason;
    return NULL;
}
