// SPDX-License-Identifier: GPL-2.0-only
/* pmtap-run: loads a module that pmtap built, runs it, and always unloads it. */
#include "base/file.h"
#include "loader/cgroup.h"
#include "loader/cpu_traits.h"
#include "loader/encodings.h"
#include "loader/handed_sites.h"
#include "loader/main_loop.h"
#include "loader/module_file.h"
#include "loader/notes.h"
#include "loader/presets.h"
#include "loader/queries.h"
#include "loader/user_specimens.h"
#include "options/values.h"
#include "portable/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    DEFAULT_BUFFER_MB = 1,
    LOGGING_BUFFER_MB = 8,
};

struct run {
    struct arena arena;
    struct run_settings settings;
    struct module_file module;
    struct output output;
    struct command command;
    struct rings rings;
    struct record_reader reader;
    struct counter_plan plan;
    struct loop_inputs inputs;
};

/* From here on a signal only asks for the run to end, so the module is always unloaded. */
static struct error *catch_signals(int *fd, sigset_t *old_mask)
{
    static const int caught[] = {SIGINT,  SIGTERM,   SIGHUP,  SIGQUIT, SIGCHLD, SIGUSR1, SIGUSR2,
                                 SIGALRM, SIGVTALRM, SIGPROF, SIGXCPU, SIGXFSZ, SIGIO,   SIGPWR};
    sigset_t mask;
    sigemptyset(&mask);
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaddset(&mask, caught[i]);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &mask, old_mask);
    *fd = signalfd(-1, &mask, SFD_CLOEXEC | SFD_NONBLOCK);
    return *fd < 0 ? error_errno(errno, "cannot catch signals") : NULL;
}

#define HOOKED_FUNCTIONS "/sys/kernel/tracing/enabled_functions"

/* It saves the module a change of the kernel's code, to look for other tracers. */
static bool ftrace_is_unused(void)
{
    AUTO_CLOSE int hooked = open(HOOKED_FUNCTIONS, O_RDONLY | O_CLOEXEC);
    char first;
    return hooked >= 0 && read(hooked, &first, 1) == 0;
}

static pt_u32 count_direct_calls(void)
{
    AUTO_ARENA struct arena arena = {0};
    const char *text = file_read_value(&arena, HOOKED_FUNCTIONS);
    pt_u32 count = 0;
    for (; text && (text = strstr(text, "direct-->")); text++)
        count++;
    return count;
}

static pt_u32 config_flags(const struct run *run)
{
    const struct options *options = &run->settings.options;
    return (options->raw ? PT_RAW : 0) | (options->with_interrupts ? PT_WITH_INTERRUPTS : 0) |
           (options->with_tracers ? PT_WITH_TRACERS : 0) | (run->command.pid ? PT_TARGET_IS_COMMAND : 0) |
           (options->attach && strcmp(options->attach, "kprobe") == 0 ? PT_ONLY_KPROBES : 0) |
           (run->module.has_own_name ? PT_MAY_STAY_LOADED : 0) |
           (ftrace_is_unused() ? PT_FTRACE_IS_UNUSED : 0) | (run->settings.in_guest ? PT_ON_EMULATOR : 0);
}

static struct pt_config initial_config(const struct run *run)
{
    const struct run_settings *settings = &run->settings;
    unsigned megabytes = settings->options.buffer_mb
                             ?: settings->calls_to_keep > 10000 || settings->options.slowest
                                ? LOGGING_BUFFER_MB
                                : DEFAULT_BUFFER_MB;
    struct pt_config config = {
        .flags = config_flags(run),
        .direct_calls = count_direct_calls(),
        .ring_size = pt_power_of_two(megabytes) << 20,
        .target_pid = run->command.pid ? (pt_u32)run->command.pid : settings->options.pid,
        .calls_to_log = settings->calls_to_keep,
        .split = parse_split(settings->options.split),
        .slowest = settings->options.slowest,
        .interval_ns =
            settings->options.interval ? (pt_u64)llround(strtod(settings->options.interval, NULL) * 1e9) : 0,
        .runner_uid = getuid(),
    };
    const char *failing_step = getenv("PMTAP_FAILING_STEP");
    config.failing_step = failing_step ? (pt_u32)strtoul(failing_step, NULL, 10) : 0;
    struct tm now;
    if (localtime_r(&(time_t){time(NULL)}, &now)) {
        config.zone_seconds_west = (pt_s32)-now.tm_gmtoff;
        snprintf(config.zone_name, sizeof(config.zone_name), "%s", now.tm_zone);
    }
    /* The module takes an entry of 0, of which there is always one, for its caller. */
    config.own_pids[0] = settings->options.ignored_pid;
    return config;
}

/* Only `pmtap sample` has samplers and asks for records. */
static void follow_mappings(struct run *run)
{
    const struct manifest *manifest = &run->module.manifest;
    if (!manifest->samplers.count || !run->settings.options.queries_fd)
        return;
    struct error *error =
        mapping_watch_start(&run->inputs.mappings, &run->output, !manifest->only_target || !run->command.pid);
    if (error)
        records_note(&run->reader, "%s, so their functions have no names", error->message);
    if (error)
        mapping_watch_stop(&run->inputs.mappings);
    error_free(error);
}

static struct error *prepare(struct run *run)
{
    const struct run_settings *settings = &run->settings;
    sigset_t command_mask;
    TRY(module_file_read(&run->arena, settings->module, &run->module));
    if (run->module.manifest.needs_pmtap && run->output.frames_fd < 0)
        return error_hint(error_new("%s is a module of sample or stall, whose results only pmtap can read",
                                    settings->module),
                          "run that command itself, without -p4");
    const void *sites = NULL;
    TRY(handed_sites_read(&run->arena, settings->options.sites, &run->module, &sites));
    struct pt_presets presets = {0};
    TRY(presets_apply(&settings->assignments, &run->module.manifest, &presets));
    if (settings->options.pid &&
        (run->inputs.target = (int)syscall(SYS_pidfd_open, settings->options.pid, 0)) < 0)
        return error_errno(errno == EINVAL ? ESRCH : errno, "cannot trace process %u", settings->options.pid);
    TRY(catch_signals(&run->inputs.signals, &command_mask));
    /* Before the device is open, so that the command never holds it. */
    TRY(command_fork(&run->command, &run->output, &command_mask));
    TRY(system_commands_start(&run->reader.commands, &run->output, &command_mask));
    TRY(module_file_load(&run->arena, &run->module, &run->inputs.device));
    run->inputs.manifest = &run->module.manifest;
    run->inputs.module = run->module.loaded_as;
    TRY(handed_sites_send(run->inputs.device, sites));

    struct pt_config config = initial_config(run);
    config.presets = presets;
    const struct core_kinds kinds = core_kinds_read(&run->arena, PMU_FOLDER);
    cgroup_configure(&run->reader, settings, &config);
    cpu_traits_configure(&kinds, cgroup_folder(&run->arena, &config), &config);
    TRY(counters_configure(&run->arena, run->inputs.device, &run->module.manifest, &config, &run->plan));
    records_start(&run->reader, &run->module.manifest, run->plan.columns, run->plan.column_events, kinds);
    notes_at_start(&run->reader, settings, &run->plan);
    TRY(user_specimens_run(run->inputs.device));
    follow_mappings(run);
    return rings_map(&run->rings, run->inputs.device, &config);
}

/* Returns the exit status. */
static int tell(struct run *run, struct error *error)
{
    if (!error)
        return 0;
    output_message(&run->output, "pmtap: error: %s", error->message);
    if (error->hint)
        output_message(&run->output, "pmtap: hint: %s", error->hint);
    error_free(error);
    return 1;
}

static int trace(struct run *run)
{
    run->reader =
        (struct record_reader){.output = &run->output, .verbose = run->settings.options.verbosity > 0};
    run->command.relay = run->reader.commands.relay = RELAY_UNOPENED;
    run->inputs = (struct loop_inputs){.device = -1,
                                       .signals = -1,
                                       .target = -1,
                                       .seconds = run->settings.seconds,
                                       .rings = &run->rings,
                                       .reader = &run->reader,
                                       .command = &run->command,
                                       .mappings.ready = -1};
    int status = tell(run, prepare(run) ?: main_loop_run(&run->inputs));

    if (run->inputs.mappings.lost)
        records_note(&run->reader,
                     "%llu changes of what programs had mapped were lost, so their functions may be misnamed",
                     (unsigned long long)run->inputs.mappings.lost);
    mapping_watch_stop(&run->inputs.mappings);
    command_end(&run->command);
    relay_pass_on(&run->command.relay, &run->output);
    const int queries_fd = (int)run->settings.options.queries_fd;
    if (queries_fd && run->reader.has_results)
        status |= tell(run, queries_serve(queries_fd, run->inputs.device, &run->rings, &run->reader));
    rings_unmap(&run->rings);
    cleanup_close(&run->inputs.device);
    status |= tell(run, module_file_unload(&run->module));
    if (run->module.sleepers)
        output_message(
            &run->output,
            "pmtap: notice: probed calls have not returned in %u %s, so the module %s stays loaded, with no "
            "probes, and goes when they have returned",
            run->module.sleepers, run->module.sleepers == 1 ? "task" : "tasks", run->module.loaded_as);
    system_commands_finish(&run->reader.commands, &run->output);
    if (run->reader.has_results) {
        notes_at_end(&run->reader, &run->settings, &run->plan);
        records_send_profile(&run->reader, true);
    }
    /* Ctrl-C reaches the command too, and that is no failure. */
    if (!run->inputs.interrupted)
        status |= tell(run, command_failure(&run->command));
    records_free(&run->reader);
    return status | run->reader.script_failed;
}

int main(int argc, char **argv)
{
    struct run run = {0};
    struct error *error = run_settings_parse(argv + (argc > 0), &run.settings);
    if (error) {
        error_report(error->hint ? error : error_hint(error, "see pmtap-run --help"));
        return EXIT_USAGE;
    }
    if (run.settings.options.help) {
        run_settings_print_help();
        return 0;
    }
    if (run.settings.options.version)
        return puts("pmtap-run " PACKAGE_VERSION) < 0;
    error = output_open(&run.output, &run.settings);
    if (error)
        return error_report(error);
    int status = trace(&run);
    status |= error_report(output_close(&run.output));
    options_free(&run.settings.options);
    arena_free(&run.arena);
    return status;
}
