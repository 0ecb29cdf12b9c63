// SPDX-License-Identifier: GPL-2.0-only
/* Follows each probe point through wildcards and aliases to its sites, and makes a step for each. */
#include "probes/variables.h"
#include "sema/passes.h"

#include <fnmatch.h>
#include <string.h>

enum {
    MAX_ALIAS_DEPTH = 100
};

/* What the outer points have settled by the time that an inner one is reached. */
struct route {
    const struct probe_decl *probe;
    struct derivation *derivation;
    struct span span; /* of the probe's own point */
    const char *name; /* of the outermost alias */
    struct node *condition;
    bool optional;
    unsigned depth;
};

typedef VEC(struct alias *) alias_vec;

static bool expand_point(struct sema *sema, struct route route, const struct probe_point *point,
                         size_t *found);

static struct condition *condition_new(struct sema *sema, const struct node *expression)
{
    struct condition *condition = ARENA_NEW(sema->arena, struct condition);
    condition->routine = routine_new(sema, ROUTINE_CONDITION, node_clone(sema->arena, expression));
    VEC_PUSH_IN(sema->arena, &sema->program->conditions, condition);
    condition->number = (uint32_t)sema->program->conditions.count;
    return condition;
}

static void add_steps(struct sema *sema, const struct route *route, const site_vec *sites)
{
    struct condition *condition =
        route->condition && sites->count ? condition_new(sema, route->condition) : NULL;
    VEC_EACH(each, sites) {
        struct site *site = *each;
        if (site->place != PLACE_NEVER)
            table_set(sema->arena, &sema->identities, site->identity, site);
        if (sema->input->goal == GOAL_VARIABLES)
            site->variable_list = site_list_variables(&sema->resolver, site);
        struct step step = {
            .site = site,
            .handler = handler_for(sema, route->probe, route->derivation, site),
            .condition = condition,
            .name = route->name ? route->name : site->point,
            .span = route->span,
            .optional = route->optional || site->from_wildcard,
        };
        VEC_PUSH_IN(sema->arena, &sema->program->steps, step);
    }
}

static bool arguments_match(const struct node *wanted, const struct node *declared)
{
    if (!wanted || !declared || wanted->kind != declared->kind)
        return wanted == declared;
    return wanted->kind == NODE_NUMBER ? wanted->number == declared->number
                                       : fnmatch(wanted->text, declared->text, 0) == 0;
}

static bool all_arguments_match(const struct probe_point *point, size_t count, const struct probe_point *name)
{
    /* Only "**" lets the lengths differ, and then neither may have arguments. */
    bool aligned = count == name->components.count;
    for (size_t i = 0; i < count || i < name->components.count; i++) {
        const struct node *wanted = i < count ? point->components.items[i].argument : NULL;
        const struct node *declared = i < name->components.count ? name->components.items[i].argument : NULL;
        if (aligned ? !arguments_match(wanted, declared) : wanted || declared)
            return false;
    }
    return true;
}

/* The aliases that the point's first `count` components name, in the order of their definitions. */
static void find_aliases(struct sema *sema, const struct probe_point *point, size_t count, alias_vec *found)
{
    const char *path = point_path(sema->arena, point, count);
    if (strchr(path, '*')) {
        library_read_matching(sema, path);
        VEC_EACH(alias, &sema->library.aliases)
            if (!(*alias)->is_expanding && point_path_matches(path, (*alias)->path) &&
                all_arguments_match(point, count, (*alias)->name))
                VEC_PUSH(found, *alias);
        return;
    }
    for (struct alias *alias = library_aliases(sema, path); alias; alias = alias->same_path)
        if (all_arguments_match(point, count, alias->name))
            VEC_PUSH(found, alias);
    for (size_t i = 0; i < found->count / 2; i++) {
        struct alias *later = found->items[i];
        found->items[i] = found->items[found->count - 1 - i];
        found->items[found->count - 1 - i] = later;
    }
}

/* `start`, followed by the components of `rest` from number `first` on. */
static struct probe_point with_suffix(struct sema *sema, const struct probe_point *start,
                                      const struct probe_point *rest, size_t first)
{
    struct probe_point joined = *start;
    if (!rest || first == rest->components.count)
        return joined;
    memset(&joined.components, 0, sizeof(joined.components));
    VEC_EACH(component, &start->components)
        VEC_PUSH_IN(sema->arena, &joined.components, *component);
    for (size_t i = first; i < rest->components.count; i++)
        VEC_PUSH_IN(sema->arena, &joined.components, rest->components.items[i]);
    return joined;
}

static void report_miss(struct sema *sema, const struct route *route)
{
    const struct probe_miss *miss = &sema->resolver.miss;
    if (!miss->message || sema->resolver.failure)
        return;
    bool in_alias = span_in_library(miss->span) && !span_in_library(route->span);
    diag_error(sema->diags, in_alias ? route->span : miss->span, miss->tag, "%s", miss->message);
    if (miss->fix)
        diag_fix(sema->diags, "%s", miss->fix);
    if (in_alias)
        diag_note(sema->diags, miss->span, "the alias asks for it here");
}

/*
 * Adds the number of sites to `*found`. False if a point that is not optional has none; the probe's own
 * points report that, and an alias's points leave it to the point that named the alias.
 */
static bool expand_list(struct sema *sema, struct route route, const point_vec *points,
                        const struct probe_point *suffix, size_t suffix_start, size_t *found)
{
    VEC_EACH(each, points) {
        struct probe_point point = with_suffix(sema, each, suffix, suffix_start);
        size_t before = *found;
        if (!route.depth) {
            route.span = point.span;
            sema->resolver.miss = (struct probe_miss){0};
        }
        bool complete = expand_point(sema, route, &point, found);
        if (point.sufficient && *found > before)
            break;
        if (point.optional || (complete && *found > before))
            continue;
        if (route.depth)
            return false;
        report_miss(sema, &route);
    }
    return true;
}

static bool expand_alias(struct sema *sema, struct route route, struct alias *alias,
                         const struct probe_point *point, size_t suffix_start, size_t *found)
{
    if (alias->is_expanding || route.depth == MAX_ALIAS_DEPTH) {
        if (alias->is_expanding)
            diag_error(sema->diags, point->span, D_ALIAS_LOOP, "the alias %s leads back to itself",
                       alias->path);
        else
            diag_error(sema->diags, point->span, D_TOO_DEEP, "aliases are nested deeper than the limit of %d",
                       MAX_ALIAS_DEPTH);
        return false;
    }
    struct derivation *derivation = ARENA_NEW(sema->arena, struct derivation);
    *derivation = (struct derivation){.alias = alias->decl, .outer = route.derivation};
    route.derivation = derivation;
    route.depth++;
    if (!route.name) {
        struct probe_point name = with_suffix(sema, alias->name, point, suffix_start);
        route.name = point_text(sema->arena, &name);
    }

    size_t before = *found;
    alias->is_expanding = true;
    bool complete = expand_list(sema, route, &alias->decl->points, point, suffix_start, found);
    alias->is_expanding = false;
    if (*found > before)
        library_use(sema, alias->unit);
    return complete;
}

static void explain_unknown(struct sema *sema, const struct probe_point *point)
{
    struct speller speller = speller_start(point_path(sema->arena, point, point->components.count));
    if (!point->optional && diag_may_search(sema->diags, point->span)) {
        library_read_all(sema);
        VEC_EACH(alias, &sema->library.aliases)
            speller_consider(&speller, (*alias)->path);
    }
    probes_explain_unknown(&sema->resolver, point, &speller);
    const char *reason = lacks_reason(sema, "probe", speller.word);
    if (reason && sema->resolver.miss.tag == D_UNKNOWN_POINT)
        sema->resolver.miss = (struct probe_miss){
            D_UNSUPPORTED, point->span,
            .message =
                arena_printf(sema->arena, "SystemTap has %s, and pmtap does not: %s", speller.word, reason)};
}

static bool names_function_or_tracepoint(const struct probe_point *point)
{
    VEC_EACH(component, &point->components)
        if (component->argument &&
            (fnmatch(component->name, "function", 0) == 0 || fnmatch(component->name, "trace", 0) == 0))
            return true;
    return false;
}

/* False if the point is not optional and lacks something that it names. */
static bool expand_point(struct sema *sema, struct route route, const struct probe_point *point,
                         size_t *found)
{
    if (!expansion_spend(sema, route.span, EXPANSION_WORK_PER_POINT + node_count(route.condition)))
        return false;
    bool has_wildcard = point_has_wildcard(point);
    route.optional |= point->optional || has_wildcard;
    if (point->condition && route.condition)
        route.condition = node_binary(sema->arena, node_clone(sema->arena, route.condition), OP_AND,
                                      point->condition->span, point->condition);
    else if (point->condition)
        route.condition = point->condition;

    site_vec sites = {0};
    const unsigned needs =
        names_function_or_tracepoint(point) ? handler_needs(sema, route.probe, route.derivation) : 0;
    sema->resolver.needs_calls = needs & NEEDS_CALLS;
    sema->resolver.measures_calls = needs & NEEDS_RETURNS;
    sema->resolver.reads_variables = needs & NEEDS_VARIABLES;
    sema->resolver.searched_widely = false;
    bool is_built_in = probes_resolve(&sema->resolver, point, &sites);
    size_t search_work = sema->resolver.searched_widely ? EXPANSION_WORK_PER_WIDE_SEARCH
                         : is_built_in && !sites.count  ? EXPANSION_WORK_PER_MISS
                                                        : 0;
    if (expansion_spend(sema, route.span, sites.count + search_work))
        add_steps(sema, &route, &sites);
    *found += sites.count;

    /* The longest alias wins, and what follows its name is added to its own points. */
    AUTO_VEC alias_vec aliases = {0};
    size_t length = point->components.count;
    find_aliases(sema, point, length, &aliases);
    while (!is_built_in && !aliases.count && --length)
        find_aliases(sema, point, length, &aliases);
    if (!is_built_in && !aliases.count && expansion_spend(sema, route.span, EXPANSION_WORK_PER_MISS))
        explain_unknown(sema, point);

    bool complete = true;
    VEC_EACH(alias, &aliases)
        complete &= expand_alias(sema, route, *alias, point, length, found);
    return complete || has_wildcard;
}

void points_expand(struct sema *sema, const struct unit *unit)
{
    VEC_EACH(each, &unit->script->probes) {
        const struct probe_decl *probe = *each;
        if (probe->alias_names.count || sema->is_too_large || diag_saturated(sema->diags))
            continue;
        size_t found = 0;
        struct route route = {.probe = probe, .derivation = ARENA_NEW(sema->arena, struct derivation)};
        expand_list(sema, route, &probe->points, NULL, 0, &found);
        if (sema->input->goal == GOAL_PROGRAM && !unit->is_ours &&
            sema->identities.count > sema->input->max_probes) {
            diag_error(sema->diags, probe->points.items[0].span, D_TOO_MANY_PROBES,
                       "with this probe the run has %zu sites, over the limit of %u", sema->identities.count,
                       sema->input->max_probes);
            diag_fix(sema->diags, "use a narrower pattern, or raise the limit with --max-probes");
            sema->is_too_large = true;
        }
    }
}
