// SPDX-License-Identifier: GPL-2.0-only
/* A handler is a copy of a probe's body, inside the prologues and epilogues of the aliases that it used. */
#include "sema/passes.h"

#include <string.h>

struct routine *routine_new(struct sema *sema, enum routine_kind kind, struct node *body)
{
    struct routine *routine = ARENA_NEW(sema->arena, struct routine);
    *routine = (struct routine){.kind = kind, .index = sema->program->routines.count, .body = body};
    VEC_PUSH_IN(sema->arena, &sema->program->routines, routine);
    return routine;
}

bool expansion_spend(struct sema *sema, struct span span, size_t work)
{
    sema->expansion_work += work;
    if (!sema->is_too_large && sema->expansion_work > MAX_EXPANSION_WORK) {
        diag_error(sema->diags, span, D_TOO_LONG,
                   "with its aliases expanded, the script is over the limit of %d parts", MAX_EXPANSION_WORK);
        diag_fix(sema->diags, "a pattern of functions counts as %d, and a point that finds nothing as %d",
                 EXPANSION_WORK_PER_WIDE_SEARCH, EXPANSION_WORK_PER_MISS);
        sema->is_too_large = true;
    }
    return !sema->is_too_large;
}

/* Our aliases have more variables than SystemTap's, and none may overwrite a global of the script's. */
static void avoid_script_globals(struct sema *sema, struct node *node)
{
    if (!node)
        return;
    if (node->kind == NODE_NAME && only_script_declares(sema, node->text, node->span))
        node->text = arena_printf(sema->arena, "__alias_%s", node->text);
    VEC_EACH(child, &node->children)
        avoid_script_globals(sema, *child);
}

static void append_copy(struct sema *sema, struct node *body, const struct node *block)
{
    if (!block || !expansion_spend(sema, body->span, node_count(block)))
        return;
    struct node *copy = node_clone(sema->arena, block);
    if (span_is_shipped(block->span))
        avoid_script_globals(sema, copy);
    node_append_children(sema->arena, body, copy);
}

static void append_epilogues(struct sema *sema, struct node *body, const struct derivation *derivation)
{
    if (!derivation->alias)
        return;
    append_epilogues(sema, body, derivation->outer);
    append_copy(sema, body, derivation->alias->epilogue);
}

static void run_before_next(struct sema *sema, struct node *node, const struct node *code)
{
    if (!node)
        return;
    VEC_EACH(child, &node->children) {
        if (*child && (*child)->kind == NODE_NEXT)
            *child = NODE_NEW(sema->arena, NODE_BLOCK, (*child)->span, node_clone(sema->arena, code), *child);
        else
            run_before_next(sema, *child, code);
    }
}

/* See tapsets/timing.stp. A handler that a site's test turns away is not a hit. */
static struct node *with_timing(struct sema *sema, struct node *body, const struct site *site)
{
    const struct node *end = site_locals_parse(sema, "__timing_add(__timing_start)\n");
    struct node *timed = node_leaf(sema->arena, NODE_BLOCK, body->span, NULL);
    append_copy(sema, timed, site_locals_parse(sema, "__timing_start = __monotonic_ns()\n"));
    struct node *counted = node_leaf(sema->arena, NODE_BLOCK, body->span, NULL);
    for (size_t i = 0; i < body->children.count; i++)
        node_append(sema->arena, i == 0 && site->test ? timed : counted, node_child(body, i));
    run_before_next(sema, counted, end);
    node_append_children(sema->arena, timed, counted);
    append_copy(sema, timed, end);
    return timed;
}

static struct node *join_bodies(struct sema *sema, const struct probe_decl *probe,
                                const struct derivation *derivation, const char *locals, const char *stores)
{
    struct node *body = node_leaf(sema->arena, NODE_BLOCK, probe->span, NULL);
    append_copy(sema, body, site_locals_parse(sema, locals));
    for (const struct derivation *each = derivation; each->alias; each = each->outer)
        append_copy(sema, body, each->alias->body);
    const size_t prologue_length = body->children.count;
    append_copy(sema, body, probe->body);
    append_epilogues(sema, body, derivation);
    append_copy(sema, body, site_locals_parse(sema, stores));
    prune_prologues(sema, body, prologue_length);
    return body;
}

struct handler *handler_for(struct sema *sema, const struct probe_decl *probe, struct derivation *derivation,
                            const struct site *site)
{
    if (sema->input->goal == GOAL_POINTS)
        return NULL;
    const char *variant = variant_of(sema, probe, derivation, site);
    const char *locals = site_locals_wanted(sema, probe, derivation, site);
    const char *stores = site_locals_stored(sema, probe, site);
    if (*locals)
        variant = arena_printf(sema->arena, "%s%s%s", variant, locals, stores);
    VEC_EACH(known, &derivation->handlers) {
        if (strcmp(known->variant, variant) == 0) {
            known->handler->places |= site->place;
            return known->handler;
        }
    }
    struct handler *handler = ARENA_NEW(sema->arena, struct handler);
    struct node *body = join_bodies(sema, probe, derivation, locals, stores);
    if (sema->input->times_handlers && sema->input->goal == GOAL_PROGRAM && !span_is_shipped(probe->span))
        body = with_timing(sema, body, site);
    body = specialise(sema, body, probe, site);
    *handler = (struct handler){routine_new(sema, ROUTINE_HANDLER, body), probe, .places = site->place};
    handler->routine->site = site;
    VEC_PUSH_IN(sema->arena, &sema->program->handlers, handler);
    VEC_PUSH_IN(sema->arena, &derivation->handlers, (struct handler_variant){variant, handler});
    return handler;
}
