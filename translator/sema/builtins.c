// SPDX-License-Identifier: GPL-2.0-only
#include "sema/builtins.h"

#include "manifest/manifest.h"
#include "probes/probes.h"

#include <string.h>

// clang-format off
#define PRINTS(name, parameters, style)                                   \
    {name, TYPE_VOID, parameters, .form = FORM_PRINT, .detail = (style)}, \
    {"s" name, TYPE_STRING, parameters, .form = FORM_PRINT, .detail = (style)}

#define READS(name, space)                                                                               \
    {"__" name "_number", TYPE_LONG, "nn", "pt_read_sized(c, $w, " space ", $1, $2)", .can_stop = true}, \
    {"__" name "_string", TYPE_STRING, "nn", "pt_read_string(c, $w, $o, " space ", $1, $2)", .can_stop = true}

#define GURU(name, ...) {"__" name, __VA_ARGS__, .can_stop = true, .needs_guru = true}

#define OF_SAMPLE(name, parameters, code, field) \
    {"__" name, TYPE_LONG, parameters, code, true, .places = PLACE_SAMPLE, .effects = EFFECT_SAMPLE_FIELDS * (field)}
// clang-format on

#define SAMPLED_MEMORY(name, field)                                          \
    OF_SAMPLE("sample_" name, "", "pt_sample_memory(c, " #field ")", field), \
        OF_SAMPLE("sample_has_" name, "", "pt_sample_has(" #field ")", field)

#define FIELD_BIT(name, field) OF_SAMPLE("field_" name, "", #field, field)

#define SENDS_AT_END(name, parameters, arguments)                                    \
    {                                                                                \
        "__send_" name, TYPE_VOID, parameters, "pt_send_" name "(c, " arguments ")", \
            .places = PLACE_END | PLACE_ERROR, .effects = EFFECT_ANALYSIS_RECORDS    \
    }

#define PLACES_AT_REST (PLACE_TIMER | PLACE_END | PLACE_ERROR)

static const struct builtin builtins[] = {
    PRINTS("print", "?*", 0),
    PRINTS("println", "|*", PRINT_LINE),
    PRINTS("printd", "s?*", PRINT_DELIMITED),
    PRINTS("printdln", "s?*", PRINT_DELIMITED | PRINT_LINE),
    PRINTS("printf", "s*", PRINT_FORMATTED),
    {"print_char", TYPE_VOID, "n", .form = FORM_PRINT, .code = "%c"},

    {"@count", TYPE_LONG, "?", .form = FORM_EXTRACT, .detail = PT_COUNT},
    {"@sum", TYPE_LONG, "?", .form = FORM_EXTRACT, .detail = PT_SUM},
    {"@min", TYPE_LONG, "?", .form = FORM_EXTRACT, .detail = PT_MIN},
    {"@max", TYPE_LONG, "?", .form = FORM_EXTRACT, .detail = PT_MAX},
    {"@avg", TYPE_LONG, "?", .form = FORM_EXTRACT, .detail = PT_AVG},
    {"@variance", TYPE_LONG, "?|n", .form = FORM_EXTRACT, .detail = PT_VARIANCE},
    {"@hist_log", TYPE_HISTOGRAM, "?", .form = FORM_HISTOGRAM, .detail = PT_HISTOGRAM_LOG},
    {"@hist_linear", TYPE_HISTOGRAM, "?nnn", .form = FORM_HISTOGRAM, .detail = PT_HISTOGRAM_LINEAR},

    {"measure", TYPE_VOID, "|?", .form = FORM_MEASURE, .places = PLACE_ENTRY, .effects = EFFECT_MEASURES},
    {"measure_graph", TYPE_VOID, "", "pt_measure_graph(c)", .places = PLACE_ENTRY,
     .effects = EFFECT_MEASURES | EFFECT_OPENS_GRAPH},
    {"measure_print", TYPE_VOID, "", "pt_measure_print(c)", .can_stop = true, .places = PLACES_AT_REST,
     .effects = EFFECT_WAITS | EFFECT_INTERVALS},
    {"measure_reset", TYPE_VOID, "", "pt_measure_reset(c)", .can_stop = true, .places = PLACES_AT_REST,
     .effects = EFFECT_WAITS | EFFECT_INTERVALS},
    {"@delta", TYPE_LONG, "s", "pt_delta(c, $e)", true, FORM_EVENT, EVENT_PER_CALL, PLACE_RETURN,
     .effects = EFFECT_USES_COST},
    {"@self", TYPE_LONG, "s", "pt_self(c, $e)", true, FORM_EVENT, EVENT_PER_CALL, PLACE_RETURN,
     .effects = EFFECT_USES_COST},
    {"@counter", TYPE_LONG, "s", "pt_counter(c, $e)", true, FORM_EVENT, .detail = EVENT_RUNNING},
    {"@perf", TYPE_LONG, "s", "pt_counter(c, $e)", true, FORM_COUNTER, .detail = EVENT_RUNNING},
    {"@total", TYPE_LONG, "s", "pt_total(c, $e)", true, FORM_EVENT, EVENT_RUNNING,
     PLACE_BEGIN | PLACES_AT_REST, .effects = EFFECT_WAITS | EFFECT_MACHINE_WIDE},

    {"@entry", TYPE_UNKNOWN, "?", .form = FORM_ENTRY, .places = PLACE_RETURN},
    {"@defined", TYPE_LONG, "?", .form = FORM_DEFINED},
    {"@probewrite", TYPE_LONG, "?", .form = FORM_PROBEWRITE},
    {"@cast", TYPE_LONG, "ns|s", .form = FORM_TYPED},
    {"@var", TYPE_LONG, "s|s", .form = FORM_TYPED},
    {"@enum", TYPE_LONG, "s|s", .form = FORM_TYPED},
    {"@const", TYPE_LONG, "s|s", .form = FORM_TYPED},
    {"@kderef", TYPE_LONG, "nn", "pt_read_sized(c, $w, PT_KERNEL_SPACE, $2, $1)", .can_stop = true},
    {"@uderef", TYPE_LONG, "nn", "pt_read_sized(c, $w, PT_USER_SPACE, $2, $1)", .can_stop = true},
    {"@kregister", TYPE_LONG, "n", "pt_dwarf_register(c, $w, $1)", .can_stop = true,
     .effects = EFFECT_REGISTERS},
    {"@uregister", TYPE_LONG, "n", "pt_user_register(c, $w, $1)", .can_stop = true,
     .stand_in = "pt_dwarf_register(c, $w, $1)"},

    {"__register", TYPE_LONG, "s", "pt_named_register(c, $w, $1)", .can_stop = true,
     .effects = EFFECT_REGISTERS},
    {"__has_registers", TYPE_LONG, "", .code = "c->registers != 0", .effects = EFFECT_REGISTERS},
    {"__argument", TYPE_LONG, "n", "pt_argument(c, $w, $1)", .can_stop = true, .effects = EFFECT_REGISTERS},
    {"__return_value", TYPE_LONG, "", "pt_return_value(c, $w)", .can_stop = true,
     .effects = EFFECT_REGISTERS},
    {"__probe_address", TYPE_LONG, "", .code = "pt_probe_address(c)", .effects = EFFECT_REGISTERS},
    {"__task_current", TYPE_LONG, "", .code = "pt_task_current()", .stand_in = "pt_stand_in.task"},

    /* What the kernel's variables are lowered to. */
    {"__dwarf_register", TYPE_LONG, "n", "pt_dwarf_register(c, $w, $1)", .can_stop = true,
     .effects = EFFECT_REGISTERS},
    {"__tracepoint_argument", TYPE_LONG, "n", "pt_tracepoint_argument(c, $w, $1)", .can_stop = true},
    {"__kernel_address", TYPE_LONG, "n", .code = "pt_kernel_address($1)"},
    {"__program_address", TYPE_LONG, "n", .code = "pt_program_address(c, $1)"},
    {"__module_address", TYPE_LONG, "nn", "pt_module_address(c, $w, $1, $2)", .can_stop = true},
    {"__cpu_offset", TYPE_LONG, "", .code = "pt_cpu_offset()"},
    {"__read", TYPE_LONG, "nn", "pt_read_number(c, $w, pt_space_of($1), $1, (pt_u32)$2)", .can_stop = true},
    {"__read_user", TYPE_LONG, "nn", "pt_read_number(c, $w, PT_USER_SPACE, $1, (pt_u32)$2)",
     .can_stop = true},
    {"__read_text", TYPE_STRING, "nn", "pt_read_string(c, $w, $o, pt_space_of($1), $1, $2)",
     .can_stop = true},
    {"__or_else", TYPE_UNKNOWN, "??", .form = FORM_OR_ELSE},
    {"__entry_fault", TYPE_LONG, "", "(pt_fail(c, $w, \"read fault at the function's entry\"), 0)",
     .can_stop = true},
    {"__site_name", TYPE_STRING, "", .code = "pt_string_copy(c, $w, $o, pt_site_name(c->site))"},
    {"__procfs_value", TYPE_STRING, "", "pt_procfs_value(c, $w, $o)", .can_stop = true},
    {"__procfs_set", TYPE_VOID, "s", "pt_procfs_put(c, $w, $1, 0)", .can_stop = true},
    {"__procfs_append", TYPE_VOID, "s", "pt_procfs_put(c, $w, $1, 1)", .can_stop = true},

    /* What assignments to them are lowered to, and the library's functions for guru mode. */
    GURU("write", TYPE_LONG, "nnnn", "pt_write_bits(c, $w, pt_space_of($1), $1, $2, $3, $4)"),
    GURU("write_kernel", TYPE_LONG, "nnnn", "pt_write_bits(c, $w, PT_KERNEL_SPACE, $1, $2, $3, $4)"),
    GURU("write_user", TYPE_LONG, "nnnn", "pt_write_bits(c, $w, PT_USER_SPACE, $1, $2, $3, $4)"),
    GURU("write_kernel_string", TYPE_VOID, "nns", "pt_write_string(c, $w, PT_KERNEL_SPACE, $1, $2, $3)"),
    GURU("write_user_string", TYPE_VOID, "nns", "pt_write_string(c, $w, PT_USER_SPACE, $1, $2, $3)"),
    GURU("set_register", TYPE_LONG, "nn", "pt_set_register(c, $w, $1, $2)", .effects = EFFECT_REGISTERS),
    GURU("set_argument", TYPE_VOID, "nn", "pt_set_argument(c, $w, $1, $2)", .effects = EFFECT_REGISTERS),
    GURU("set_syscall_value", TYPE_LONG, "nn", "pt_set_syscall_value(c, $w, $1, $2)"),
    GURU("set_verdict", TYPE_LONG, "n", "pt_set_verdict(c, $w, $1)"),
    GURU("delay", TYPE_VOID, "nn", "pt_delay($1, $2)"),
    GURU("raise", TYPE_VOID, "n", "pt_raise(c, $w, $1)"),
    GURU("panic", TYPE_VOID, "s", "pt_panic($1)"),
    GURU("printk", TYPE_VOID, "ns", "pt_printk(c, $w, $1, $2)"),
    GURU("trace_line", TYPE_VOID, "s", "pt_trace_line($1)"),
    GURU("dump_stack", TYPE_VOID, "", "pt_dump_stack()"),
    {"__second", TYPE_LONG, "nn", .code = "$2"},

    {"__exit", TYPE_VOID, "", .code = "pt_exit(c)"},
    {"__error", TYPE_VOID, "s", "pt_fail(c, $w, $1)", .can_stop = true},
    {"__warn", TYPE_VOID, "s", .code = "pt_warn(c, $1)"},

    {"__execname", TYPE_STRING, "", .code = "pt_execname(c, $o)",
     .stand_in = "pt_string_copy(c, $w, $o, pt_stand_in.name)"},
    {"__pid", TYPE_LONG, "", .code = "pt_pid()", .stand_in = "pt_stand_in.pid"},
    {"__tid", TYPE_LONG, "", .code = "pt_tid()", .stand_in = "pt_stand_in.tid"},
    {"__ppid", TYPE_LONG, "", .code = "pt_ppid()", .stand_in = "pt_stand_in.ppid"},
    {"__uid", TYPE_LONG, "", .code = "pt_uid()", .stand_in = "pt_stand_in.uid"},
    {"__gid", TYPE_LONG, "", .code = "pt_gid()", .stand_in = "pt_stand_in.gid"},
    {"__euid", TYPE_LONG, "", .code = "pt_euid()", .stand_in = "pt_stand_in.euid"},
    {"__egid", TYPE_LONG, "", .code = "pt_egid()", .stand_in = "pt_stand_in.egid"},
    {"__cpu", TYPE_LONG, "", .code = "pt_cpu()"},
    {"__target", TYPE_LONG, "", .code = "pt_target()"},
    {"__in_target_set", TYPE_LONG, "n", "pt_in_target_set($1)", .effects = EFFECT_TARGET_SET},
    {"__selected", TYPE_LONG, "", .code = "pt_selected()"},
    {"__function", TYPE_STRING, "", "(c->site->function ?: PT_TEXT(\"\"))", .form = FORM_SYMBOL},
    {"__module", TYPE_STRING, "",
     .code = "pt_string_copy(c, $w, $o, c->site->module ?: c->site->function ? \"kernel\" : \"\")"},
    {"__family", TYPE_LONG, "", .code = "c->site->family"},
    {"__pp", TYPE_STRING, "", "pt_string_copy(c, $w, $o, c->step->pp)", .effects = EFFECT_POINT_NAMES},
    {"__pn", TYPE_STRING, "", "pt_string_copy(c, $w, $o, c->step->pn)", .effects = EFFECT_POINT_NAMES},

    {"__monotonic_ns", TYPE_LONG, "", .code = "pt_monotonic_ns()"},
    {"__realtime_ns", TYPE_LONG, "", .code = "pt_realtime_ns()"},
    {"__jiffies", TYPE_LONG, "", .code = "pt_jiffies()"},
    {"__hz", TYPE_LONG, "", .code = "pt_hz()"},
    {"__get_cycles", TYPE_LONG, "", .code = "pt_get_cycles()"},

    READS("kernel", "PT_KERNEL_SPACE"),
    READS("user", "PT_USER_SPACE"),

    {"__kernel_quoted", TYPE_STRING, "nnnn", "pt_quote_memory(c, $w, $o, PT_KERNEL_SPACE, $1, $2, $3, $4)",
     .can_stop = true},
    {"__user_quoted", TYPE_STRING, "nnnn", "pt_quote_memory(c, $w, $o, PT_USER_SPACE, $1, $2, $3, $4)",
     .can_stop = true},
    {"__escape", TYPE_STRING, "snn", .code = "pt_escape(c, $o, $1, $2, $3)"},
    {"__strpos", TYPE_LONG, "ss", .code = "pt_string_find($1, $2)"},
    {"__span", TYPE_LONG, "ssn", .code = "pt_string_span($1, $2, $3)"},
    {"__describe", TYPE_STRING, "snn", "pt_describe(c, $w, $o, $1, $2, $3)", .can_stop = true},
    {"__constant_value", TYPE_LONG, "ss", .code = "pt_constant_value($1, $2)"},
    {"__string_room", TYPE_LONG, "", .code = "c->string_size - 1"},

    {"__abort", TYPE_VOID, "", "pt_abort(c)", .can_stop = true},
    {"__system", TYPE_VOID, "s", .code = "pt_system(c, $1)"},
    {"__switch_file", TYPE_VOID, "", .code = "pt_switch_file(c)"},
    {"__node_of", TYPE_LONG, "n", "pt_node_of(c, $w, $1)", .can_stop = true},
    {"__random", TYPE_LONG, "", .code = "pt_random()"},
    {"__zone_seconds_west", TYPE_LONG, "", .code = "pt_zone_seconds_west()"},
    {"__zone_name", TYPE_STRING, "", .code = "pt_string_copy(c, $w, $o, pt_zone_name())"},
    {"__module_name", TYPE_STRING, "", .code = "pt_string_copy(c, $w, $o, pt_module_name())"},
    {"__runner_pid", TYPE_LONG, "", .code = "pt_runner_pid()"},
    {"__runner_uid", TYPE_LONG, "", .code = "pt_runner_uid()"},
    {"__page_size", TYPE_LONG, "", .code = "pt_page_size()"},
    {"__load_average", TYPE_LONG, "n", .code = "pt_load_average($1)"},
    {"__find_task", TYPE_LONG, "n", .code = "pt_find_task($1)"},
    {"__task_is_32_bit", TYPE_LONG, "", .code = "pt_task_is_32_bit()", .stand_in = "pt_stand_in.is_32_bit"},
    {"__user_address", TYPE_LONG, "", .code = "pt_user_address()",
     .stand_in = "pt_user_address_keep(pt_probe_address(c))"},
    {"__user_mode", TYPE_LONG, "", .code = "pt_in_user_mode(c)", .effects = EFFECT_REGISTERS},
    {"__is_return", TYPE_LONG, "", .code = "pt_is_at_return(c)"},

    {"__syscall_name", TYPE_STRING, "n", .code = "pt_syscall_name(c, $w, $o, $1)"},
    {"__syscall_number", TYPE_LONG, "s", .code = "pt_syscall_number($1)"},
    {"__syscall_draft", TYPE_STRING, "n", .code = "pt_syscall_draft(c, $w, $o, $1)"},
    {"__syscall_finish_draft", TYPE_STRING, "s", .code = "pt_syscall_finish_draft(c, $w, $o, $1)"},
    {"__syscall_kept_address", TYPE_LONG, "n", .code = "pt_syscall_kept_address(c, $1)"},
    {"__syscall_arguments", TYPE_STRING, "", .code = "pt_syscall_arguments_text(c, $w, $o)"},
    {"__syscall_result_format", TYPE_LONG, "", .code = "pt_syscall_result_format(c)"},

    {"__stack_size", TYPE_LONG, "", .code = "pt_stack_size()"},
    {"__stack_used", TYPE_LONG, "", "pt_stack_used(c, $w)", .can_stop = true, .effects = EFFECT_REGISTERS},
    {"__stack_take", TYPE_LONG, "", "pt_stack_take(c)",
     .effects = EFFECT_REGISTERS | EFFECT_SAMPLE_FIELDS * PT_SAMPLE_STACK},
    {"__stack_address", TYPE_LONG, "n", .code = "pt_stack_address(c, $1)"},
    {"__symbol", TYPE_STRING, "n", .code = "pt_symbol(c, $w, $o, $1)"},
    {"__kernel_source", TYPE_STRING, "n", "pt_kernel_source(c, $o, $1)",
     .effects = EFFECT_READS_KERNEL_LINES},

    {"__user_stack_take", TYPE_LONG, "", "pt_user_stack_take(c)",
     .effects = EFFECT_REGISTERS | EFFECT_READS_PROGRAMS | EFFECT_UNWINDS_PROGRAMS},
    {"__user_stack_take_from", TYPE_LONG, "nnn", "pt_user_stack_take_from(c, $1, $2, $3)",
     .effects = EFFECT_READS_PROGRAMS | EFFECT_UNWINDS_PROGRAMS},
    {"__user_stack_address", TYPE_LONG, "n", .code = "pt_user_stack_address(c, $1)"},
    {"__user_stack_is_cut", TYPE_LONG, "", .code = "pt_user_stack_is_cut(c)"},
    {"__user_name", TYPE_STRING, "nnn", "pt_user_name(c, $w, $o, $1, $2, $3)",
     .effects = EFFECT_READS_PROGRAMS},
    {"__user_source", TYPE_STRING, "nn", "pt_user_name(c, $w, $o, PT_NAME_SOURCE, $1, $2)",
     .effects = EFFECT_READS_PROGRAMS | EFFECT_READS_LINES},
    {"__task_is_of", TYPE_LONG, "nnn", "pt_task_is_of($1, $2, $3)", .effects = EFFECT_TARGET_SET},
    {"__task_begins", TYPE_LONG, "nnnn", "pt_task_begins(c, $1, $2, $3, $4)", .places = PLACE_HOOK,
     .effects = EFFECT_TARGET_SET | EFFECT_STANDS_IN},

    OF_SAMPLE("sample_ip", "", "pt_probe_address(c)", 0),
    OF_SAMPLE("sample_period", "", "pt_sample_period()", 0),
    OF_SAMPLE("sample_precise", "", "pt_sample_precise()", 0),
    SAMPLED_MEMORY("latency", PT_SAMPLE_LATENCY),
    SAMPLED_MEMORY("data_addr", PT_SAMPLE_ADDRESS),
    SAMPLED_MEMORY("data_source", PT_SAMPLE_SOURCE),
    OF_SAMPLE("branch_count", "", "pt_branch_count(c)", PT_SAMPLE_BRANCHES),
    OF_SAMPLE("branch_from", "n", "pt_branch(c, $w, $1, PT_BRANCH_FROM)", PT_SAMPLE_BRANCHES),
    OF_SAMPLE("branch_to", "n", "pt_branch(c, $w, $1, PT_BRANCH_TO)", PT_SAMPLE_BRANCHES),
    OF_SAMPLE("branch_cycles", "n", "pt_branch(c, $w, $1, PT_BRANCH_CYCLES)", PT_SAMPLE_BRANCHES),
    OF_SAMPLE("branch_mispredicted", "n", "pt_branch(c, $w, $1, PT_BRANCH_MISPREDICTED)", PT_SAMPLE_BRANCHES),

    /* For `pmtap sample`. A field's bit is a builtin, since the sampler has only the fields that are used. */
    {"__send_sample", TYPE_VOID, "n", "pt_send_sample(c, (pt_u32)$1)", true, .places = PLACE_SAMPLE,
     .effects = EFFECT_ANALYSIS_RECORDS},
    FIELD_BIT("stack", PT_SAMPLE_STACK),
    FIELD_BIT("data_addr", PT_SAMPLE_ADDRESS),
    FIELD_BIT("latency", PT_SAMPLE_LATENCY),
    FIELD_BIT("data_source", PT_SAMPLE_SOURCE),
    FIELD_BIT("branches", PT_SAMPLE_BRANCHES),

    /* For `pmtap stall`. */
    SENDS_AT_END("edge", "nnnnnnn", "$1, $2, $3, $4, $5, $6, $7"),
    SENDS_AT_END("edge_sum", "nnnnn", "$1, $2, $3, $4, $5"),
    SENDS_AT_END("call_times", "nnnn", "$1, $2, $3, $4"),
    SENDS_AT_END("probe_address", "n", "$1"),
    {"__open_calls", TYPE_LONG, "", "pt_open_calls(c)", .places = PLACE_INSIDE | PLACE_RETURN},
    {"__outermost_call", TYPE_LONG, "", "pt_outermost_call(c)", .places = PLACE_INSIDE | PLACE_RETURN},
    {"__task_count", TYPE_LONG, "s", "pt_task_count(c, $e)", true, FORM_EVENT, EVENT_PER_CALL,
     .places = PLACE_INSIDE | PLACE_RETURN},

    {"__strlen", TYPE_LONG, "s", .code = "pt_string_length($1)"},
    {"__substr", TYPE_STRING, "snn", .code = "pt_substr($o, $1, $2, $3)"},
    {"__isinstr", TYPE_LONG, "ss", .code = "pt_isinstr($1, $2)"},
    {"__stringat", TYPE_LONG, "sn", "pt_stringat(c, $w, $1, $2)", .can_stop = true},
    {"__strtol", TYPE_LONG, "sn", .code = "pt_strtol($1, $2)"},
    {"__ratio", TYPE_STRING, "nn", .code = "pt_ratio(c, $w, $o, $1, $2)"},
    {"__matched", TYPE_STRING, "n", "pt_matched(c, $w, $o, $1)", .can_stop = true,
     .effects = EFFECT_READS_MATCH},
    {"__ngroups", TYPE_LONG, "", "pt_ngroups(c, $w)", .can_stop = true, .effects = EFFECT_READS_MATCH},
};

const struct builtin *builtin_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (builtins[i].name[0] == name[0] && strcmp(builtins[i].name, name) == 0)
            return &builtins[i];
    return NULL;
}

void builtin_arity(const struct builtin *builtin, size_t *least, size_t *most)
{
    const char *parameters = builtin->parameters;
    *least = strcspn(parameters, "|*");
    *most = strchr(parameters, '*') ? SIZE_MAX : strlen(parameters) - (parameters[*least] == '|');
}

void builtins_offer(struct speller *speller)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (builtins[i].name[0] != '_')
            speller_consider(speller, builtins[i].name);
}
