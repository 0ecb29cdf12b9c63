// SPDX-License-Identifier: GPL-2.0-only
/* pmtap selftest: runs pmtap's own commands on functions of known length, and compares. */
#include "base/file.h"
#include "base/process.h"
#include "base/stop_signals.h"
#include "cli/commands.h"
#include "cli/selftest_module.h"
#include "events/events.h"
#include "results/saved/saved.h"
#include "selftest/judges.h"
#include "selftest/module/lengths.h"

#include <stdlib.h>
#include <string.h>

#define SAMPLE_RATE "--hz=3989"

struct selftest {
    struct options options; /* the user's, and in a guest the module */
    struct machine *machine;
    struct stop_signals signals;
    struct verdict verdict;
    const char *machine_text;
    bool has_failed;
};

static struct error *run_pmtap(struct selftest *test, const char *round, const char *const words[],
                               struct saved *result)
{
    struct arena *arena = &test->machine->arena;
    struct options options = test->options;
    AUTO_FREE char *program = realpath("/proc/self/exe", NULL);
    AUTO_STRBUF struct strbuf json = {0};
    string_vec argv = {0};
    options.format = "json";
    options.command = arena_printf(arena, "echo %s >/sys/module/" SELFTEST_MODULE "/parameters/run", round);
    VEC_PUSH_IN(arena, &argv, program ?: "pmtap");
    argv_add(arena, &argv, words);
    options_unparse(arena, &options, command_named(words[0])->scope, &argv);
    TRY(process_read(&(struct process_spec){.argv = argv_finish(arena, &argv), .death_signal = SIGTERM},
                     &json));
    return saved_parse("the result", strbuf_text(&json), json.length, result);
}

/* A command that fails is part of the report, and the others still run. */
static bool try_round(struct selftest *test, const char *round, const char *const words[],
                      struct saved *result)
{
    struct arena *arena = &test->machine->arena;
    if (stop_signals_take(&test->signals) || stop_signals_came())
        return false;
    struct error *error = run_pmtap(test, round, words, result);
    if (error) {
        verdict_remark(&test->verdict, arena_printf(arena, "FAILED: %s: %s", words[0], error->message));
        error_free(error);
        test->has_failed = true;
        return false;
    }
    const struct run_facts facts =
        result->kind == RESULT_PROFILE ? FACTS_OF(&result->profile) : FACTS_OF(&result->samples);
    test->machine_text = machine_text(arena, facts.machine);
    VEC_EACH(note, facts.notes)
        verdict_remark(&test->verdict, arena_printf(arena, "Notice: %s.", *note));
    return true;
}

static void try_stat(struct selftest *test, const char *round, const char *option,
                     void (*judge)(struct verdict *verdict, const struct profile *profile))
{
    AUTO_SAVED struct saved result = {0};
    if (try_round(test, round,
                  ARGV("stat", option, "selftest_short", "selftest_parent*", "selftest_child",
                       "selftest_interrupted*", "selftest_sleeper"),
                  &result))
        judge(&test->verdict, &result.profile);
}

static void try_sample(struct selftest *test, const char *round, const char *option,
                       void (*judge)(struct verdict *verdict, const struct samples *samples))
{
    AUTO_SAVED struct saved result = {0};
    if (try_round(test, round, ARGV("sample", option, SAMPLE_RATE, "--no-dwarf"), &result))
        judge(&test->verdict, &result.samples);
}

static bool has_event(struct machine *machine, const char *name)
{
    struct error *error = events_resolve(&machine->arena, machine->target, name, &(struct event_spec){0});
    error_free(error);
    return !error;
}

static bool records_branches(struct machine *machine)
{
    struct arena *arena = &machine->arena;
    const char *folder = arena_printf(arena, "%s/sys/bus/event_source/devices", machine->target->root);
    string_vec pmus = {0};
    error_free(folder_list(arena, folder, &pmus));
    VEC_EACH(pmu, &pmus)
        if (strtol(file_read_value(arena, arena_printf(arena, "%s/%s/caps/branches", folder, *pmu)) ?: "",
                   NULL, 10))
            return true;
    return false;
}

static void try_all(struct selftest *test)
{
    struct machine *machine = test->machine;
    try_stat(test, "calls", "--attach=auto", judge_calls);
    try_stat(test, "calls", "--attach=kprobe", judge_calls);
    try_stat(test, "sleeps", "--events=offcpu-ns", judge_sleeps);
    try_sample(test, "samples", "--stacks", judge_samples);
    if (records_branches(machine))
        try_sample(test, "samples", "--branches", judge_branches);
    else
        verdict_remark(&test->verdict, "Not tried: branch records, since the PMU keeps none.");
    if (has_event(machine, "mem-loads-aux"))
        verdict_remark(&test->verdict, "Not tried: samples of loads, since they need a second event here.");
    else if (has_event(machine, "mem-loads") || has_event(machine, "ibs_op//"))
        try_sample(test, "loads", "--memory", judge_loads);
    else
        verdict_remark(&test->verdict, "Not tried: samples of loads, since the PMU times none.");
}

static void print_mitigations(struct machine *machine, struct strbuf *out)
{
    struct arena *arena = &machine->arena;
    const char *folder =
        arena_printf(arena, "%s/sys/devices/system/cpu/vulnerabilities", machine->target->root);
    string_vec names = {0};
    error_free(folder_list(arena, folder, &names));
    VEC_EACH(name, &names) {
        const char *state = file_read_value(arena, arena_printf(arena, "%s/%s", folder, *name));
        if (state && strcmp(state, "Not affected") != 0)
            strbuf_printf(out, "%s: %s\n", *name, state);
    }
}

/* Returns the exit status. */
static int print_report(struct selftest *test)
{
    AUTO_STRBUF struct strbuf out = {0};
    const size_t off = verdict_count_off(&test->verdict), count = test->verdict.comparisons.count;
    strbuf_printf(&out, PACKAGE_STRING "\n%s\n", test->machine_text ?: test->machine->target->release);
    print_mitigations(test->machine, &out);
    strbuf_putc(&out, '\n');
    verdict_print(&test->verdict, &out);
    strbuf_printf(&out, "\n%zu of %zu figures are off%s.\n", off, count,
                  test->has_failed ? ", and a command failed" : "");
    fputs(out.data, stdout);
    return off || test->has_failed;
}

static int run_selftest(struct selftest *test, const char *folder)
{
    struct selftest_module module = {.lock = -1};
    int status = test->machine->vm ? 0 : error_report(selftest_module_load(&module, test->machine, folder));
    if (!status) {
        notice("measuring; the first time, that includes building the runtime");
        try_all(test);
        status = stop_signals_take(&test->signals) || stop_signals_came()
                     ? error_report(error_new("selftest was stopped"))
                     : print_report(test);
    }
    return error_report(selftest_module_unload(&module)) | status;
}

int cmd_selftest(const struct options *options)
{
    if (options->operands.count || options->trailing.count)
        return usage_report(error_new("selftest takes no arguments"));
    AUTO_ARENA struct arena arena = {0};
    struct selftest test = {.options = *options, .verdict = {.arena = &arena}};
    const char *folder = arena_printf(&arena, "%s/selftest/module", layout_find(&arena).data);
    if (options->vm.guest) {
        test.options.vm.modules = (string_vec){0};
        VEC_EACH(module, &options->vm.modules)
            VEC_PUSH_IN(&arena, &test.options.vm.modules, *module);
        VEC_PUSH_IN(&arena, &test.options.vm.modules, folder);
    }
    AUTO_MACHINE struct machine *machine = NULL;
    struct error *error = machine_open(&test.options, &machine);
    if (error_report(error ?: machine_check(machine) ?: stop_signals_open(&test.signals)))
        return 1;
    test.machine = machine;
    const int status = run_selftest(&test, folder);
    stop_signals_close(&test.signals);
    return status;
}
