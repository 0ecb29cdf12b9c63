// SPDX-License-Identifier: GPL-2.0-only
/* Matches a point against the forms of every family. */
#include "probes/family.h"

#include <fnmatch.h>
#include <string.h>

static const struct probe_form *const families[] = {
    lifecycle_forms, timer_forms,   function_forms,  source_forms,     perf_forms,    tracepoint_forms,
    procfs_forms,    syscall_forms, netfilter_forms, watchpoint_forms, process_forms, process_event_forms};

#define USER_SPACE                                                                                           \
    "in user space, only functions, statements, labels, marks, .plt, system calls and the begin and end of " \
    "a task can be probed"

/* Points that SystemTap has and pmtap lacks. The first pattern that matches a point's path decides. */
static const struct {
    const char *path, *message;
} unsupported[] = {
    {"process", USER_SPACE},
    {"process.*", USER_SPACE},
    {"perf.*.process*", USER_SPACE},
    {"python[23].*", USER_SPACE},
    {"java.*", USER_SPACE},
    {"debuginfod.*", USER_SPACE},
    {"*.statement.absolute", "a probe on a bare address is not supported; name a function and a line"},
};

struct form_part {
    char name[16];
    char argument; /* 'N', 'S' or 0 */
};

/* Returns where the next part starts. */
static const char *read_part(const char *pattern, struct form_part *part)
{
    size_t length = strcspn(pattern, ".(");
    *part = (struct form_part){0};
    memcpy(part->name, pattern, length < sizeof(part->name) ? length : sizeof(part->name) - 1);
    pattern += length;
    if (*pattern == '(') {
        part->argument = pattern[1];
        pattern += strlen("(N)");
    }
    return pattern + (*pattern == '.');
}

static char argument_letter(const struct point_component *component)
{
    if (!component->argument)
        return 0;
    return component->argument->kind == NODE_NUMBER ? 'N' : 'S';
}

static bool is_any_name(const struct form_part *part)
{
    return strcmp(part->name, "_") == 0 || strcmp(part->name, "*") == 0;
}

static bool has_form(const struct probe_point *point, const char *pattern, bool with_arguments)
{
    VEC_EACH(component, &point->components) {
        struct form_part part;
        pattern = read_part(pattern, &part);
        if (!part.name[0] || (with_arguments && part.argument != argument_letter(component)))
            return false;
        if (is_any_name(&part) ? part.name[0] == '_' && strchr(component->name, '*')
                               : fnmatch(component->name, part.name, 0) != 0)
            return false;
    }
    return !*pattern;
}

static struct probe_point without_wildcards(struct arena *arena, const struct probe_point *point,
                                            const char *pattern)
{
    struct probe_point exact = *point;
    exact.components.items =
        arena_copy(arena, point->components.items, point->components.count * sizeof(struct point_component));
    VEC_EACH(component, &exact.components) {
        struct form_part part;
        pattern = read_part(pattern, &part);
        if (!is_any_name(&part))
            component->name = arena_strdup(arena, part.name);
    }
    return exact;
}

bool probes_resolve(struct probe_resolver *resolver, const struct probe_point *point, site_vec *sites)
{
    bool known = false;
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (const struct probe_form *form = families[i]; form->pattern; form++) {
            if (!has_form(point, form->pattern, true))
                continue;
            struct probe_point exact = without_wildcards(resolver->arena, point, form->pattern);
            form->resolve(&(struct probe_request){resolver, &exact, form->detail, sites});
            known = true;
        }
    }
    return known;
}

/* The form as a path, or as a user would write it. */
static const char *spell_form(struct arena *arena, const char *pattern, bool with_arguments)
{
    AUTO_STRBUF struct strbuf text = {0};
    while (*pattern) {
        struct form_part part;
        pattern = read_part(pattern, &part);
        strbuf_printf(&text, "%s%s", text.length ? "." : "", is_any_name(&part) ? "NAME" : part.name);
        if (with_arguments && part.argument)
            strbuf_puts(&text, part.argument == 'N' ? "(NUMBER)" : "(\"NAME\")");
    }
    return arena_strdup(arena, strbuf_text(&text));
}

void probes_explain_unknown(struct probe_resolver *resolver, const struct probe_point *point,
                            struct speller *speller)
{
    struct arena *arena = resolver->arena;
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (const struct probe_form *form = families[i]; form->pattern; form++) {
            if (!point_has_wildcard(point) && has_form(point, form->pattern, false)) {
                resolver_miss(resolver, point->span, D_POINT_ARGUMENT, "this probe point is written %s",
                              spell_form(arena, form->pattern, true));
                return;
            }
            speller_consider(speller, spell_form(arena, form->pattern, false));
        }
    }
    for (size_t i = 0; i < COUNT_OF(unsupported); i++) {
        if (fnmatch(unsupported[i].path, speller->word, 0) == 0) {
            resolver_miss(resolver, point->span, D_UNSUPPORTED, "%s", unsupported[i].message);
            return;
        }
    }
    resolver_miss(resolver, point->span, D_UNKNOWN_POINT, "there is no probe point %s",
                  point_text(arena, point));
    resolver_suggest(resolver, speller->best);
    if (point->components.count == 1 && !point->components.items->argument && strchr(speller->word, '_'))
        resolver->miss.fix =
            arena_printf(arena, "%s%s function is written kernel.function(\"%s\")", resolver->miss.fix ?: "",
                         resolver->miss.fix ? " A" : "a", speller->word);
}
