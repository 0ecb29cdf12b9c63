// SPDX-License-Identifier: GPL-2.0-only
#include "cli/passes.h"

#include "analysis/arguments.h"
#include "analysis/programs/choices.h"
#include "analysis/programs/exits.h"
#include "analysis/programs/loops.h"
#include "analysis/programs/misread.h"
#include "base/file.h"
#include "build/header_types.h"
#include "cli/launch.h"
#include "cli/library_files.h"
#include "codegen/codegen.h"
#include "debuginfo/debuginfo.h"
#include "options/values.h"
#include "sema/sema.h"
#include "syntax/limits.h"
#include "syntax/printer.h"
#include "syntax/syntax.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

struct translation {
    struct arena arena;
    const struct options *options;
    const struct script_text *text;
    struct diagnostics diags;
    struct machine *machine, *own_machine;
    struct error *machine_failure; /* met inside a conditional */

    struct syntax_context syntax;
    struct script *script;
    struct debuginfo *debuginfo;
    struct program *program;
    struct strbuf c_text, embedded_c;
    struct strbuf sites; /* see hands_sites */
    const char *module;
    int status;
};

static struct error *need_machine(struct translation *t)
{
    if (t->machine)
        return NULL;
    TRY(machine_open(t->options, &t->own_machine));
    t->machine = t->own_machine;
    return NULL;
}

static const char *kernel_fact(void *data, const char *name)
{
    struct translation *t = data;
    if (t->machine_failure || (t->machine_failure = need_machine(t)))
        return NULL;
    struct target *target = t->machine->target;
    if (strcmp(name, "kernel_vr") == 0)
        return target->release;
    if (strcmp(name, "arch") == 0)
        return target->arch;
    const char *value = target_config(target, name);
    return value ? value : "";
}

static struct error *read_library(struct translation *t, const char *ending, source_vec *sources)
{
    const struct target *target = t->machine ? t->machine->target : NULL;
    const struct library_search search = {t->options->include_dirs, target ? target->arch : NULL,
                                          target ? target->release : NULL, t->text->name};
    return library_files_read(&t->arena, &search, ending, sources);
}

static struct error *parse(struct translation *t)
{
    const struct script_text *text = t->text;
    if (t->options->last_pass > 1)
        TRY(need_machine(t));
    if (t->options->last_pass > 3 && !text->is_point_list && !text->hands_sites)
        machine_expect_module(t->machine);
    source_vec macros = {0};
    TRY(read_library(t, ".stpm", &macros));
    VEC_EACH(source, &macros)
        if (!parse_macro_library(&t->syntax, *source))
            return TAKE(t->machine_failure);

    struct source *source = source_new(&t->arena, text->name, text->text, text->length);
    source->is_generated = text->is_generated;
    t->script = (text->is_point_list ? parse_points : parse_script)(&t->syntax, source);
    return TAKE(t->machine_failure);
}

static enum sema_goal goal_of(const struct translation *t)
{
    return !t->text->is_point_list ? GOAL_PROGRAM : t->options->list_vars ? GOAL_VARIABLES : GOAL_POINTS;
}

static struct error *compile_headers(void *context, bool of_kernel, const char *includes, const char **path)
{
    struct translation *t = context;
    return header_types_build(&t->arena, t->machine->target, of_kernel, includes, path);
}

static const char *program_of_workload(struct translation *t)
{
    const struct options *options = t->options;
    const char *line = options->command ? options->command + strspn(options->command, " \t") : NULL;
    if (t->text->command && t->text->command->count)
        return t->text->command->items[0];
    return line           ? arena_strndup(&t->arena, line, strcspn(line, " \t\n;&|<>"))
           : options->pid ? arena_printf(&t->arena, "/proc/%u/exe", options->pid)
                          : NULL;
}

static struct error *check(struct translation *t)
{
    TRY(need_machine(t));
    const struct options *options = t->options;
    t->debuginfo = debuginfo_create(&t->arena, t->machine->target, !options->no_dwarf);
    struct argument_finder *finder = ARENA_NEW(&t->arena, struct argument_finder);
    *finder = (struct argument_finder){&t->arena, t->machine->target, .debuginfo = t->debuginfo};
    struct sema_input input = {
        .goal = goal_of(t),
        .script = t->script,
        .syntax = &t->syntax,
        .target = t->machine->target,
        .defines = options->defines,
        .globals = options->globals,
        .events = options->events,
        .max_probes = options->max_probes,
        .excluded = options->excluded,
        .described = options->described,
        .graph_depth = options->depth,
        .unoptimized = options->unoptimized,
        .times_handlers = options->times_handlers,
        .skip_bad_variables = options->skip_bad_variables,
        .suppress_errors = options->suppress_errors,
        .is_guru = options->guru,
        .lifts_time_limits = options->no_time_limits,
        .header_compiler = {compile_headers, t},
        .only_target = t->text->only_target,
        .all_tasks = options->all_tasks,
        .command = program_of_workload(t),
        .names_callers = options->split && strcmp(options->split, "caller") == 0,
        .describes_calls = options->slowest > 0,
        .verbose = options->verbosity > 0,
        .debuginfo = t->debuginfo,
        .code_reader = {arguments_find_read, finder, choices_find, loops_to_entry, misread_start_size,
                        exits_find},
    };
    AUTO_STRBUF struct strbuf lacks = {0};
    TRY(file_read(arena_printf(&t->arena, "%s/lacks.txt", layout_find(&t->arena).tapsets), MAX_SCRIPT_BYTES,
                  &lacks));
    input.lacks = strbuf_text(&lacks);
    source_vec sources = {0};
    TRY(read_library(t, ".stp", &sources));
    VEC_EACH(source, &sources) {
        if ((*source)->is_shipped)
            VEC_PUSH_IN(&t->arena, &input.shipped, *source);
        else
            VEC_PUSH_IN(&t->arena, &input.library, parse_script(&t->syntax, *source));
    }
    return t->diags.error_count ? NULL : sema_check(&t->arena, &t->diags, &input, &t->program);
}

static struct error *generate(struct translation *t)
{
    const struct target *target = t->machine->target;
    if (t->text->hands_sites) {
        codegen_stat_module(target, &t->c_text);
        codegen_handed_sites(t->program, target, &t->sites);
    } else {
        codegen_program(t->program, target, t->options->module_name != NULL, &t->c_text, &t->embedded_c);
    }
    return NULL;
}

static struct error *build(struct translation *t)
{
    TRY(machine_check(t->machine));
    t->module = t->options->stat_module;
    return t->module ? NULL
                     : machine_build_module(t->machine, t->c_text.data, t->embedded_c.data, &t->module);
}

/* In memory, so that it needs no folder and nothing outlives a kill. Other processes can open the path. */
static struct error *publish_sites(struct translation *t, int *fd, const char **path)
{
    AUTO_FREE char *self = realpath("/proc/self", NULL);
    if (!self || (*fd = memfd_create("pmtap-sites", MFD_CLOEXEC)) < 0)
        return error_errno(errno, "cannot create a file in memory");
    *path = arena_printf(&t->arena, "%s/fd/%d", self, *fd);
    return file_write_fd(*fd, "the table of sites", t->sites.data, t->sites.length);
}

static struct error *run(struct translation *t)
{
    struct launch_request request = {t->module, .command = t->text->command, .capture = t->text->capture};
    AUTO_CLOSE int sites = -1;
    if (t->text->hands_sites)
        TRY(publish_sites(t, &sites, &request.sites));
    t->status = launch(t->machine, &request);
    return NULL;
}

static void show_tree(const struct translation *t, struct strbuf *out)
{
    print_script(out, t->script);
}

static void show_program(const struct translation *t, struct strbuf *out)
{
    if (goal_of(t) == GOAL_PROGRAM)
        program_print(t->program, out);
    else
        program_list_points(t->program, goal_of(t) == GOAL_VARIABLES, out);
}

static void show_c(const struct translation *t, struct strbuf *out)
{
    strbuf_append(out, t->c_text.data, t->c_text.length);
    if (t->embedded_c.length)
        strbuf_printf(out, "\n/* The embedded C, which is compiled apart. */\n%s", t->embedded_c.data);
}

static void show_module(const struct translation *t, struct strbuf *out)
{
    strbuf_printf(out, "%s\n", t->module);
}

/* -p N stops after row N, and shows what it made. */
static const struct pass {
    const char *name;
    struct error *(*run)(struct translation *t);
    void (*show)(const struct translation *t, struct strbuf *out);
} passes[] = {
    {"parse", parse, show_tree},
    {"check", check, show_program},
    {"generate C", generate, show_c},
    {"build the module", build, show_module},
    {"run", run, NULL},
};

enum {
    LISTING_PASS = 2
};

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static struct error *run_pass(struct translation *t, const struct pass *pass)
{
    double start = now_ms();
    struct error *error = pass->run(t);
    if (!error && t->options->strict && t->diags.pending.count && !t->diags.error_count)
        error = error_new("the script has a warning, which -W makes an error");
    AUTO_STRBUF struct strbuf messages = {0};
    diag_flush(&t->diags, &messages);
    fputs(strbuf_text(&messages), stderr);
    if (t->options->verbosity)
        notice("pass %td, %s: %.1f ms", pass - passes + 1, pass->name, now_ms() - start);
    return error;
}

static struct error *write_output(const char *path, const struct strbuf *out)
{
    if (!path)
        return file_write_fd(STDOUT_FILENO, "the output", out->data, out->length);
    AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return fd < 0 ? error_errno(errno, "cannot write %s", path)
                  : file_write_fd(fd, path, out->data, out->length);
}

static struct error *run_all(struct translation *t)
{
    const struct pass *last = &passes[(t->text->is_point_list ? LISTING_PASS : t->options->last_pass) - 1];
    for (const struct pass *pass = passes; pass <= last; pass++) {
        TRY(run_pass(t, pass));
        if (t->diags.error_count) {
            t->status = 1;
            return NULL;
        }
    }
    if (!last->show)
        return NULL;
    AUTO_STRBUF struct strbuf out = {0};
    last->show(t, &out);
    return write_output(t->options->output, &out);
}

int passes_run(const struct options *options, const struct script_text *script, struct machine *machine)
{
    struct translation t = {.options = options, .text = script, .machine = machine};
    t.diags = (struct diagnostics){.arena = &t.arena, .hide_warnings = options->no_warnings};
    t.syntax =
        (struct syntax_context){&t.arena, &t.diags, script->arguments, kernel_fact, .kernel_fact_data = &t};
    t.syntax.is_guru = options->guru;
    t.syntax.systemtap_version = options->compatible ?: SYSTEMTAP_VERSION;
    struct error *error = run_all(&t);
    debuginfo_destroy(t.debuginfo);
    machine_close(t.own_machine);
    strbuf_free(&t.c_text);
    strbuf_free(&t.embedded_c);
    strbuf_free(&t.sites);
    arena_free(&t.arena);
    return error ? error_report(error) : t.status;
}
