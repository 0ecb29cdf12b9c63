// SPDX-License-Identifier: GPL-2.0-only
/* Warnings about the script's own code. Nothing is declared in this language, so a slip is easily silent. */
#include "sema/lowering.h"

#include <string.h>

/* Whether the first site of a handler has a $variable of that name. */
static bool kernel_has(struct sema *sema, const struct routine *routine, const char *name)
{
    VEC_EACH(step, &sema->program->steps)
        if (step->handler->routine == routine)
            return frame_variable(sema, step->site, name) != NULL;
    return false;
}

static void warn_never_assigned(struct sema *sema, const struct routine *routine,
                                const struct variable *variable)
{
    if (!variable->is_read || variable->is_written || variable->is_parameter || variable->initial ||
        span_in_library(variable->span))
        return;
    diag_warning(sema->diags, variable->span, W_NEVER_ASSIGNED, "'%s' is read but never assigned",
                 variable->name);
    if (!diag_may_search(sema->diags, variable->span))
        return;
    struct speller speller = speller_start(variable->name);
    library_offer(sema, &sema->library.globals, variable->span, &speller);
    for (size_t i = 0; routine && i < routine->locals.count; i++)
        speller_consider(&speller, routine->locals.items[i]->name);
    if (routine && routine->kind == ROUTINE_ENTRY)
        diag_fix(sema->diags, "@entry is evaluated before the handler runs, and cannot see its locals");
    else if (kernel_has(sema, routine, variable->name))
        diag_fix(sema->diags, "the kernel's variable is written $%s", variable->name);
    else if (strcmp(variable->name, "true") == 0 || strcmp(variable->name, "false") == 0)
        diag_fix(sema->diags, "write 1 for true and 0 for false");
    else if (library_find(sema, &sema->library.functions, variable->name) || builtin_find(variable->name))
        diag_fix(sema->diags, "to call the function, write %s()", variable->name);
    else
        diag_suggest(sema->diags, speller.best);
}

static bool may_act(const struct node *node)
{
    return node_changes_place(node) || node->kind == NODE_CALL || node->kind == NODE_MATCH ||
           node->kind == NODE_EMBEDDED_C;
}

static void warn_no_effect(struct sema *sema, const struct node *node)
{
    if (!node)
        return;
    if (node->kind != NODE_EXPRESSION) {
        VEC_EACH(child, &node->children)
            warn_no_effect(sema, *child);
    } else if (!span_in_library(node->span) && !node_contains(node, may_act)) {
        diag_warning(sema->diags, node->span, W_NO_EFFECT, "this statement has no effect");
    }
}

static void warn_unused(struct sema *sema)
{
    const struct script *script = sema->input->script;
    VEC_EACH(decl, &script->globals) {
        const struct definition *definition = library_find(sema, &sema->library.globals, (*decl)->name);
        if (!definition->global->is_used)
            diag_warning(sema->diags, (*decl)->span, W_UNUSED, "the global '%s' is never used",
                         (*decl)->name);
    }
    VEC_EACH(decl, &script->functions) {
        const struct definition *definition = library_find(sema, &sema->library.functions, (*decl)->name);
        while (definition->function != *decl)
            definition = definition->next;
        /* Scripts often carry helpers that they do not use, and SystemTap takes those in silence. */
        if (!definition->routine && sema->input->verbose)
            diag_warning(sema->diags, (*decl)->span, W_UNUSED,
                         "the function '%s' is never called, so it is not checked", (*decl)->name);
    }
}

static const char *local_key(struct sema *sema, const struct handler *handler, const struct variable *local)
{
    return arena_printf(sema->arena, "%p %s", (const void *)handler->probe, local->name);
}

/* A probe on many aliases may well read a local that only some of them assign. */
static void warn_handler_locals(struct sema *sema)
{
    struct table assigned = {0};
    VEC_EACH(handler, &sema->program->handlers)
        VEC_EACH(local, &(*handler)->routine->locals)
            if ((*local)->is_written)
                table_set(sema->arena, &assigned, local_key(sema, *handler, *local), *local);
    VEC_EACH(handler, &sema->program->handlers)
        VEC_EACH(local, &(*handler)->routine->locals)
            if (!(*local)->is_written && !table_get(&assigned, local_key(sema, *handler, *local)))
                warn_never_assigned(sema, (*handler)->routine, *local);
}

void usage_warn(struct sema *sema)
{
    if (sema->diags->hide_warnings)
        return;
    warn_handler_locals(sema);
    VEC_EACH(routine, &sema->program->routines) {
        VEC_EACH(local, &(*routine)->locals)
            if ((*routine)->kind != ROUTINE_HANDLER)
                warn_never_assigned(sema, *routine, *local);
        warn_no_effect(sema, (*routine)->body);
    }
    VEC_EACH(global, &sema->program->globals)
        warn_never_assigned(sema, NULL, *global);
    warn_unused(sema);
}
