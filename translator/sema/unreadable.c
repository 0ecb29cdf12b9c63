// SPDX-License-Identifier: GPL-2.0-only
/* The cases in which a value that cannot be read from the kernel is a warning, and not an error. */
#include "sema/lowering.h"

/* The other refusals are mistakes on any kernel. */
bool node_is_unreadable(const struct node *node)
{
    if (!node_is_refused(node))
        return false;
    enum diag_tag tag = node->refusal->tag;
    return tag == D_NO_VARIABLE || tag == D_NO_MEMBER || tag == D_UNAVAILABLE || tag == D_NEEDS_DWARF;
}

/* Nearly any wildcard meets a function that BTF does not describe, which should not cost the others. */
static bool is_stray_group(const struct specialiser *specialiser, const struct node *node)
{
    const struct site *site = specialiser->site;
    return node->number == REFUSED_GROUP && site && site->from_wildcard &&
           site_frame(&specialiser->sema->resolver, site)->miss.message;
}

static struct node *substitute(const struct specialiser *specialiser, struct node *node)
{
    struct sema *sema = specialiser->sema;
    if (!node)
        return NULL;
    for (size_t i = 0; i < node->children.count; i++)
        node->children.items[i] = substitute(specialiser, node_child(node, i));
    if (!node_is_unreadable(node))
        return node;
    const struct probe_miss *miss = node->refusal;
    bool is_text = node->number != REFUSED_NUMBER;
    if (is_stray_group(specialiser, node))
        diag_warning(sema->diags, miss->span, W_UNREADABLE, "%s, so this is \"?\" there",
                     "some of the functions that match have no known variables");
    else if (sema->input->skip_bad_variables)
        diag_warning(sema->diags, miss->span, W_UNREADABLE, "%s; it reads as %s", miss->message,
                     is_text ? "\"?\"" : "0");
    else
        return node;
    if (miss->fix)
        diag_fix(sema->diags, "%s", miss->fix);
    return is_text ? node_leaf(sema->arena, NODE_STRING, node->span, "?")
                   : build_constant(sema, node->span, 0);
}

struct node *unreadable_excuse(const struct specialiser *specialiser, struct node *body)
{
    if (specialiser->sema->input->goal != GOAL_PROGRAM || !node_contains(body, node_is_unreadable))
        return body;
    prune_unreadable(specialiser->sema, body);
    return substitute(specialiser, body);
}
