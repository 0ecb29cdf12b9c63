// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/debuginfo.h"
#include "sema/passes.h"

static bool failed(const struct sema *sema)
{
    return sema->diags->error_count || sema->resolver.failure;
}

/* Code brings in library files, whose probes are more code, until nothing new is used. */
static void resolve_used_code(struct sema *sema)
{
    const routine_vec *routines = &sema->program->routines;
    while (!sema->resolver.failure && !sema->is_too_large) {
        if (sema->units_expanded < sema->library.used.count)
            points_expand(sema, sema->library.used.items[sema->units_expanded++]);
        else if (sema->routines_named < routines->count)
            names_resolve(sema, routines->items[sema->routines_named++]);
        else
            break;
    }
}

static void expand_script(struct sema *sema)
{
    points_expand(sema, sema->library.used.items[sema->units_expanded++]);
}

static void resolve_handlers(struct sema *sema)
{
    /* The probes of library files are not part of a listing. */
    sema->units_expanded = SIZE_MAX;
    resolve_used_code(sema);
}

static void require_probes(struct sema *sema)
{
    const struct script *script = sema->input->script;
    if (sema->program->steps.count)
        return;
    struct span where =
        script->probes.count ? script->probes.items[0]->span : (struct span){script->source, 0, 0};
    diag_error(sema->diags, where, D_NO_PROBES, "the script has no probe that can be placed");
    diag_fix(sema->diags, "a script needs at least one, such as: probe begin { println(\"hello\") exit() }");
}

typedef void sema_pass(struct sema *sema);

// clang-format off
static sema_pass *const program_passes[] = {
    limits_read,
    library_index,
    embedded_check_script,
    globals_check_declarations,
    resolve_used_code,
    require_probes,
    types_infer,
    usage_warn,
    globals_print_unread,
    resolve_used_code,
    types_infer,
    context_check,
    loops_check,
    events_gather,
    globals_size,
    embedded_gather,
    limits_finish,
    sites_attach,
    programs_describe,
    shards_choose,
    locks_assign,
    NULL,
};
// clang-format on

static sema_pass *const point_passes[] = {library_index, expand_script, NULL};
static sema_pass *const variable_passes[] = {library_index, expand_script, resolve_handlers, types_infer,
                                             NULL};

static sema_pass *const *const passes_for_goal[] = {
    [GOAL_PROGRAM] = program_passes,
    [GOAL_POINTS] = point_passes,
    [GOAL_VARIABLES] = variable_passes,
};

struct error *sema_check(struct arena *arena, struct diagnostics *diags, const struct sema_input *input,
                         struct program **program)
{
    struct sema sema = {
        .arena = arena,
        .diags = diags,
        .input = input,
        .program = ARENA_NEW(arena, struct program),
        .resolver = {arena, diags, input->target, input->verbose, .listing = input->goal != GOAL_PROGRAM},
    };
    sema.program->suppresses_errors = input->suppress_errors;
    sema.program->only_target = input->only_target;
    sema.resolver.command = input->command;
    sema.resolver.probes_all_tasks = input->all_tasks;
    sema.resolver.debuginfo = input->debuginfo;
    sema.resolver.code_reader = input->code_reader;
    for (sema_pass *const *pass = passes_for_goal[input->goal]; *pass && !failed(&sema); pass++)
        (*pass)(&sema);
    struct error *unreadable = debuginfo_take_failure(input->debuginfo);
    if (sema.resolver.failure)
        error_free(unreadable);
    else
        sema.resolver.failure = unreadable;
    *program = failed(&sema) ? NULL : sema.program;
    return sema.resolver.failure;
}
