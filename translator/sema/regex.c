// SPDX-License-Identifier: GPL-2.0-only
#include "sema/regex.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define TEXT_OF(number) #number
#define LIMIT_TEXT(limit) TEXT_OF(limit)

enum {
    UNBOUNDED = -1,
    MOST_REPEATS = 255,
};

/* Until the end, a jump's operand is relative to the jump, so that steps can be moved and repeated. */
struct compiler {
    struct arena *arena;
    struct compiled_regex *regex;
    const char *at;
    const char *fault;
};

static const struct {
    const char *name;
    int (*holds)(int byte);
} classes[] = {
    {"[:alnum:]", isalnum}, {"[:alpha:]", isalpha}, {"[:blank:]", isblank}, {"[:cntrl:]", iscntrl},
    {"[:digit:]", isdigit}, {"[:graph:]", isgraph}, {"[:lower:]", islower}, {"[:print:]", isprint},
    {"[:punct:]", ispunct}, {"[:space:]", isspace}, {"[:upper:]", isupper}, {"[:xdigit:]", isxdigit},
};

/* The escapes that egrep and its like add. The capital letter is the opposite of each. */
static const struct {
    char letter;
    const char *members;
} shorthands[] = {{'d', "[:digit:]]"}, {'s', "[:space:]]"}, {'w', "[:alnum:]_]"}};

static void compile_alternatives(struct compiler *compiler);

static void fail(struct compiler *compiler, const char *fault)
{
    if (!compiler->fault)
        compiler->fault = fault;
}

static size_t here(const struct compiler *compiler)
{
    return compiler->regex->steps.count;
}

static void insert(struct compiler *compiler, size_t position, enum pt_regex_action action, long operand)
{
    struct pt_regex_step step = {(pt_u16)action, (pt_u16)operand};
    VEC_PUSH_IN(compiler->arena, &compiler->regex->steps, step);
    struct pt_regex_step *steps = compiler->regex->steps.items;
    memmove(steps + position + 1, steps + position, (here(compiler) - 1 - position) * sizeof(step));
    steps[position] = step;
    if (here(compiler) > PT_REGEX_MAX_STEPS)
        fail(compiler, "with its repeats written out, it is over the limit of " LIMIT_TEXT(
                           PT_REGEX_MAX_STEPS) " steps");
}

static void append(struct compiler *compiler, enum pt_regex_action action, long operand)
{
    insert(compiler, here(compiler), action, operand);
}

static void append_set(struct compiler *compiler, struct pt_byte_set set, bool negated)
{
    for (size_t i = 0; negated && i < COUNT_OF(set.bits); i++)
        set.bits[i] = ~set.bits[i];
    append(compiler, PT_REGEX_SET, (long)compiler->regex->sets.count);
    VEC_PUSH_IN(compiler->arena, &compiler->regex->sets, set);
}

static void add_byte(struct pt_byte_set *set, unsigned byte)
{
    set->bits[byte / 64] |= 1ULL << byte % 64;
}

static void read_class(struct compiler *compiler, struct pt_byte_set *set)
{
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (strncmp(compiler->at, classes[i].name, strlen(classes[i].name)) != 0)
            continue;
        for (unsigned byte = 0; byte < 0x80; byte++)
            if (classes[i].holds((int)byte))
                add_byte(set, byte);
        compiler->at += strlen(classes[i].name);
        return;
    }
    fail(compiler, "it names an unknown [:class:]");
}

static void read_range(struct compiler *compiler, struct pt_byte_set *set)
{
    unsigned first = (unsigned char)*compiler->at++, last = first;
    if (compiler->at[0] == '-' && compiler->at[1] && compiler->at[1] != ']') {
        last = (unsigned char)compiler->at[1];
        compiler->at += 2;
    }
    if (last < first)
        fail(compiler, "a range in it runs backwards");
    for (unsigned byte = first; byte <= last; byte++)
        add_byte(set, byte);
}

/* Reads the members of a bracket and its "]", which is a member itself when it comes first. */
static void compile_members(struct compiler *compiler, bool negated)
{
    struct pt_byte_set set = {{0}};
    do {
        if (!*compiler->at)
            fail(compiler, "a '[' has no ']'");
        else if (compiler->at[0] == '[' && compiler->at[1] == ':')
            read_class(compiler, &set);
        else if (compiler->at[0] == '[' && (compiler->at[1] == '.' || compiler->at[1] == '='))
            fail(compiler, "[.symbols.] and [=classes=] are not supported");
        else
            read_range(compiler, &set);
    } while (!compiler->fault && *compiler->at != ']');
    compiler->at += !compiler->fault;
    append_set(compiler, set, negated);
}

static void compile_escape(struct compiler *compiler)
{
    unsigned char letter = (unsigned char)*compiler->at;
    if (!letter) {
        fail(compiler, "it ends in a backslash");
        return;
    }
    const char *after = compiler->at + 1;
    for (size_t i = 0; i < COUNT_OF(shorthands); i++) {
        if (shorthands[i].letter == tolower(letter)) {
            compiler->at = shorthands[i].members;
            compile_members(compiler, isupper(letter));
            compiler->at = after;
            return;
        }
    }
    if (letter == 'n' || letter == 't')
        letter = letter == 'n' ? '\n' : '\t';
    else if (isalnum(letter))
        fail(compiler,
             "back-references, and escaped letters other than \\d \\s \\w \\n \\t, are not supported");
    append(compiler, PT_REGEX_BYTE, letter);
    compiler->at = after;
}

static void compile_group(struct compiler *compiler)
{
    long group = compiler->regex->group_count++;
    if (group >= PT_REGEX_MAX_GROUPS) {
        fail(compiler,
             "with the whole match, it is over the limit of " LIMIT_TEXT(PT_REGEX_MAX_GROUPS) " groups");
        return;
    }
    append(compiler, PT_REGEX_SAVE, 2 * group);
    compile_alternatives(compiler);
    append(compiler, PT_REGEX_SAVE, 2 * group + 1);
}

static void compile_atom(struct compiler *compiler)
{
    char first = *compiler->at++;
    if (first == '(') {
        compile_group(compiler);
        if (*compiler->at == ')')
            compiler->at++;
        else
            fail(compiler, "a '(' has no ')'");
    } else if (first == '[') {
        bool negated = *compiler->at == '^';
        compiler->at += negated;
        compile_members(compiler, negated);
    } else if (first == '\\') {
        compile_escape(compiler);
    } else if (first == '.') {
        append_set(compiler, (struct pt_byte_set){{0}}, true);
    } else if (first == '^' || first == '$') {
        append(compiler, first == '^' ? PT_REGEX_START : PT_REGEX_END, 0);
    } else if (strchr("*+?", first)) {
        fail(compiler, "a '*', '+' or '?' has nothing before it to repeat");
    } else {
        append(compiler, PT_REGEX_BYTE, (unsigned char)first);
    }
}

/* Replaces the steps from `start` on by that many copies of them. */
static void repeat(struct compiler *compiler, size_t start, long least, long most)
{
    long length = (long)(here(compiler) - start);
    AUTO_FREE struct pt_regex_step *atom = xcalloc((size_t)length + 1, sizeof(*atom));
    memcpy(atom, compiler->regex->steps.items + start, (size_t)length * sizeof(*atom));
    compiler->regex->steps.count = start;

    long copies = most != UNBOUNDED ? most : least ? least : 1;
    for (long copy = 0; copy < copies && !compiler->fault; copy++) {
        if (copy >= least)
            append(compiler, PT_REGEX_ALLOW, (copies - copy) * (length + 1) + (most == UNBOUNDED));
        for (long i = 0; i < length; i++)
            append(compiler, atom[i].action, atom[i].operand);
    }
    if (most == UNBOUNDED)
        append(compiler, PT_REGEX_PREFER, -length);
}

static long read_count(struct compiler *compiler, long otherwise)
{
    if (!isdigit((unsigned char)*compiler->at))
        return otherwise;
    char *end;
    long count = strtol(compiler->at, &end, 10);
    compiler->at = end;
    return count;
}

static bool read_repeat(struct compiler *compiler, long *least, long *most)
{
    char mark = *compiler->at;
    if (compiler->fault || !mark || !strchr("*+?{", mark))
        return false;
    compiler->at++;
    *least = mark == '+';
    *most = mark == '?' ? 1 : UNBOUNDED;
    if (mark != '{')
        return true;

    const bool is_empty = *compiler->at == '}';
    *least = *most = read_count(compiler, 0);
    if (*compiler->at == ',') {
        compiler->at++;
        *most = read_count(compiler, UNBOUNDED);
    }
    if (!is_empty && *compiler->at == '}' && *least <= MOST_REPEATS && *most <= MOST_REPEATS &&
        (*most == UNBOUNDED || *most >= *least))
        compiler->at++;
    else
        fail(compiler, "a count is written {N}, {N,} or {N,M}, with N <= M <= 255");
    return !compiler->fault;
}

static void compile_sequence(struct compiler *compiler)
{
    while (!compiler->fault && *compiler->at && *compiler->at != '|' && *compiler->at != ')') {
        size_t start = here(compiler);
        compile_atom(compiler);
        for (long least, most; read_repeat(compiler, &least, &most);)
            repeat(compiler, start, least, most);
    }
}

static void compile_alternatives(struct compiler *compiler)
{
    size_t start = here(compiler);
    compile_sequence(compiler);
    while (!compiler->fault && *compiler->at == '|') {
        compiler->at++;
        insert(compiler, start, PT_REGEX_ALLOW, (long)(here(compiler) - start) + 2);
        size_t jump = here(compiler);
        append(compiler, PT_REGEX_JUMP, 0);
        compile_sequence(compiler);
        compiler->regex->steps.items[jump].operand = (pt_u16)(here(compiler) - jump);
    }
}

const char *regex_compile(struct arena *arena, const char *pattern, struct compiled_regex *regex)
{
    struct compiler compiler = {.arena = arena, .regex = regex, .at = pattern};
    *regex = (struct compiled_regex){0};
    compile_group(&compiler);
    if (*compiler.at)
        fail(&compiler, "a ')' has no '('");
    append(&compiler, PT_REGEX_ACCEPT, 0);
    for (size_t i = 0; i < regex->steps.count; i++) {
        struct pt_regex_step *step = &regex->steps.items[i];
        if (step->action == PT_REGEX_JUMP || step->action == PT_REGEX_PREFER ||
            step->action == PT_REGEX_ALLOW)
            step->operand = (pt_u16)(step->operand + i);
    }
    return compiler.fault;
}
