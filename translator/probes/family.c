// SPDX-License-Identifier: GPL-2.0-only
/* What the families share: reading a request, adding its sites, and saying why it has none. */
#include "probes/family.h"

#include <inttypes.h>
#include <string.h>

const struct point_component *request_component(const struct probe_request *request, const char *name)
{
    VEC_EACH(component, &request->point->components)
        if (strcmp(component->name, name) == 0)
            return component;
    return NULL;
}

struct site *request_add_site(const struct probe_request *request, enum place place, enum pt_family family)
{
    struct arena *arena = request->resolver->arena;
    struct site *site = ARENA_NEW(arena, struct site);
    *site = (struct site){
        .point = point_text(arena, request->point), .place = place, .family = family, .variant = ""};
    site->identity = site->point;
    VEC_PUSH_IN(arena, request->sites, site);
    return site;
}

bool request_number(const struct probe_request *request, const struct point_component *component,
                    int64_t least, int64_t most, int64_t *number)
{
    *number = component->argument->number;
    if (*number >= least && *number <= most)
        return true;
    diag_error(request->resolver->diags, component->argument->span, D_POINT_ARGUMENT,
               "%s() takes a number from %" PRId64 " to %" PRId64 " here", component->name, least, most);
    return false;
}

bool is_glob(const char *pattern)
{
    return strpbrk(pattern, "*?[") != NULL;
}

const char *module_name(struct arena *arena, const char *written)
{
    const char *slash = strrchr(written, '/');
    char *name = arena_strdup(arena, slash ? slash + 1 : written);
    char *extension = strstr(name, ".ko");
    if (extension)
        *extension = '\0';
    for (char *at = name; !strchr(name, '[') && (at = strchr(at, '-'));)
        *at = '_';
    return name;
}

void warn_module_not_loaded(struct probe_resolver *resolver, struct span span, const char *module)
{
    if (!resolver->listing)
        diag_warning(resolver->diags, span, W_MODULE_NOT_LOADED,
                     "the module %s is not loaded; its probes attach when it is", module);
}

void resolver_miss(struct probe_resolver *resolver, struct span span, enum diag_tag tag, const char *format,
                   ...)
{
    va_list args;
    va_start(args, format);
    AUTO_FREE char *message = xvasprintf(format, args);
    va_end(args);
    resolver->miss = (struct probe_miss){tag, span, arena_strdup(resolver->arena, message), NULL};
}

void resolver_suggest(struct probe_resolver *resolver, const char *spelling)
{
    if (spelling)
        resolver->miss.fix = arena_printf(resolver->arena, "did you mean '%s'?", spelling);
}

bool resolver_check(struct probe_resolver *resolver, struct error *error)
{
    if (resolver->failure)
        error_free(error);
    else
        resolver->failure = error;
    return !error;
}

const struct function_site *site_text(const struct site *site)
{
    static const struct function_site none;
    return site->family == PT_FAMILY_FUNCTION ? &site->text : &none;
}
