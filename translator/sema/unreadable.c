// SPDX-License-Identifier: GPL-2.0-only
/* The cases in which a value that cannot be read from the kernel is no error. */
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

/* Whether a literal, such as a script's argument, keeps the children after this one from running. */
static bool ends_choice(const struct node *node, size_t index)
{
    if (node->kind == NODE_CHAIN) {
        const struct node *operand = index ? node_child(node_child(node, index), 0) : node_child(node, 0);
        return operand->kind == NODE_NUMBER && node_child(node, 1)->op == (operand->number ? OP_OR : OP_AND);
    }
    return (node->kind == NODE_IF || node->kind == NODE_CONDITIONAL) && index % 2 &&
           node_child(node, index - 1)->kind == NODE_NUMBER && node_child(node, index - 1)->number;
}

static bool is_never_chosen(const struct node *node, size_t index)
{
    return (node->kind == NODE_IF || node->kind == NODE_CONDITIONAL) && index % 2 &&
           node_child(node, index - 1)->kind == NODE_NUMBER && !node_child(node, index - 1)->number;
}

static struct node *stand_in(struct sema *sema, const struct node *refused)
{
    return refused->number == REFUSED_NUMBER ? build_constant(sema, refused->span, 0)
                                             : node_leaf(sema->arena, NODE_STRING, refused->span, "?");
}

static struct node *substitute(const struct specialiser *specialiser, struct node *node, bool is_dead)
{
    struct sema *sema = specialiser->sema;
    if (!node)
        return NULL;
    bool rest_is_dead = is_dead;
    for (size_t i = 0; i < node->children.count; i++) {
        node->children.items[i] =
            substitute(specialiser, node_child(node, i), rest_is_dead || is_never_chosen(node, i));
        rest_is_dead |= ends_choice(node, i);
    }
    if (!node_is_unreadable(node))
        return node;
    if (is_dead && !sema->input->unoptimized)
        return stand_in(sema, node);
    const struct probe_miss *miss = node->refusal;
    bool is_text = node->number != REFUSED_NUMBER;
    if (is_stray_group(specialiser, node))
        diag_warning(sema->diags, miss->span, W_UNREADABLE,
                     "some of the functions that match have no known variables, so this is \"?\" there");
    else if (sema->input->skip_bad_variables)
        diag_warning(sema->diags, miss->span, W_UNREADABLE, "%s; it reads as %s", miss->message,
                     is_text ? "\"?\"" : "0");
    else
        return node;
    if (miss->fix)
        diag_fix(sema->diags, "%s", miss->fix);
    return stand_in(sema, node);
}

struct node *unreadable_excuse(const struct specialiser *specialiser, struct node *body)
{
    if (specialiser->sema->input->goal != GOAL_PROGRAM || !node_contains(body, node_is_unreadable))
        return body;
    prune_unreadable(specialiser->sema, body);
    return substitute(specialiser, body, false);
}
