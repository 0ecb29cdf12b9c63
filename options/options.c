// SPDX-License-Identifier: GPL-2.0-only
/* The parser. */
#include "options/options.h"

#include "base/spelling.h"
#include "options/perf_options.h"
#include "options/rows.h"
#include "options/stap_options.h"

#include <string.h>

struct parser {
    unsigned scope;
    char *const *next; /* the words that are left, ended by NULL */
    struct options *options;
};

static struct error *refuse_unknown(unsigned scope, const char *name)
{
    const char *reason = stap_option_reason(name);
    if (reason)
        return error_new("SystemTap has the option '%s', and pmtap does not: %s", name, reason);
    struct speller speller = speller_start(name);
    for (const struct option_row *row = NULL; strlen(name) > strlen("-x") && (row = option_next(scope, row));)
        speller_consider(&speller, row->name);
    struct error *error = error_new("unknown option '%s'", name);
    return speller.best ? error_hint(error, "did you mean '%s'?", speller.best) : error;
}

static struct error *store_number(const struct option_row *row, const char *value, unsigned *number)
{
    const unsigned minimum = row->takes_zero ? 0 : 1;
    if (parse_count(value, minimum, row->maximum, number))
        return NULL;
    return error_new("%s needs a number from %u to %u, not '%s'", row->name, minimum, row->maximum, value);
}

static struct error *store(struct options *options, const struct option_row *row, const char *value)
{
    void *member = (char *)options + row->offset;
    switch (row->kind) {
    case OPTION_FLAG:
        *(bool *)member = true;
        break;
    case OPTION_TALLY:
        ++*(unsigned *)member;
        break;
    case OPTION_NUMBER:
        return store_number(row, value, member);
    case OPTION_TEXT:
    case OPTION_OPTIONAL_TEXT:
        if (row->joins && *(const char **)member)
            value = arena_printf(&options->arena, "%s,%s", *(const char **)member, value);
        *(const char **)member = value;
        break;
    case OPTION_LIST:
        VEC_PUSH_IN(&options->arena, (string_vec *)member, value);
        break;
    }
    return NULL;
}

/* `value` is what was attached to the option's name, or NULL. */
static struct error *take_option(struct parser *parser, const struct option_row *row, const char *value)
{
    struct options *options = parser->options;
    VEC_PUSH_IN(&options->arena, &options->given, {row, value ? NULL : *parser->next});
    if (value && !row->value_name)
        return error_new("%s takes no value", row->name);
    if (!value && option_needs_value(row)) {
        if (!*parser->next)
            return error_new("%s needs a value: %s %s", row->name, row->name, row->value_name);
        value = *parser->next++;
    }
    AUTO_STRBUF struct strbuf wanted = {0};
    if (value && row->check && !row->check(value, &wanted))
        return error_new("%s needs %s, not '%s'", row->name, strbuf_text(&wanted), value);
    return store(options, row, value ?: "");
}

/* NULL if there is none. After -e and the like, a command's name is only an argument of the script. */
static const struct option_row *find_row(const struct parser *parser, const char *name, const char *value)
{
    const struct options *options = parser->options;
    const char *command =
        options->operands.count && !options->script && !options->example ? options->operands.items[0] : NULL;
    return option_named(parser->scope, perf_option_name(command, name, value ?: *parser->next));
}

static struct error *parse_long(struct parser *parser, const char *word)
{
    const size_t length = strcspn(word, "=");
    AUTO_FREE char *name = xstrndup(word, length);
    const struct option_row *row = find_row(parser, name, NULL);
    if (!row)
        return refuse_unknown(parser->scope, name);
    return take_option(parser, row, word[length] ? word + length + 1 : NULL);
}

/* One word may hold several, as in -vvp4. */
static struct error *parse_short(struct parser *parser, const char *word)
{
    for (const char *letter = word + 1; *letter; letter++) {
        const char name[] = {'-', *letter, '\0'};
        const struct option_row *row = find_row(parser, name, letter[1] ? letter + 1 : NULL);
        if (!row)
            return refuse_unknown(parser->scope, name);
        if (option_needs_value(row))
            return take_option(parser, row, letter[1] ? letter + 1 : NULL);
        TRY(take_option(parser, row, NULL));
    }
    return NULL;
}

static void set_initial_values(struct options *options)
{
    *options = (struct options){0};
    for (const struct option_row *row = NULL; (row = option_next(FOR_PMTAP | FOR_RUNNER, row));)
        if (row->kind == OPTION_NUMBER)
            *(unsigned *)((char *)options + row->offset) = row->initial;
}

struct error *options_parse(unsigned scope, char *const words[], struct options *options)
{
    set_initial_values(options);
    struct parser parser = {scope, words, options};
    while (*parser.next) {
        const char *word = *parser.next++;
        if (strcmp(word, "--") == 0)
            break;
        if (word[0] != '-' || !word[1])
            VEC_PUSH_IN(&options->arena, &options->operands, word);
        else
            TRY(word[1] == '-' ? parse_long(&parser, word) : parse_short(&parser, word));
    }
    while (*parser.next)
        VEC_PUSH_IN(&options->arena, &options->trailing, *parser.next++);
    return NULL;
}

struct error *options_check_scope(const struct options *options, unsigned scope)
{
    VEC_EACH(given, &options->given) {
        if (!(given->row->takers & scope))
            return error_new("this command does not take the option '%s'", given->row->name);
        if (given->row->needs_vm && !options->vm.guest && !(scope & FOR_VM))
            return error_new("%s needs --vm", given->row->name);
    }
    return NULL;
}

const char *options_word_after(const struct options *options, const char *name)
{
    VEC_EACH(given, &options->given)
        if (given->next_word && strcmp(given->row->name, name) == 0)
            return given->next_word;
    return NULL;
}

void options_free(struct options *options)
{
    arena_free(&options->arena);
}
