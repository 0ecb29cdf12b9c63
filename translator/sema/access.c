// SPDX-License-Identifier: GPL-2.0-only
/* Finds the expressions that read the kernel, and follows each chain of "->", "[]", "&" and "$". */
#include "sema/lowering.h"

#include <string.h>

static bool is_call(const struct node *node, const char *name)
{
    return node->kind == NODE_CALL && strcmp(node->text, name) == 0;
}

/* Whether, before a "[", it names an array of the script's. */
static bool is_array_name(const struct node *node)
{
    return node->kind == NODE_NAME && !node->is_parenthesised;
}

static bool is_access(const struct node *node)
{
    if (node->kind == NODE_INDEX) {
        /* Not the script's own arrays, nor the buckets of its histograms, nor an unknown @name. */
        const struct node *base = node_child(node, 0);
        return !is_array_name(base) && (base->kind != NODE_CALL || base->text[0] != '@' ||
                                        is_typed_operator(base) || is_call(base, "@entry"));
    }
    return node->kind == NODE_CONTEXT || node->kind == NODE_MEMBER || node->kind == NODE_ADDRESS ||
           node->kind == NODE_PRETTY || is_typed_operator(node);
}

static bool is_group(const struct node *node)
{
    return node->kind == NODE_CONTEXT && node->text[1] == '$';
}

/* a[1][2], where `a` is the script's. */
static bool has_split_keys(const struct node *node)
{
    const struct node *base = node->kind == NODE_INDEX ? node_child(node, 0) : node;
    return base->kind == NODE_INDEX && (is_array_name(node_child(base, 0)) || has_split_keys(base));
}

static struct object refuse_split_keys(struct sema *sema, const struct node *node)
{
    return object_advise(object_refuse(sema, node->span, D_KEY_COUNT, "an array cannot hold arrays"),
                         "give it several keys, as in a[1, 2]");
}

static struct object follow(const struct specialiser *specialiser, struct node *node);

static struct object follow_index(const struct specialiser *specialiser, struct node *node)
{
    if (has_split_keys(node))
        return refuse_split_keys(specialiser->sema, node);
    struct object base = follow(specialiser, node_child(node, 0));
    if (node->children.count != 2 || node_child(node, 1)->kind == NODE_WILDCARD)
        return object_refuse(specialiser->sema, node->span, D_KEY_COUNT,
                             "an array of the kernel's takes one index");
    return object_element(specialiser->sema, base, specialise_node(specialiser, node_child(node, 1)),
                          node->span);
}

static struct object follow(const struct specialiser *specialiser, struct node *node)
{
    struct sema *sema = specialiser->sema;
    if (!is_access(node) || node->kind == NODE_PRETTY || is_group(node))
        return autocast(specialiser, specialise_node(specialiser, node));
    if (node->kind == NODE_CONTEXT)
        return root_context(specialiser, node);
    if (node->kind == NODE_CALL)
        return root_operator(specialiser, node);
    if (node->kind == NODE_INDEX)
        return follow_index(specialiser, node);
    struct object base = follow(specialiser, node_child(node, 0));
    if (node->kind == NODE_MEMBER)
        return object_member(sema, base, node->text, node->span);
    /* SystemTap writes a pointer of a given type as &@cast(p, "type"). */
    return is_call(node_child(node, 0), "@cast") ? base : object_address(sema, base);
}

static bool can_fault(const struct node *node)
{
    return node->kind == NODE_CALL && strcmp(node->text, "__dwarf_register") != 0;
}

static struct node *as_text(struct node *value, enum refused_kind kind)
{
    if (node_is_refused(value))
        value->number = kind;
    return value;
}

/* For --skip-badvars. The library's functions keep their faults, which some of them catch. */
static struct node *zero_on_fault(const struct specialiser *specialiser, struct node *value, struct span span)
{
    struct sema *sema = specialiser->sema;
    if (!sema->input->skip_bad_variables || (!specialiser->site && span_in_library(span)) ||
        !node_contains(value, can_fault))
        return value;
    struct node *guarded = BUILD_CALL(sema, span, "__or_else", value, build_constant(sema, span, 0));
    guarded->ctype = value->ctype;
    return guarded;
}

static struct node *lower_here(const struct specialiser *specialiser, struct node *node)
{
    struct node *base = node->kind == NODE_PRETTY ? node_child(node, 0) : node;
    const char *depth = base == node ? "" : node->text;
    if (is_group(base))
        return as_text(pretty_group(specialiser, base, depth), REFUSED_GROUP);
    struct object object = follow(specialiser, base);
    if (*depth)
        return as_text(pretty_object(specialiser->sema, object, depth), REFUSED_TEXT);
    return zero_on_fault(specialiser, object_value(specialiser->sema, object), node->span);
}

static bool needs_entry(const struct specialiser *specialiser, const struct node *node)
{
    const struct site *site = specialiser->site;
    const struct node *root = node_access_root(node);
    if (!site || site->place != PLACE_RETURN || specialiser->at_entry || root->kind != NODE_CONTEXT)
        return false;
    if (strcmp(root->text, "$$name") == 0 || strcmp(root->text, "$$provider") == 0)
        return false;
    return is_group(root) ? strcmp(root->text, "$$return") != 0
                          : frame_variable(specialiser->sema, site, root->text + 1) != NULL;
}

/*
 * In a .return probe the whole expression is read at entry. A fault there is kept until the handler uses the
 * value, so that a test of the pointer, or `try`, works as it does anywhere.
 */
static struct node *lower_at_entry(const struct specialiser *specialiser, struct node *node)
{
    struct sema *sema = specialiser->sema;
    if (!specialiser->probe)
        return object_advise(
                   object_refuse(sema, node->span, D_CONTEXT,
                                 "a function that a .return probe calls cannot read the parameters"),
                   "read them in the handler, and pass them as arguments")
            .refused;
    struct specialiser inner = *specialiser;
    inner.at_entry = true;
    bool is_text = node->kind == NODE_PRETTY || is_group(node);
    struct node *value = lower_here(&inner, node);
    struct span span = node->span;
    if (node_is_refused(value))
        return value;
    if (is_text || !node_contains(value, can_fault))
        return BUILD_CALL(sema, span, "@entry", value);
    struct node *attempt = build_operation(sema, build_local(sema, span, "__saved", value), OP_BIT_OR,
                                           build_constant(sema, span, 1));
    struct node *succeeded = BUILD_CALL(sema, span, "__or_else", attempt, build_constant(sema, span, 0));
    struct node *saved =
        NODE_NEW(sema->arena, NODE_CONDITIONAL, span, BUILD_CALL(sema, span, "@entry", succeeded),
                 BUILD_CALL(sema, span, "@entry", build_local(sema, span, "__saved", NULL)),
                 node_leaf(sema->arena, NODE_CALL, span, "__entry_fault"));
    saved->ctype = value->ctype;
    return saved;
}

static bool is_file_value(const struct specialiser *specialiser, const struct node *node)
{
    return specialiser->site && specialiser->site->family == PT_FAMILY_PROCFS && node->kind == NODE_CONTEXT &&
           strcmp(node->text, "$value") == 0;
}

/* @var("x") is another way to write $x, where the site has one. */
static void prefer_local(const struct specialiser *specialiser, struct node *node)
{
    struct node *root = (struct node *)node_access_root(node);
    if (!specialiser->site || !is_call(root, "@var") || root->children.count != 1)
        return;
    const struct node *name = node_child(root, 0);
    if (name->kind == NODE_STRING && frame_variable(specialiser->sema, specialiser->site, name->text))
        *root = (struct node){NODE_CONTEXT, .span = root->span,
                              .text = arena_printf(specialiser->sema->arena, "$%s", name->text)};
}

static struct object refuse_store(const struct specialiser *specialiser, const struct node *node)
{
    struct sema *sema = specialiser->sema;
    const struct node *place = node_child(node, 0);
    if (!guru_allows(sema, place->span) && sema->input->goal == GOAL_PROGRAM)
        return object_advise(
            object_refuse(sema, place->span, D_GURU, "changing the kernel's variables needs guru mode (-g)"),
            GURU_ADVICE);
    if (node->kind == NODE_DELETE || node->kind == NODE_AGGREGATE || node->op == OP_CONCATENATE ||
        place->kind == NODE_PRETTY || is_group(place))
        return object_refuse(sema, node->span, D_NOT_ASSIGNABLE,
                             "the kernel's variables can only be given a number");
    if (needs_entry(specialiser, place))
        return object_advise(object_refuse(sema, place->span, D_NOT_ASSIGNABLE,
                                           "a parameter cannot be changed once the function has returned"),
                             "to change what it pointed at, write @entry($NAME)->MEMBER");
    return (struct object){0};
}

static struct node *lower_store(const struct specialiser *specialiser, struct node *node)
{
    struct sema *sema = specialiser->sema;
    prefer_local(specialiser, node_child(node, 0));
    const struct object refused = refuse_store(specialiser, node);
    if (refused.refused)
        return refused.refused;
    const struct object place = follow(specialiser, node_child(node, 0));
    struct node *operand = node->kind == NODE_ASSIGN ? specialise_node(specialiser, node_child(node, 1))
                                                     : build_constant(sema, node->span, 1);
    return store_lower(specialiser, place, node, operand);
}

static struct node *lower_change(const struct specialiser *specialiser, struct node *node)
{
    struct sema *sema = specialiser->sema;
    const struct node *place = node_child(node, 0);
    if (has_split_keys(place))
        return refuse_split_keys(sema, place).refused;
    if (!is_file_value(specialiser, place))
        return lower_store(specialiser, node);
    if (specialiser->site->procfs.is_write || node->kind != NODE_ASSIGN ||
        (node->op != OP_NONE && node->op != OP_CONCATENATE))
        return object_refuse(sema, node->span, D_NOT_ASSIGNABLE,
                             "$value is set only with '=' or '.=', and only in a procfs read probe")
            .refused;
    return BUILD_CALL(sema, node->span, node->op == OP_NONE ? "__procfs_set" : "__procfs_append",
                      specialise_node(specialiser, node_child(node, 1)));
}

/* Only a variable that was given a value can be a pointer. Around an array's name, parentheses mean nothing.
 */
static void ignore_parentheses(const struct specialiser *specialiser, struct node *node)
{
    const bool has_place = node_changes_place(node) || node->kind == NODE_DELETE;
    struct node *root = (struct node *)node_access_root(has_place ? node_child(node, 0) : node);
    if (root->kind == NODE_NAME && !table_get(&specialiser->assignments->values, root->text))
        root->is_parenthesised = false;
}

struct node *access_lower(const struct specialiser *specialiser, struct node *node)
{
    ignore_parentheses(specialiser, node);
    if (is_call(node, "@entry") && node->children.count == 1) {
        struct specialiser inner = *specialiser;
        inner.at_entry = true;
        node->children.items[0] = specialise_node(&inner, node_child(node, 0));
        return node;
    }
    if ((node_changes_place(node) || node->kind == NODE_DELETE) && is_access(node_child(node, 0))) {
        struct node *change = lower_change(specialiser, node);
        return node->kind == NODE_DELETE
                   ? NODE_NEW(specialiser->sema->arena, NODE_EXPRESSION, node->span, change)
                   : change;
    }
    if (!is_access(node))
        return NULL;
    if (is_file_value(specialiser, node))
        return node_leaf(specialiser->sema->arena, NODE_CALL, node->span, "__procfs_value");
    prefer_local(specialiser, node);
    return (needs_entry(specialiser, node) ? lower_at_entry : lower_here)(specialiser, node);
}

struct node *access_guard(const struct specialiser *specialiser, struct node *body)
{
    struct sema *sema = specialiser->sema;
    const struct site *site = specialiser->site;
    if (!specialiser->probe || !site_text(site)->guard)
        return body;
    struct node *test = build_formula(sema, body->span, site_text(site)->guard);
    if (site->place == PLACE_RETURN)
        test = BUILD_CALL(sema, body->span, "@entry", test);
    return NODE_NEW(sema->arena, NODE_BLOCK, body->span,
                    NODE_NEW(sema->arena, NODE_IF, body->span, test, body));
}
