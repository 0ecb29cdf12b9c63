// SPDX-License-Identifier: GPL-2.0-only
/* process(...).begin, .end, .thread.* and .syscall: places in the kernel, with a test of the task. */
#include "probes/family.h"
#include "probes/process.h"
#include "probes/syscall_variables.h"

#include <limits.h>

enum {
    AT_END = 1,
    OF_THREAD = 2,
    OF_SYSCALL = 4,
};

/* A process that runs another program ends as the one and begins as the other. */
static const struct kernel_place {
    const char *kind, *name;
    bool is_end;
} places[] = {
    {"function", "schedule_tail", false},
    {"trace", "sched_process_exec", false},
    {"function", "do_exit", true},
    {"function", "begin_new_exec", true},
};

/* Those of the places in the kernel are not the point's. */
static const struct site_frame no_variables = {.has_locals = true};

/* Adds the sites of a point in the kernel, under the name of the request's point. */
static site_vec add_tested(const struct probe_request *request, struct point_component *components,
                           size_t count, const char *test)
{
    struct probe_resolver *resolver = request->resolver;
    const struct probe_point point = {.span = request->point->span,
                                      .components = {.items = components, .count = count}};
    site_vec found = {0};
    probes_resolve(resolver, &point, &found);
    VEC_EACH(site, &found) {
        (*site)->point = point_text(resolver->arena, request->point);
        (*site)->test = test;
        VEC_PUSH_IN(resolver->arena, request->sites, *site);
    }
    return found;
}

static void add_syscalls(const struct probe_request *request, const char *test)
{
    const struct span span = request->point->span;
    struct point_component components[] = {{.name = "syscall_any", .span = span},
                                           {.name = "return", .span = span}};
    const site_vec found = add_tested(request, components, request->detail & AT_END ? 2 : 1, test);
    VEC_EACH(site, &found)
        syscall_use_plain_variables(request->resolver->arena, *site);
}

static void add_place(const struct probe_request *request, const struct kernel_place *place, const char *test)
{
    struct probe_resolver *resolver = request->resolver;
    const struct span span = request->point->span;
    struct point_component components[] = {
        {.name = "kernel", .span = span},
        {.name = place->kind,
         .span = span,
         .argument = node_leaf(resolver->arena, NODE_STRING, span, place->name)},
        {.name = "call", .span = span}};
    const site_vec found = add_tested(request, components, *place->kind == 'f' ? 3 : 2, test);
    VEC_EACH(site, &found) {
        (*site)->place = PLACE_HOOK;
        (*site)->frame = &no_variables;
        (*site)->goes_first = place->is_end && !(request->detail & AT_END);
    }
}

/* A task that was running already begins when the runtime comes to it, or else just before it ends. */
static void add_begins(const struct probe_request *request, const char *scope)
{
    struct arena *arena = request->resolver->arena;
    for (const struct kernel_place *place = places; place < places + COUNT_OF(places); place++)
        add_place(request, place, arena_printf(arena, "__task_begins(%s, %d)", scope, place->is_end));
    struct site *site = request_add_site(request, PLACE_HOOK, PT_FAMILY_RUNNING_TASK);
    site->identity = "running tasks";
    site->test = arena_printf(arena, "__task_begins(%s, 0)", scope);
}

static void resolve_event(const struct probe_request *request)
{
    struct probe_resolver *resolver = request->resolver;
    const struct point_component *process = request_component(request, "process");
    const struct node *named = process->argument;
    int64_t pid = resolver->probes_all_tasks ? 0 : -1;
    uint32_t number = 0;
    struct program_file program;
    if (named && named->kind == NODE_NUMBER && !request_number(request, process, 1, INT_MAX, &pid))
        return;
    if (named && named->kind != NODE_NUMBER) {
        if (!target_find_program(resolver->target, named->text, &program)) {
            process_miss_file(resolver, named->span, named->text);
            return;
        }
        number = process_number_program(resolver, program.path);
        resolver->programs.items[number - 1].is_needed = true;
    }
    const enum pt_threads threads = request->detail & OF_SYSCALL  ? PT_ALL_THREADS
                                    : request->detail & OF_THREAD ? PT_OTHER_THREADS
                                                                  : PT_FIRST_THREAD;
    const char *scope = arena_printf(resolver->arena, "%u, %d, %d", number, (int)pid, threads);
    const char *test = arena_printf(resolver->arena, "__task_is_of(%s)", scope);
    if (request->detail & OF_SYSCALL) {
        add_syscalls(request, test);
    } else if (request->detail & AT_END) {
        for (const struct kernel_place *place = places; place < places + COUNT_OF(places); place++)
            if (place->is_end)
                add_place(request, place, test);
    } else {
        add_begins(request, scope);
    }
}

// clang-format off
#define EVENT_FORMS(start)                                    \
    {start ".begin", resolve_event, 0},                       \
    {start ".end", resolve_event, AT_END},                    \
    {start ".thread.begin", resolve_event, OF_THREAD},        \
    {start ".thread.end", resolve_event, OF_THREAD | AT_END}, \
    {start ".syscall", resolve_event, OF_SYSCALL},            \
    {start ".syscall.return", resolve_event, OF_SYSCALL | AT_END}
// clang-format on

const struct probe_form process_event_forms[] = {
    EVENT_FORMS("process(S)"), EVENT_FORMS("process(N)"), EVENT_FORMS("process"), {0}};
