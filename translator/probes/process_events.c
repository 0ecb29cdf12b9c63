// SPDX-License-Identifier: GPL-2.0-only
/* process(...).begin, .end and .thread.*: places in the kernel that run in the task, with a test of the task.
 */
#include "probes/family.h"
#include "probes/process.h"

#include <limits.h>

enum {
    AT_END = 1,
    OF_THREAD = 2,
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
    const struct probe_point point = {
        .span = span, .components = {.items = components, .count = *place->kind == 'f' ? 3 : 2}};
    site_vec found = {0};
    probes_resolve(resolver, &point, &found);
    VEC_EACH(site, &found) {
        (*site)->point = point_text(resolver->arena, request->point);
        (*site)->place = PLACE_HOOK;
        (*site)->test = test;
        VEC_PUSH_IN(resolver->arena, request->sites, *site);
    }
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
    if (pid > 0 && !request->detail && !resolver->listing)
        diag_warning(resolver->diags, request->point->span, W_NO_EFFECT,
                     "that process has begun already, so this fires only if it runs another program");
    const char *test = arena_printf(resolver->arena, "__task_is_of(%u, %d, %d)", number, (int)pid,
                                    !(request->detail & OF_THREAD));
    for (const struct kernel_place *place = places; place < places + COUNT_OF(places); place++)
        if (place->is_end == (request->detail & AT_END))
            add_place(request, place, test);
}

// clang-format off
#define EVENT_FORMS(start)                             \
    {start ".begin", resolve_event, 0},                \
    {start ".end", resolve_event, AT_END},             \
    {start ".thread.begin", resolve_event, OF_THREAD}, \
    {start ".thread.end", resolve_event, OF_THREAD | AT_END}
// clang-format on

const struct probe_form process_event_forms[] = {
    EVENT_FORMS("process(S)"), EVENT_FORMS("process(N)"), EVENT_FORMS("process"), {0}};
