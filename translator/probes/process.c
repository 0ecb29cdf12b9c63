// SPDX-License-Identifier: GPL-2.0-only
/* process(...).function, .statement and .mark, in a program or in its libraries. */
#include "probes/process_search.h"

#include <assert.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>

static bool has_line(const struct code_pattern *pattern, const struct instance *instance, unsigned line)
{
    for (size_t i = 0; i < pattern->lines.count; i++) {
        const struct line_range range = code_pattern_range(pattern, i, instance->line);
        if (range.first <= line && line <= range.last)
            return true;
    }
    return false;
}

static void add_statements(struct process_search *search, const struct instance *instance)
{
    struct arena *arena = search->resolver->arena;
    AUTO_VEC code_mark_vec lines = {0};
    code_find_lines(process_search_dwarf(search), instance, &lines);
    VEC_EACH(line, &lines) {
        struct site *site = has_line(&search->pattern, instance, line->line)
                                ? process_search_inside(search, instance, line->address, false)
                                : NULL;
        if (!site)
            continue;
        site->identity = arena_printf(arena, "%s at %u", site->identity, line->line);
        process_search_add(search, site, "statement",
                           arena_printf(arena, "%s@%s:%u", instance->name, instance->file, line->line));
    }
}

static void add_labels(struct process_search *search, const struct instance *instance)
{
    struct arena *arena = search->resolver->arena;
    const char *pattern = request_component(search->request, "label")->argument->text;
    AUTO_VEC code_mark_vec labels = {0};
    code_find_labels(process_search_dwarf(search), instance, &labels);
    VEC_EACH(label, &labels) {
        struct site *site = fnmatch(pattern, label->name, 0) == 0
                                ? process_search_inside(search, instance, label->address, false)
                                : NULL;
        if (!site)
            continue;
        site->identity = arena_printf(arena, "%s at %s", site->identity, label->name);
        process_search_add(search, site, "function", instance->name);
        site->point = arena_printf(arena, "%s.label(\"%s\")", site->point, label->name);
    }
}

static void scan_inside(struct process_search *search,
                        void (*add)(struct process_search *search, const struct instance *instance))
{
    AUTO_VEC instance_vec instances = {0};
    if (process_search_dwarf(search))
        code_find_instances(process_search_dwarf(search), search->pattern.function, &instances);
    VEC_EACH(instance, &instances)
        if (!search->pattern.file || code_file_matches(search->pattern.file, instance->file))
            add(search, instance);
}

/* A mark that its source calls a__b is a-b to DTrace's users. */
static bool has_mark_name(struct arena *arena, const char *pattern, const char *name)
{
    char *dashed = arena_strdup(arena, name);
    for (char *at = dashed; (at = strstr(at, "__"));) {
        *at = '-';
        memmove(at + 1, at + 2, strlen(at + 1));
    }
    return fnmatch(pattern, name, 0) == 0 || fnmatch(pattern, dashed, 0) == 0;
}

static void scan_marks(struct process_search *search)
{
    const struct point_component *provider = request_component(search->request, "provider");
    VEC_EACH(mark, &search->file->image.marks) {
        struct site *site = process_search_new_site(search, PLACE_INSIDE);
        if (!has_mark_name(search->resolver->arena, search->argument->text, mark->name) ||
            (provider && fnmatch(provider->argument->text, mark->provider, 0) != 0) ||
            !process_site_place(search->resolver, site, search->file, search->scope, mark->address))
            continue;
        uint64_t semaphore = 0;
        if (mark->semaphore)
            program_image_offset(&search->file->image, mark->semaphore, &semaphore);
        site->process.place.semaphore_offset = semaphore;
        site->process.arguments = mark->arguments;
        site->process.provider = mark->provider;
        site->function = mark->name;
        site->identity = arena_printf(search->resolver->arena, "%s mark", site->identity);
        process_search_add(search, site, "mark", mark->name);
    }
}

static void scan(struct process_search *search)
{
    if (search->request->detail == AT_MARK) {
        scan_marks(search);
    } else if (search->request->detail == AT_STATEMENT) {
        scan_inside(search, add_statements);
    } else if (search->request->detail == AT_LABEL) {
        scan_inside(search, add_labels);
    } else if (search->is_of_stubs) {
        process_search_stubs(search);
    } else {
        process_file_add_symbols(search->resolver, search->file, DWARF_IF_INSTALLED);
        process_search_functions(search);
        if (search->found || search->first_refused || search->file->image.has_symbol_table)
            return;
        process_file_add_symbols(search->resolver, search->file, DWARF_NEEDED);
        process_search_functions(search);
    }
}

static void explain(struct process_search *search)
{
    struct probe_resolver *resolver = search->resolver;
    const struct span span = search->argument->span;
    const struct program_image *image = &search->file->image;
    const char *path = search->file->file.path, *text = search->argument->text;
    struct speller speller = speller_start(text);
    if (search->first_refused) {
        resolver_miss(resolver, span, D_UNSAFE_FUNCTION, "%s %s", search->first_refused, search->refusal);
    } else if (search->lacks_dwarf) {
        resolver_miss(resolver, span, D_NEEDS_DWARF, "%s needs the DWARF of %s",
                      search->request->detail == AT_INLINED ? ".inline"
                      : search->request->detail == AT_LABEL ? ".label"
                                                            : "naming a source file",
                      path);
        resolver->miss.fix = debuginfo_dwarf_advice(resolver->debuginfo, path);
    } else if (search->request->detail == AT_STATEMENT) {
        resolver_miss(resolver, span, D_NO_STATEMENT, "%s has no statement at '%s'", path, text);
    } else if (search->request->detail == AT_LABEL) {
        resolver_miss(resolver, span, D_NO_STATEMENT, "'%s' has no label '%s' in its code", text,
                      request_component(search->request, "label")->argument->text);
    } else if (search->is_of_stubs) {
        resolver_miss(resolver, span, D_NO_FUNCTION, "%s calls no '%s' through a linkage table", path, text);
    } else if (search->request->detail == AT_MARK) {
        resolver_miss(resolver, span, D_NO_FUNCTION, "%s has no mark '%s'", path, text);
        VEC_EACH(mark, &image->marks)
            speller_consider(&speller, mark->name);
    } else {
        resolver_miss(resolver, span, D_NO_FUNCTION, "%s has no %s '%s'", path,
                      search->request->detail == AT_INLINED ? "inlined copy of" : "function", text);
        resolver->miss.fix =
            image->has_symbol_table
                ? "a function that is always inlined has no symbol, and one of a library is in that library"
                : "it is stripped: install its debug package, or set DEBUGINFOD_URLS";
        VEC_EACH(function, &image->functions)
            speller_consider(&speller, function->name);
    }
    if (speller.best)
        resolver_suggest(resolver, speller.best);
}

void process_miss_file(struct probe_resolver *resolver, struct span span, const char *written)
{
    resolver_miss(resolver, span, D_NO_MODULE, "there is no program or library '%s'%s", written,
                  resolver->target->emulated ? " among the guest's files" : "");
    resolver->miss.fix = resolver->target->emulated ? "bring it with --vm-file" : NULL;
}

/* False, after a miss or an error, if the point names no program. */
static bool find_programs(struct process_search *search, program_file_vec *programs)
{
    struct probe_resolver *resolver = search->resolver;
    const struct point_component *process = request_component(search->request, "process");
    const struct node *named = process->argument;
    const struct span span = named ? named->span : search->request->point->span;
    int64_t pid = 0;
    if (named && named->kind == NODE_NUMBER && !request_number(search->request, process, 1, INT_MAX, &pid))
        return false;
    const char *written = pid     ? arena_printf(resolver->arena, "/proc/%d/exe", (int)pid)
                          : named ? named->text
                                  : resolver->command;
    struct program_file program;
    search->scope.pid = (uint32_t)pid;
    if (!written) {
        resolver_miss(resolver, span, D_POINT_ARGUMENT,
                      "process without a path needs a command (-c) or a process (-x)");
        return false;
    }
    if (target_find_program(resolver->target, written, &program))
        VEC_PUSH_IN(resolver->arena, programs, program);
    else if (named && is_glob(written))
        target_match_programs(resolver->target, resolver->arena, written, programs);
    if (!programs->count)
        process_miss_file(resolver, span, written);
    return programs->count;
}

static void find_files(struct process_search *search, struct program_file program, program_file_vec *files)
{
    struct probe_resolver *resolver = search->resolver;
    const struct point_component *library = request_component(search->request, "library");
    struct program_file direct;
    search->program = program.path;
    search->scope.program = library ? program.path : NULL;
    if (!library)
        VEC_PUSH_IN(resolver->arena, files, program);
    else if (strchr(library->argument->text, '/') &&
             target_find_program(resolver->target, library->argument->text, &direct))
        VEC_PUSH_IN(resolver->arena, files, direct);
    else
        target_find_libraries(resolver->target, resolver->arena, &program, library->argument->text, files);
}

/* False after a miss. */
static bool scan_program(struct process_search *search, struct program_file program)
{
    program_file_vec files = {0};
    find_files(search, program, &files);
    VEC_EACH(file, &files) {
        const char *problem = NULL;
        search->file = process_file_open(search->resolver, *file, &problem);
        if (!search->file) {
            resolver_miss(search->resolver, search->request->point->span, D_NO_MODULE, "%s", problem);
            return false;
        }
        scan(search);
    }
    return true;
}

/* False after an error. */
static bool read_argument(struct process_search *search)
{
    const struct probe_request *request = search->request;
    struct arena *arena = search->resolver->arena;
    static const char *const names[] = {"mark", "plt", "statement", "function"};
    const struct point_component *place = NULL;
    for (size_t i = 0; !place && i < COUNT_OF(names); i++)
        place = request_component(request, names[i]);
    assert(place);
    search->argument = place->argument ?: node_leaf(arena, NODE_STRING, place->span, "*");
    search->is_of_stubs = request_component(request, "plt");
    if (request->detail == AT_MARK || search->is_of_stubs ||
        (code_pattern_parse(arena, search->argument->text, &search->pattern) &&
         (request->detail == AT_STATEMENT) == (search->pattern.lines.count > 0)))
        return true;
    diag_error(search->resolver->diags, search->argument->span, D_POINT_ARGUMENT, "expected %s",
               request->detail == AT_STATEMENT ? "FUNCTION@FILE:LINE" : "FUNCTION or FUNCTION@FILE");
    return false;
}

static void resolve_process(const struct probe_request *request)
{
    struct probe_resolver *resolver = request->resolver;
    struct process_search search = {request, resolver, .argument = NULL};
    program_file_vec programs = {0};
    if (!read_argument(&search))
        return;
    if (!target_config(resolver->target, "CONFIG_UPROBES")) {
        resolver_miss(resolver, request->point->span, D_UNSUPPORTED,
                      "this kernel was built without CONFIG_UPROBES");
        return;
    }
    if (!find_programs(&search, &programs))
        return;
    VEC_EACH(program, &programs)
        if (!scan_program(&search, *program))
            return;
    const struct point_component *library = request_component(request, "library");
    if (!search.file)
        resolver_miss(resolver, library->argument->span, D_NO_MODULE,
                      "%s needs no library '%s'; give the path of one that it loads with dlopen",
                      search.program, library->argument->text);
    else if (!search.found)
        explain(&search);
}

// clang-format off
#define PLACE_FORMS(start)                                      \
    {start ".function(S)", resolve_process, AT_ENTRY},          \
    {start ".function(S).call", resolve_process, AT_CALL},      \
    {start ".function(S).inline", resolve_process, AT_INLINED}, \
    {start ".function(S).return", resolve_process, AT_RETURN},  \
    {start ".statement(S)", resolve_process, AT_STATEMENT},     \
    {start ".function(S).label(S)", resolve_process, AT_LABEL}, \
    {start ".plt", resolve_process, AT_CALL},                   \
    {start ".plt.return", resolve_process, AT_RETURN},          \
    {start ".plt(S)", resolve_process, AT_CALL},                \
    {start ".plt(S).return", resolve_process, AT_RETURN},       \
    {start ".mark(S)", resolve_process, AT_MARK},               \
    {start ".provider(S).mark(S)", resolve_process, AT_MARK}
#define PROCESS_FORMS(start) PLACE_FORMS(start), PLACE_FORMS(start ".library(S)")
// clang-format on

const struct probe_form process_forms[] = {
    PROCESS_FORMS("process(S)"), PROCESS_FORMS("process(N)"), PROCESS_FORMS("process"), {0}};
