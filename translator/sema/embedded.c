// SPDX-License-Identifier: GPL-2.0-only
/* Embedded C. It is not parsed: what sema needs to know of it comes from its comments and its identifiers. */
#include "sema/passes.h"

#include <ctype.h>
#include <string.h>

#define SPACES " \t\r\n"

static bool is_name_part(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

/* Returns what follows the next use of the identifier from `from` on, or NULL. */
static const char *find_identifier(const struct node *code, const char *from, const char *name)
{
    for (const char *at = from; (at = strstr(at, name)); at++)
        if ((at == code->text || !is_name_part(at[-1])) && !is_name_part(at[strlen(name)]))
            return at + strlen(name);
    return NULL;
}

bool embedded_mentions(const struct node *code, const char *name)
{
    return find_identifier(code, code->text, name) != NULL;
}

/* Finds the next comment that holds one word, and moves `*from` past it. Returns the word's length, or 0. */
static size_t next_mark(const char **from, const char **word)
{
    for (const char *at; (at = strstr(*from, "/*"));) {
        *word = at + 2 + strspn(at + 2, SPACES);
        const size_t length = strcspn(*word, SPACES "*");
        *from = *word + length + strspn(*word + length, SPACES);
        if (length && strncmp(*from, "*/", 2) == 0)
            return length;
    }
    return 0;
}

bool embedded_is_marked(const struct node *code, const char *word)
{
    const char *rest = code->text, *found;
    for (size_t length; (length = next_mark(&rest, &found));)
        if (length == strlen(word) && strncmp(found, word, length) == 0)
            return true;
    return false;
}

string_vec embedded_globals(struct arena *arena, const struct node *code, const char *verb)
{
    string_vec names = {0};
    const char *rest = code->text, *found, *prefix = arena_printf(arena, "pragma:%s:", verb);
    for (size_t length; (length = next_mark(&rest, &found));)
        if (length > strlen(prefix) && strncmp(found, prefix, strlen(prefix)) == 0)
            VEC_PUSH_IN(arena, &names, arena_strndup(arena, found + strlen(prefix), length - strlen(prefix)));
    return names;
}

bool embedded_returns_value(const struct node *body)
{
    for (const char *at = body->text; (at = find_identifier(body, at, "STAP_RETURN"));) {
        at += strspn(at, SPACES);
        if (*at == '(' && at[1 + strspn(at + 1, SPACES)] != ')')
            return true;
    }
    return embedded_mentions(body, "STAP_RETVALUE") || embedded_mentions(body, "__retvalue");
}

bool guru_allows(const struct sema *sema, struct span span)
{
    return sema->input->is_guru || span_is_trusted(span);
}

bool guru_require(struct sema *sema, struct span span, const char *what)
{
    if (guru_allows(sema, span) || sema->input->goal != GOAL_PROGRAM)
        return true;
    diag_error(sema->diags, span, D_GURU, "%s needs guru mode (-g)", what);
    diag_fix(sema->diags, GURU_ADVICE);
    return false;
}

static void refuse_in(struct sema *sema, const struct node *node)
{
    if (!node)
        return;
    if (node->kind == NODE_EMBEDDED_C)
        guru_require(sema, node->span, "embedded C");
    VEC_EACH(child, &node->children)
        refuse_in(sema, *child);
}

/* The script is refused for any that it has, even in a function that nothing calls. */
void embedded_check_script(struct sema *sema)
{
    const struct script *script = sema->input->script;
    if (sema->input->is_guru)
        return;
    VEC_EACH(code, &script->embedded_c)
        refuse_in(sema, *code);
    VEC_EACH(function, &script->functions)
        refuse_in(sema, (*function)->body);
    VEC_EACH(probe, &script->probes) {
        refuse_in(sema, (*probe)->body);
        refuse_in(sema, (*probe)->epilogue);
    }
}

static void check_globals(struct sema *sema, const struct node *node)
{
    if (!node)
        return;
    VEC_EACH(child, &node->children) {
        if (node->kind != NODE_EMBEDDED_C)
            check_globals(sema, *child);
        else if ((*child)->variable->is_statistic)
            diag_error(sema->diags, node->span, D_TYPE, "embedded C cannot reach '%s', which is a statistic",
                       (*child)->text);
    }
}

static bool is_embedded(const struct node *node)
{
    return node->kind == NODE_EMBEDDED_C;
}

bool embedded_is_compiled(const struct sema *sema)
{
    VEC_EACH(routine, &sema->program->routines)
        if (node_contains((*routine)->body, is_embedded))
            return true;
    return sema->input->is_guru;
}

void embedded_gather(struct sema *sema)
{
    if (!embedded_is_compiled(sema))
        return;
    VEC_EACH(routine, &sema->program->routines)
        check_globals(sema, (*routine)->body);
    /* A file comes after those that it uses, so the script's own is the last. */
    for (size_t i = sema->library.used.count; i--;)
        VEC_EACH(code, &sema->library.used.items[i]->script->embedded_c)
            VEC_PUSH_IN(sema->arena, &sema->program->outer_c, *code);
}
