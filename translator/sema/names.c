// SPDX-License-Identifier: GPL-2.0-only
/* Gives each name its variable, learns each variable's shape, and refuses what stands in the wrong place. */
#include "sema/passes.h"
#include "sema/regex.h"

#include <string.h>

enum access {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
    ACCESS_STATISTIC = 4,
    ACCESS_SLICE = 8, /* a key may be "*" */
};

struct namer {
    struct sema *sema;
    struct diagnostics *diags;
    struct routine *routine;
    unsigned loop_depth;
};

static void resolve_value(struct namer *namer, struct node *node);
static void resolve_statement(struct namer *namer, struct node *node);

struct variable *routine_add_local(struct sema *sema, struct routine *routine, const char *name,
                                   struct span span)
{
    struct variable *local = ARENA_NEW(sema->arena, struct variable);
    *local = (struct variable){.name = name, .span = span, .index = routine->locals.count};
    table_set(sema->arena, &routine->local_names, name, local);
    VEC_PUSH_IN(sema->arena, &routine->locals, local);
    return local;
}

static struct variable *bind_name(struct namer *namer, struct node *name, unsigned access)
{
    struct routine *routine = namer->routine;
    struct variable *variable = table_get(&routine->local_names, name->text);
    /* A handler joins code from several files, and one file's local must not hide another's private global.
     */
    if (!variable || !variable->is_parameter)
        variable = library_global(namer->sema, name->text, name->span, routine->kind == ROUTINE_FUNCTION)
                       ?: variable;
    if (!variable)
        variable = routine_add_local(namer->sema, routine, name->text, name->span);
    if (variable->global)
        VEC_PUSH_IN(namer->sema->arena, &routine->uses,
                    (struct global_use){variable, access & ACCESS_WRITE, false});
    variable->is_read |= access & ACCESS_READ;
    variable->is_written |= access & ACCESS_WRITE;
    variable->is_statistic |= access & ACCESS_STATISTIC;
    return name->variable = variable;
}

static bool require_global(struct namer *namer, const struct node *name, const char *what)
{
    if (name->variable->global)
        return true;
    struct speller speller = speller_start(name->text);
    if (diag_may_search(namer->diags, name->span))
        library_offer(namer->sema, &namer->sema->library.globals, name->span, &speller);
    diag_error(namer->diags, name->span, D_NOT_GLOBAL, "'%s' is used as %s, so it must be a global",
               name->text, what);
    diag_fix(namer->diags, "declare it outside any probe: global %s", name->text);
    diag_suggest(namer->diags, speller.best);
    return false;
}

static const char *describe_shape(struct arena *arena, size_t key_count)
{
    return key_count ? arena_printf(arena, "an array with %zu key%s", key_count, key_count == 1 ? "" : "s")
                     : "a scalar";
}

static void require_shape(struct namer *namer, const struct node *name, size_t key_count)
{
    struct arena *arena = namer->sema->arena;
    struct variable *variable = name->variable;
    const struct global_decl *global = variable->global;
    if (key_count && !require_global(namer, name, "an array"))
        return;
    if (key_count > PT_MAX_KEYS) {
        diag_error(namer->diags, name->span, D_KEY_COUNT, "an array has at most %d keys", PT_MAX_KEYS);
    } else if (global && (key_count ? global->initial != NULL : global->size || global->wraps)) {
        diag_error(namer->diags, name->span, D_KEY_COUNT, "'%s' is used as %s, but declared as %s",
                   name->text, describe_shape(arena, key_count), key_count ? "a scalar" : "an array");
        diag_note(namer->diags, global->span, "the declaration is here");
    } else if (!variable->has_shape) {
        variable->has_shape = true;
        variable->shape_span = name->span;
        variable->key_count = key_count;
        variable->keys = ARENA_ARRAY(arena, struct type_slot, key_count);
    } else if (variable->key_count != key_count) {
        diag_error(namer->diags, name->span, D_KEY_COUNT, "'%s' is used as %s, but it is %s", name->text,
                   describe_shape(arena, key_count), describe_shape(arena, variable->key_count));
        diag_note(namer->diags, variable->shape_span, "it is first used here");
    }
}

static void resolve_children(struct namer *namer, const struct node *node, size_t first, unsigned access)
{
    for (size_t i = first; i < node->children.count; i++)
        if (node_child(node, i)->kind != NODE_WILDCARD || !(access & ACCESS_SLICE))
            resolve_value(namer, node_child(node, i));
}

/* Whether the node is a value from the kernel that was not lowered to plain code, as none is in a condition.
 */
static bool refuse_kernel_value(struct namer *namer, const struct node *node)
{
    const struct node *root = node_access_root(node);
    const struct builtin *builtin = root->kind == NODE_CALL ? builtin_find(root->text) : NULL;
    if (root->kind == NODE_CONTEXT && root->refusal)
        refusal_report(namer->sema, root);
    else if (root->kind == NODE_CONTEXT || (builtin && builtin->form == FORM_TYPED) ||
             node->kind == NODE_MEMBER || node->kind == NODE_PRETTY || node->kind == NODE_ADDRESS)
        diag_error(namer->diags, node->span, D_MISPLACED, "the kernel's variables cannot be read here");
    else
        return false;
    return true;
}

/* A variable, or an element of an array. NULL after an error. */
static struct variable *resolve_place(struct namer *namer, struct node *place, unsigned access)
{
    if (refuse_kernel_value(namer, place))
        return NULL;
    bool has_keys = place->kind == NODE_INDEX ||
                    (place->kind == NODE_IN && (access & ACCESS_SLICE) && !(access & ACCESS_WRITE));
    struct node *name = has_keys ? node_child(place, 0) : place;
    if (name->kind != NODE_NAME) {
        diag_error(namer->diags, name->span, D_NOT_ASSIGNABLE, "expected %s here",
                   has_keys ? "the name of an array" : "a variable or an element of an array");
        return NULL;
    }
    struct variable *variable = bind_name(namer, name, access);
    if (has_keys || !(access & ACCESS_STATISTIC) || require_global(namer, name, "a statistic"))
        require_shape(namer, name, has_keys ? place->children.count - 1 : 0);
    if (has_keys)
        resolve_children(namer, place, 1, access);
    return variable;
}

static void require_literal(struct namer *namer, const struct node *call, size_t index, enum node_kind kind)
{
    const struct node *argument = node_child(call, index);
    if (argument->kind != kind)
        diag_error(namer->diags, argument->span, D_NOT_LITERAL, "this argument of %s must be a literal %s",
                   call->text, kind == NODE_STRING ? "string" : "number");
}

static void resolve_statistic_call(struct namer *namer, struct node *call)
{
    const struct builtin *builtin = call->call->builtin;
    struct variable *statistic = resolve_place(namer, node_child(call, 0), ACCESS_READ | ACCESS_STATISTIC);
    if (!statistic)
        return;
    if (builtin->form == FORM_HISTOGRAM)
        histogram_declare(namer->sema, statistic, call);
    else if (builtin->detail == PT_VARIANCE)
        statistic->stat.keeps_squares = true;
    /* SystemTap's second argument trades range for precision. Ours is exact without it. */
    if (builtin->form == FORM_EXTRACT && call->children.count > 1)
        require_literal(namer, call, 1, NODE_NUMBER);
}

static void resolve_entry(struct namer *namer, struct node *call)
{
    struct routine *routine = namer->routine;
    struct sema *sema = namer->sema;
    if (routine->kind != ROUTINE_HANDLER) {
        diag_error(namer->diags, call->span, D_CONTEXT,
                   "@entry can be used only in the handler of a .return probe itself");
        return;
    }
    if (!routine->entry)
        routine->entry =
            routine_new(sema, ROUTINE_ENTRY, node_leaf(sema->arena, NODE_LIST, call->span, NULL));
    routine->entry->site = routine->site;
    node_append(sema->arena, routine->entry->body, call);
}

static void resolve_call(struct namer *namer, struct node *node)
{
    if (refuse_kernel_value(namer, node))
        return;
    const struct builtin *builtin = call_bind(namer->sema, namer->routine, node) ? node->call->builtin : NULL;
    if (!builtin && node->text[0] == '@')
        return;
    switch (builtin ? builtin->form : FORM_PLAIN) {
    case FORM_EXTRACT:
    case FORM_HISTOGRAM:
        resolve_statistic_call(namer, node);
        return;
    case FORM_EVENT:
    case FORM_COUNTER:
        require_literal(namer, node, 0, NODE_STRING);
        return;
    case FORM_ENTRY:
        resolve_entry(namer, node);
        return;
    case FORM_DEFINED:
    case FORM_PROBEWRITE:
        diag_error(namer->diags, node->span, D_MISPLACED, "%s takes a variable, in a probe or an alias",
                   node->text);
        return;
    case FORM_PRINT:
        if (builtin->detail & (PRINT_FORMATTED | PRINT_DELIMITED))
            require_literal(namer, node, 0, NODE_STRING);
        break;
    default:
        break;
    }
    resolve_children(namer, node, 0, 0);
}

static void resolve_match(struct namer *namer, struct node *node)
{
    const struct node *pattern = node_child(node, 1);
    resolve_value(namer, node_child(node, 0));
    if (pattern->kind != NODE_STRING) {
        diag_error(namer->diags, pattern->span, D_NOT_LITERAL,
                   "a regular expression must be a literal string");
        return;
    }
    node->regex = ARENA_NEW(namer->sema->arena, struct compiled_regex);
    const char *fault = regex_compile(namer->sema->arena, pattern->text, node->regex);
    if (fault)
        diag_error(namer->diags, pattern->span, D_REGEX, "cannot use this regular expression: %s", fault);
}

/* `n++` alone does not count as reading n: a global that is only counted in is printed at the end. */
static void resolve_change(struct namer *namer, struct node *node, bool value_is_used)
{
    unsigned access = ACCESS_WRITE;
    if (node->kind == NODE_AGGREGATE)
        access |= ACCESS_STATISTIC;
    else if (value_is_used && node->op != OP_NONE)
        access |= ACCESS_READ;
    struct node *place = node_child(node, 0);
    const bool may_mean_test = value_is_used && node->kind == NODE_ASSIGN && node->op == OP_NONE;
    if (!resolve_place(namer, place, access) && may_mean_test && place->kind == NODE_CALL)
        diag_fix(namer->diags, "to compare, write '=='");
    resolve_children(namer, node, 1, 0);
}

static void offer_variable(struct namer *namer, struct node *code, const char *text, unsigned access)
{
    struct node *name = node_leaf(namer->sema->arena, NODE_NAME, code->span, text);
    bind_name(namer, name, access);
    VEC_EACH(known, &code->children)
        if ((*known)->variable == name->variable)
            return;
    node_append(namer->sema->arena, code, name);
}

static void offer_globals(struct namer *namer, struct node *code, const char *verb, unsigned access)
{
    const string_vec names = embedded_globals(namer->sema->arena, code, verb);
    VEC_EACH(name, &names) {
        if (library_global(namer->sema, *name, code->span, namer->routine->kind == ROUTINE_FUNCTION))
            offer_variable(namer, code, *name, access);
        else
            diag_error(namer->diags, code->span, D_UNKNOWN_GLOBAL,
                       "pragma:%s names '%s', which is not a global", verb, *name);
    }
}

static void resolve_embedded(struct namer *namer, struct node *code)
{
    struct routine *routine = namer->routine;
    if (!guru_require(namer->sema, code->span, "embedded C"))
        return;
    /* C may assign to a parameter, so it gets a copy. */
    if (routine->function && (code == routine->body || strstr(code->text, "STAP_ARG_")))
        VEC_EACH(parameter, &routine->function->parameters)
            offer_variable(namer, code, parameter->name, ACCESS_READ | ACCESS_WRITE);
    offer_globals(namer, code, "read", ACCESS_READ);
    offer_globals(namer, code, "write", ACCESS_WRITE);
    if (embedded_mentions(code, "CONTEXT"))
        routine->effects |= EFFECT_REGISTERS | EFFECT_POINT_NAMES;
}

static void resolve_value(struct namer *namer, struct node *node)
{
    if (node_changes_place(node)) {
        resolve_change(namer, node, true);
    } else if (node->kind == NODE_NAME ||
               (node->kind == NODE_INDEX && node_child(node, 0)->kind != NODE_CALL)) {
        resolve_place(namer, node, ACCESS_READ);
    } else if (node->kind == NODE_IN && node_child(node, 0)->kind != NODE_CALL) {
        resolve_place(namer, node, ACCESS_READ | ACCESS_SLICE);
    } else if (node->kind == NODE_CALL) {
        resolve_call(namer, node);
    } else if (node->kind == NODE_MATCH) {
        resolve_match(namer, node);
    } else if (node->kind == NODE_WILDCARD) {
        diag_error(namer->diags, node->span, D_MISPLACED,
                   "'*' can be a key only in 'in', 'delete' and 'foreach'");
    } else if (node->kind == NODE_EMBEDDED_C) {
        resolve_embedded(namer, node);
    } else if (!refuse_kernel_value(namer, node)) {
        resolve_children(namer, node, 0, 0);
    }
}

static void resolve_effect(struct namer *namer, struct node *node)
{
    if (node && node_changes_place(node))
        resolve_change(namer, node, false);
    else if (node)
        resolve_value(namer, node);
}

static void resolve_loop_body(struct namer *namer, struct node *body)
{
    namer->loop_depth++;
    resolve_statement(namer, body);
    namer->loop_depth--;
}

static void resolve_sort(struct namer *namer, const struct node *loop, struct variable *array)
{
    VEC_PUSH_IN(namer->sema->arena, &namer->routine->uses, (struct global_use){array, .sorts = true});
    if (!loop->text)
        return;
    const struct builtin *builtin = builtin_find(loop->text);
    if (!builtin || builtin->form != FORM_EXTRACT)
        diag_error(namer->diags, loop->span, D_UNKNOWN_FUNCTION,
                   "a foreach sorts by @count, @sum, @min, @max, @avg or @variance, not by %s", loop->text);
    else if (builtin->detail == PT_VARIANCE)
        array->stat.keeps_squares = true;
}

static void resolve_foreach(struct namer *namer, struct node *loop)
{
    struct node *array = node_child(loop, FOREACH_ARRAY), *slice = node_child(loop, FOREACH_SLICE);
    const struct node *keys = node_child(loop, FOREACH_KEYS);
    if (array->kind == NODE_CALL) {
        resolve_call(namer, array);
        if (keys->children.count != 1 || slice || loop->op != OP_NONE)
            diag_error(namer->diags, loop->span, D_HISTOGRAM,
                       "a foreach over buckets has one key, and no slice or order");
    } else {
        bind_name(namer, array, ACCESS_READ);
        require_shape(namer, array, keys->children.count);
        if (loop->op != OP_NONE && array->variable->global)
            resolve_sort(namer, loop, array->variable);
    }
    if (slice && slice->children.count != keys->children.count)
        diag_error(namer->diags, slice->span, D_KEY_COUNT,
                   "this slice needs one entry for each key of the loop");
    if (slice)
        resolve_children(namer, slice, 0, ACCESS_SLICE);
    if (node_child(loop, FOREACH_LIMIT))
        resolve_value(namer, node_child(loop, FOREACH_LIMIT));
    if (node_child(loop, FOREACH_VALUE))
        resolve_place(namer, node_child(loop, FOREACH_VALUE), ACCESS_WRITE);
    VEC_EACH(key, &keys->children)
        resolve_place(namer, *key, ACCESS_WRITE);
    resolve_loop_body(namer, node_child(loop, FOREACH_BODY));
}

static void resolve_delete(struct namer *namer, struct node *place)
{
    /* A whole variable may have any shape. */
    if (place->kind == NODE_NAME)
        bind_name(namer, place, ACCESS_WRITE);
    else
        resolve_place(namer, place, ACCESS_WRITE | ACCESS_SLICE);
}

static void resolve_statement(struct namer *namer, struct node *node)
{
    switch (node->kind) {
    case NODE_EXPRESSION:
        resolve_effect(namer, node_child(node, 0));
        break;
    case NODE_IF:
        for (size_t i = 0; i < node->children.count; i++)
            (if_child_is_condition(node, i) ? resolve_value : resolve_statement)(namer, node_child(node, i));
        break;
    case NODE_LOOP:
        resolve_effect(namer, node_child(node, LOOP_START));
        if (node_child(node, LOOP_CONDITION))
            resolve_value(namer, node_child(node, LOOP_CONDITION));
        resolve_effect(namer, node_child(node, LOOP_STEP));
        resolve_loop_body(namer, node_child(node, LOOP_BODY));
        break;
    case NODE_FOREACH:
        resolve_foreach(namer, node);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
        if (!namer->loop_depth)
            diag_error(namer->diags, node->span, D_MISPLACED, "'%s' is outside any loop", node->text);
        break;
    case NODE_RETURN:
        if (namer->routine->kind != ROUTINE_FUNCTION) {
            diag_error(namer->diags, node->span, D_MISPLACED, "'return' is outside any function");
            diag_fix(namer->diags, "'next' ends a probe's handler");
        } else if (node_child(node, 0)) {
            resolve_value(namer, node_child(node, 0));
        }
        break;
    case NODE_DELETE:
        resolve_delete(namer, node_child(node, 0));
        break;
    case NODE_TRY:
        resolve_statement(namer, node_child(node, 0));
        if (node_child(node, 1))
            resolve_place(namer, node_child(node, 1), ACCESS_WRITE);
        resolve_statement(namer, node_child(node, 2));
        break;
    case NODE_EMBEDDED_C:
        resolve_value(namer, node);
        break;
    default:
        VEC_EACH(statement, &node->children)
            resolve_statement(namer, *statement);
    }
}

/* A condition is evaluated again only when a global changes, so nothing else may decide it. */
static void check_condition(struct namer *namer, const struct node *node)
{
    bool is_local = node->kind == NODE_NAME && node->variable && !node->variable->global;
    bool calls = node->kind == NODE_CALL && !node_is_builtin(node, FORM_EXTRACT);
    if (is_local || calls || node_changes_place(node) || node->kind == NODE_MATCH ||
        node->kind == NODE_EMBEDDED_C) {
        diag_error(namer->diags, node->span, D_PROBE_CONDITION,
                   "the condition of a probe can only read globals");
        diag_fix(namer->diags, "test anything else in the handler: if (!(...)) next");
        return;
    }
    VEC_EACH(child, &node->children)
        check_condition(namer, *child);
}

void names_resolve(struct sema *sema, struct routine *routine)
{
    struct namer namer = {sema, sema->diags, routine, 0};
    if (routine->kind == ROUTINE_CONDITION) {
        resolve_value(&namer, routine->body);
        check_condition(&namer, routine->body);
    } else if (routine->kind == ROUTINE_ENTRY) {
        VEC_EACH(call, &routine->body->children)
            resolve_value(&namer, node_child(*call, 0));
    } else {
        resolve_statement(&namer, routine->body);
    }
}
