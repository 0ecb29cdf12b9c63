// SPDX-License-Identifier: GPL-2.0-only
/* Places inside a function, which only DWARF knows: statements, labels, and the calls that it makes. */
#include "debuginfo/convention.h"
#include "probes/search.h"

#include <fnmatch.h>
#include <string.h>

static void scan_instances(struct search *search,
                           void (*visit)(struct search *search, const struct instance *instance))
{
    AUTO_VEC instance_vec instances = {0};
    code_find_instances(search->dwarf, search->pattern.function, &instances);
    VEC_EACH(instance, &instances) {
        if (search_wants(search, instance)) {
            search->functions_matched++;
            visit(search, instance);
        }
    }
}

static void add_mark(struct search *search, const struct instance *instance, const struct code_mark *mark)
{
    struct site *site = place_inside(search, instance, mark->address, false);
    if (!site)
        return;
    site->point = search_point(search, search_source_name(search, instance, mark->line), mark->name);
    site->identity = arena_printf(search->resolver->arena, "%s line %u", site->identity, mark->line);
    site->from_wildcard |= instance->is_inlined;
}

static unsigned distance(unsigned a, unsigned b)
{
    return a > b ? a - b : b - a;
}

static void add_lines(struct search *search, const struct instance *instance, const code_mark_vec *marks,
                      struct line_range range)
{
    const struct code_mark *nearest = NULL;
    bool has_code = false;
    VEC_EACH(mark, marks) {
        if (mark->line >= range.first && mark->line <= range.last) {
            add_mark(search, instance, mark);
            has_code = true;
        } else if (mark->line < range.first) {
            search->line_before = mark->line > search->line_before ? mark->line : search->line_before;
        } else if (!search->line_after || mark->line < search->line_after) {
            search->line_after = mark->line;
        }
        if (!nearest || distance(mark->line, range.first) <= distance(nearest->line, range.first))
            nearest = mark;
    }
    if (!has_code && nearest && request_component(search->request, "nearest") &&
        range.last >= instance->line && range.first < instance->end_line)
        add_mark(search, instance, nearest);
}

static void visit_statements(struct search *search, const struct instance *instance)
{
    if (!search->pattern.lines.count) {
        add_mark(search, instance, &(struct code_mark){instance->address, .line = instance->line});
        return;
    }
    AUTO_VEC code_mark_vec marks = {0};
    code_find_lines(search->dwarf, instance, &marks);
    for (size_t i = 0; i < search->pattern.lines.count; i++)
        add_lines(search, instance, &marks, code_pattern_range(&search->pattern, i, instance->line));
}

static void scan_statements(struct search *search)
{
    scan_instances(search, visit_statements);
}

static void explain_statements(struct search *search)
{
    struct probe_resolver *resolver = search->resolver;
    unsigned before = search->line_before, after = search->line_after;
    resolver_miss(resolver, search->argument->span, D_NO_STATEMENT, "no statement starts at '%s'",
                  search->argument->text);
    if (before && after)
        resolver->miss.fix =
            arena_printf(resolver->arena, "try line %u or %u, or add .nearest", before, after);
    else if (before || after)
        resolver->miss.fix = arena_printf(resolver->arena, "try line %u, or add .nearest", before + after);
}

static void resolve_statement(const struct probe_request *request)
{
    struct search search;
    if (!search_start(&search, request, "statement"))
        return;
    const struct code_pattern *pattern = &search.pattern;
    search.is_wide |= pattern->lines.count > 1 ||
                      (pattern->lines.count && pattern->lines.items->first != pattern->lines.items->last);
    search.needs_dwarf = "a probe on a statement";
    search.scan = scan_statements;
    search.explain = explain_statements;
    search_run(&search);
}

/* The argument of label() or callee(); .callees has none. */
static const char *last_pattern(const struct search *search)
{
    const struct point_component *last =
        request_component(search->request, "label") ?: request_component(search->request, "callee");
    return last ? last->argument->text : "*";
}

static void visit_labels(struct search *search, const struct instance *instance)
{
    AUTO_VEC code_mark_vec marks = {0};
    code_find_labels(search->dwarf, instance, &marks);
    VEC_EACH(mark, &marks)
        if (fnmatch(last_pattern(search), mark->name, 0) == 0)
            add_mark(search, instance, mark);
}

static void scan_labels(struct search *search)
{
    scan_instances(search, visit_labels);
}

/* Whether the callee will return to one of these calls of it, from number `first` on. */
static const struct formula *guard_of(struct search *search, const code_call_vec *calls, size_t first)
{
    struct arena *arena = search->resolver->arena;
    const struct convention *convention = convention_of(search->resolver->target->arch);
    const struct formula *guard = NULL;
    for (size_t i = first; i < calls->count; i++) {
        struct code_call *call = &calls->items[i];
        if (call->callee.is_inlined || !call->return_address || call->is_jump ||
            strcmp(call->callee.name, calls->items[first].callee.name) != 0)
            continue;
        /* A call that does not return may end its function. */
        const struct formula *last_byte = code_address_formula(search->dwarf, call->return_address - 1);
        call->return_address = 0;
        if (!last_byte)
            continue;
        const struct formula *test = formula_operation(arena, convention_return_address(arena, convention),
                                                       "==", formula_offset(arena, last_byte, 1));
        guard = guard ? formula_operation(arena, guard, "|", test) : test;
    }
    return guard;
}

/* Every function of the name is probed, and the guard passes only the one that is called. */
static size_t add_called(struct search *search, const struct instance *caller, const char *name,
                         const char *module, const struct formula *guard)
{
    size_t matches = 0;
    for (const struct symbol *symbol = symbols_named(search->index, name); symbol;
         symbol = symbol->same_source_name) {
        if (symbol->role != SYMBOL_FUNCTION || !symbol_is_in(symbol, module))
            continue;
        struct site *site = place_at_function(search, symbol);
        matches++;
        if (site) {
            site->point = search_point(search, search_source_name(search, caller, caller->line), name);
            site->text.guard = guard;
        }
    }
    return matches;
}

static void add_callee(struct search *search, const struct instance *caller, const code_call_vec *calls,
                       size_t index)
{
    const struct code_call *call = &calls->items[index];
    const char *name = call->callee.name;
    if (call->is_jump) {
        if (!search->resolver->listing)
            diag_warning(
                search->resolver->diags, search->argument->span, W_PARTIAL_FUNCTION,
                "%s ends with a jump to %s, which .callee cannot tell from other calls, and leaves out",
                caller->name, name);
    } else if (!call->callee.is_inlined) {
        const struct formula *guard = guard_of(search, calls, index);
        if (!guard || add_called(search, caller, name, search->module, guard) || !search->module)
            return;
        const struct symbol_index *own = search->index;
        search->index = symbols_open(search->resolver, NULL);
        if (search->index)
            add_called(search, caller, name, NULL, guard);
        search->index = own;
    } else if (!(search->request->detail & (AT_RETURN | ONLY_CALLED)) && !search->resolver->needs_calls) {
        struct site *site = place_inside(search, &call->callee, call->callee.address, true);
        if (site) {
            site->point = search_point(search, search_source_name(search, caller, caller->line), name);
            site->from_wildcard = true;
        }
    }
}

static void visit_callees(struct search *search, const struct instance *instance)
{
    AUTO_VEC code_call_vec calls = {0};
    code_find_calls(search->dwarf, instance, &calls);
    for (size_t i = 0; i < calls.count; i++)
        if (fnmatch(last_pattern(search), calls.items[i].callee.name, 0) == 0)
            add_callee(search, instance, &calls, i);
}

static void scan_callees(struct search *search)
{
    scan_instances(search, visit_callees);
}

static void explain_last(struct search *search)
{
    resolver_miss(search->resolver, search->argument->span, D_NO_STATEMENT, "'%s' has no %s '%s' in its code",
                  search->argument->text, search->scan == scan_labels ? "label" : "direct call of",
                  last_pattern(search));
}

static void resolve_within(const struct probe_request *request)
{
    struct search search;
    if (!search_start(&search, request, "function"))
        return;
    bool is_label = request_component(request, "label");
    search.is_wide |= is_glob(last_pattern(&search));
    search.needs_dwarf = is_label ? ".label" : ".callee";
    search.scan = is_label ? scan_labels : scan_callees;
    search.explain = explain_last;
    search_run(&search);
}

// clang-format off
#define SOURCE_FORMS(start)                                             \
    {start ".statement(S)", resolve_statement, 0},                      \
    {start ".statement(S).nearest", resolve_statement, 0},              \
    {start ".function(S).label(S)", resolve_within, 0},                 \
    {start ".function(S).callees", resolve_within, 0},                  \
    {start ".function(S).callees.call", resolve_within, ONLY_CALLED}, \
    {start ".function(S).callees.return", resolve_within, AT_RETURN}, \
    {start ".function(S).callee(S)", resolve_within, 0},                \
    {start ".function(S).callee(S).call", resolve_within, ONLY_CALLED}, \
    {start ".function(S).callee(S).return", resolve_within, AT_RETURN}
// clang-format on

const struct probe_form source_forms[] = {SOURCE_FORMS("kernel"), SOURCE_FORMS("module(S)"), {0}};
