// SPDX-License-Identifier: GPL-2.0-only
/* syscall.NAME and its like: a site for each row of abi/syscall_table.h, with the row's variables. */
#include "abi/syscalls.h"
#include "base/file.h"
#include "probes/family.h"
#include "probes/syscall_variables.h"

#include <fnmatch.h>
#include <string.h>

#define NONE PT_SYSCALL_NONE
#define CALL(name, x86_64, arm64, words) {#name, x86_64, arm64, words},

static const struct row {
    const char *name;
    int x86_64, arm64;
    const char *words;
} rows[] = {
#include "abi/syscall_table.h"
};

static int number_of(const struct probe_request *request, const struct row *row)
{
    return strcmp(request->resolver->target->arch, "arm64") == 0 ? row->arm64 : row->x86_64;
}

static struct site *add_site(const struct probe_request *request, const struct row *row)
{
    struct arena *arena = request->resolver->arena;
    struct site *site = request_add_site(request, (enum place)request->detail, PT_FAMILY_SYSCALL);
    site->identity = arena_printf(arena, "syscall %s", row->name);
    site->function = row->name;
    site->syscall = (uint32_t)(row - rows);
    syscall_add_variables(arena, site, row->name, row->words);
    return site;
}

static bool is_also_named(const struct row *row, const char *name)
{
    const char *other = strchr(row->words, '~');
    return other && strcspn(other + 1, " ") == strlen(name) && strncmp(other + 1, name, strlen(name)) == 0;
}

/* Scripts name such a call beside the one that replaced it. Its site fires only for 32-bit programs. */
static void add_absent(const struct probe_request *request, const struct row *row)
{
    struct probe_resolver *resolver = request->resolver;
    if (resolver->listing)
        return;
    add_site(request, row);
    /* Whoever writes statfs64 means 32-bit programs. */
    if (!request->point->optional && !has_suffix(row->name, "64"))
        diag_warning(resolver->diags, request->point->span, W_NO_SYSCALL,
                     "64-bit programs on %s have no system call %s, so this probe never fires for them",
                     resolver->target->arch, row->name);
}

static void explain_miss(const struct probe_request *request, const struct point_component *name)
{
    if (strncmp(name->name, "compat_", strlen("compat_")) == 0) {
        resolver_miss(request->resolver, name->span, D_UNSUPPORTED,
                      "a 32-bit call fires the probe of its usual name, or else syscall.compat");
        return;
    }
    struct speller speller = speller_start(name->name);
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (number_of(request, row) != NONE)
            speller_consider(&speller, row->name);
    resolver_miss(request->resolver, name->span, D_UNKNOWN_POINT, "%s has no system call '%s'",
                  request->resolver->target->arch, name->name);
    resolver_suggest(request->resolver, speller.best);
}

static void resolve_named(const struct probe_request *request)
{
    const struct point_component *family = &request->point->components.items[0], *name = family + 1;
    const struct row *absent = NULL;
    size_t before = request->sites->count;
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (fnmatch(name->name, row->name, 0) != 0 && !is_also_named(row, name->name))
            continue;
        if (number_of(request, row) == NONE)
            absent = row;
        else if (is_glob(name->name))
            add_site(request, row)->point =
                arena_printf(request->resolver->arena, "%s.%s%s", family->name, row->name,
                             request->detail == PLACE_RETURN ? ".return" : "");
        else
            add_site(request, row);
    }
    if (request->sites->count == before && absent && !is_glob(name->name) && !request->point->sufficient)
        add_absent(request, absent);
    if (request->sites->count == before)
        explain_miss(request, name);
}

static void resolve_any(const struct probe_request *request)
{
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (number_of(request, row) != NONE)
            add_site(request, row);
}

const struct probe_form syscall_forms[] = {
    {"syscall.*", resolve_named, PLACE_ENTRY},
    {"syscall.*.return", resolve_named, PLACE_RETURN},
    /* Every task has room for its open call, so maxactive asks for nothing. */
    {"syscall.*.return.maxactive(N)", resolve_named, PLACE_RETURN},
    {"nd_syscall.*.return.maxactive(N)", resolve_named, PLACE_RETURN},
    {"nd_syscall.*", resolve_named, PLACE_ENTRY},
    {"nd_syscall.*.return", resolve_named, PLACE_RETURN},
    {"tp_syscall.*", resolve_named, PLACE_ENTRY},
    {"tp_syscall.*.return", resolve_named, PLACE_RETURN},
    {"dw_syscall.*", resolve_named, PLACE_ENTRY},
    {"dw_syscall.*.return", resolve_named, PLACE_RETURN},
    {"syscall_any", resolve_any, PLACE_ENTRY},
    {"syscall_any.return", resolve_any, PLACE_RETURN},
    {0},
};
