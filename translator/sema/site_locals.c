// SPDX-License-Identifier: GPL-2.0-only
/* The locals that a site offers, as an alias's prologue would. Only those that a handler names are computed.
 */
#include "sema/passes.h"
#include "syntax/printer.h"

#include <string.h>

enum {
    NAMED = 1,
    ASSIGNED = 2,
};

static bool is_name(const struct node *node, const char *name)
{
    return node && node->kind == NODE_NAME && strcmp(node->text, name) == 0;
}

static unsigned uses_in(const struct node *node, const char *name)
{
    if (!node)
        return 0;
    unsigned uses = is_name(node, name) ? NAMED : 0;
    if (node_changes_place(node) && is_name(node_child(node, 0), name))
        uses |= ASSIGNED;
    VEC_EACH(child, &node->children)
        uses |= uses_in(*child, name);
    return uses;
}

static bool is_wanted(struct sema *sema, const struct probe_decl *probe, const struct derivation *derivation,
                      const struct site *site, const struct site_local *local)
{
    if (sema->input->goal == GOAL_VARIABLES)
        return true;
    unsigned uses = uses_in(probe->body, local->name);
    for (; derivation->alias; derivation = derivation->outer)
        uses |=
            uses_in(derivation->alias->body, local->name) | uses_in(derivation->alias->epilogue, local->name);
    /* A global keeps its name. For one of the script's, the local takes another, and aliases can still use
     * it. */
    if (only_script_declares(sema, local->name, (struct span){0}))
        return uses != 0;
    const struct definition *global = uses ? library_find(sema, &sema->library.globals, local->name) : NULL;
    if (global && global->unit->script->source == probe->span.source)
        return false;
    /* SystemTap has no arguments at a return, so a script may well have a variable of its own by that name.
     */
    return uses && !((uses & ASSIGNED) && site->place == PLACE_RETURN && local->is_argument);
}

const char *site_locals_wanted(struct sema *sema, const struct probe_decl *probe,
                               const struct derivation *derivation, const struct site *site)
{
    AUTO_STRBUF struct strbuf code = {0};
    if (site->test)
        strbuf_printf(&code, "if (!%s) next;\n", site->test);
    VEC_EACH(local, &site->locals) {
        if (!is_wanted(sema, probe, derivation, site, local))
            continue;
        strbuf_printf(&code, "%s = ", local->name);
        print_expression(&code, local->value);
        strbuf_puts(&code, ";\n");
    }
    return code.length ? arena_strdup(sema->arena, code.data) : "";
}

const char *site_locals_stored(struct sema *sema, const struct probe_decl *probe, const struct site *site)
{
    AUTO_STRBUF struct strbuf code = {0};
    VEC_EACH(local, &site->locals) {
        if (!sema->input->is_guru || !local->store || !(uses_in(probe->body, local->name) & ASSIGNED))
            continue;
        strbuf_printf(&code, "if (%s != ", local->name);
        print_expression(&code, local->value);
        strbuf_printf(&code, ") %s;\n", local->store);
    }
    return code.length ? arena_strdup(sema->arena, code.data) : "";
}

const struct node *site_locals_parse(struct sema *sema, const char *code)
{
    if (!*code)
        return NULL;
    const char *text = arena_printf(sema->arena, "probe never {\n%s}\n", code);
    struct source *source = source_new(sema->arena, "<the probe's variables>", text, strlen(text));
    source->is_library = source->is_shipped = true;
    struct script *script = parse_script(sema->input->syntax, source);
    return script ? script->probes.items[0]->body : NULL;
}
