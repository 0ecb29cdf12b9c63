// SPDX-License-Identifier: GPL-2.0-only
/* perf's lists of events: "a,pmu/x=1,y=2/,{b,c}:k". */
#include "events/events.h"

#include <string.h>

/* Up to the first of the `ends` that is not among a PMU's terms. */
static size_t length_until(const char *text, const char *ends)
{
    size_t length = 0;
    for (bool in_terms = false; text[length] && (in_terms || !strchr(ends, text[length])); length++)
        in_terms ^= text[length] == '/';
    return length;
}

/* The group's modifiers join the member's own. */
static const char *with_modifiers(struct arena *arena, const char *name, const char *modifiers)
{
    const char *colon = strrchr(name, ':');
    const bool has_own = strchr(name, '/') || (colon && events_are_modifiers(colon + 1));
    return *modifiers ? arena_printf(arena, "%s%s%s", name, has_own ? "" : ":", modifiers) : name;
}

static struct error *take_name(struct arena *arena, const char *list, const char **rest, string_vec *names)
{
    const size_t length = length_until(*rest, ",{}");
    if (!length && **rest != '{')
        return error_new("the list of events '%s' has an empty name", list);
    VEC_PUSH_IN(arena, names, arena_strndup(arena, *rest, length));
    *rest += length;
    return NULL;
}

/* All events are pinned, and so count at the same times, which is what a group is for. */
static struct error *take_group(struct arena *arena, const char *list, const char **rest, string_vec *names)
{
    string_vec members = {0};
    do {
        ++*rest;
        TRY(take_name(arena, list, rest, &members));
    } while (**rest == ',');
    if (**rest != '}')
        return error_new("the list of events '%s' has a group %s", list,
                         **rest ? "inside a group" : "without its '}'");
    const char *modifiers = "";
    if (*++*rest == ':') {
        modifiers = arena_strndup(arena, *rest + 1, strcspn(*rest + 1, ","));
        *rest += 1 + strlen(modifiers);
    }
    VEC_EACH(member, &members)
        VEC_PUSH_IN(arena, names, with_modifiers(arena, *member, modifiers));
    return NULL;
}

struct error *events_split(struct arena *arena, const char *list, string_vec *names)
{
    for (const char *rest = list;; rest++) {
        TRY(take_name(arena, list, &rest, names));
        if (*rest == '{') {
            /* That was the group's own name, which nothing shows. */
            names->count--;
            TRY(take_group(arena, list, &rest, names));
        }
        if (*rest != ',')
            return *rest ? error_new("the list of events '%s' needs a comma before '%s'", list, rest) : NULL;
    }
}
