// SPDX-License-Identifier: GPL-2.0-only
#include "cli/complete.h"

#include "cli/commands.h"
#include "cli/examples.h"
#include "cli/machine.h"
#include "events/events.h"
#include "guests/fetch.h"
#include "options/values.h"
#include "results/format.h"

#include <string.h>

struct completion {
    struct arena arena;
    const struct command *command;
    struct options options; /* only those that choose the machine */
    const char *first_operand;
    const char *word; /* of which `typed` is the end that a candidate replaces */
    const char *typed;
    bool takes_files;
};

static void offer(const struct completion *completion, const char *candidate)
{
    if (strncmp(candidate, completion->typed, strlen(completion->typed)) == 0)
        printf("%.*s%s\n", (int)(completion->typed - completion->word), completion->word, candidate);
}

static void offer_all(const struct completion *completion, const string_vec *candidates)
{
    VEC_EACH(candidate, candidates)
        offer(completion, *candidate);
}

/* Keeps all up to the last of these separators. */
static void skip_past(struct completion *completion, const char *separators)
{
    for (const char *found; (found = strpbrk(completion->typed, separators));)
        completion->typed = found + 1;
}

/* A key press must not start a download. */
static struct machine *open_machine(struct completion *completion)
{
    const char *name = completion->options.vm.guest;
    const struct guest *guest = NULL;
    struct guest_files files = {0};
    struct machine *machine = NULL;
    if (name)
        error_free(guest_find(name, &guest) ?: fetch_look(&completion->arena, guest, &files));
    if (!name || files.release)
        error_free(machine_open(&completion->options, &machine));
    return machine;
}

static void offer_functions(struct completion *completion)
{
    AUTO_MACHINE struct machine *machine = open_machine(completion);
    const kernel_symbol_vec *symbols = NULL;
    const char *module = completion->typed;
    skip_past(completion, ":");
    const size_t module_length = (size_t)(completion->typed - module);
    /* The whole kernel would be no help, and the shell is slow to take it. */
    if (machine && (module_length || *completion->typed))
        error_free(target_symbols(machine->target, &symbols));
    for (size_t i = 0; symbols && i < symbols->count; i++) {
        const struct kernel_symbol *symbol = &symbols->items[i];
        const char *owner = symbol->module ?: "kernel";
        bool is_elsewhere = module_length && (strlen(owner) != module_length - 1 ||
                                              strncmp(owner, module, strlen(owner)) != 0);
        if (symbol_is_code(symbol) && !is_elsewhere && !strchr(symbol->name, '.'))
            offer(completion, symbol->name);
    }
}

static void offer_events(struct completion *completion)
{
    AUTO_MACHINE struct machine *machine = open_machine(completion);
    event_listing_vec events = {0};
    skip_past(completion, ",");
    if (machine)
        error_free(events_list(&completion->arena, machine->target, NULL, &events));
    VEC_EACH(event, &events)
        offer(completion, event->name);
}

static void offer_guests(struct completion *completion)
{
    for (const struct guest *guest = guest_next(NULL); guest; guest = guest_next(guest))
        offer(completion, guest->name);
}

static void offer_examples(struct completion *completion)
{
    string_vec names = {0};
    error_free(examples_names(&completion->arena, &names));
    offer_all(completion, &names);
}

static void offer_formats(struct completion *completion)
{
    for (const struct format *format = format_next(NULL); format; format = format_next(format))
        offer(completion, format->name);
}

static void offer_splits(struct completion *completion)
{
    for (unsigned split = PT_NO_SPLIT + 1; split < PT_SPLIT_COUNT; split++)
        offer(completion, split_names[split]);
}

static void offer_files(struct completion *completion)
{
    completion->takes_files = true;
}

static void offer_vm_words(struct completion *completion)
{
    if (!completion->first_operand)
        offer_all(completion, &(string_vec){(const char *[]){"fetch", "list", "run"}, 3, 3});
    else if (strcmp(completion->first_operand, "fetch") == 0)
        offer_guests(completion);
}

/* By the word that stands for it in --help, or by the option where that word says too little. */
static const struct {
    const char *name;
    void (*offer)(struct completion *completion);
} kinds[] = {
    {"FUNCTION", offer_functions}, {"PATTERN", offer_events}, {"A,B,...", offer_events},
    {"EVENT=", offer_events},      {"GUEST", offer_guests},   {"--example", offer_examples},
    {"FORMAT", offer_formats},     {"--by", offer_splits},    {"FILE", offer_files},
    {"PATH", offer_files},         {"DIR", offer_files},      {"BUILD_TREE", offer_files},
    {".json", offer_files},
};

/* Takes the kind that the description names first. */
static void offer_kind(struct completion *completion, const char *description)
{
    const char *earliest = NULL;
    size_t chosen = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *found = strstr(description, kinds[i].name);
        if (found && (!earliest || found < earliest)) {
            earliest = found;
            chosen = i;
        }
    }
    if (earliest)
        kinds[chosen].offer(completion);
}

static void offer_value(struct completion *completion, const char *option, const char *value_name)
{
    offer_kind(completion, arena_printf(&completion->arena, "%s %s", option, value_name));
}

static void offer_option(struct completion *completion)
{
    const char *option = arena_strndup(&completion->arena, completion->word, strcspn(completion->word, "="));
    if (strchr(completion->word, '=')) {
        completion->typed += strlen(option) + 1;
        offer_value(completion, option, options_value_name(FOR_PMTAP, option, NULL) ?: "");
        return;
    }
    string_vec names = {0};
    options_list(&completion->arena, completion->command->scope, &names);
    offer_all(completion, &names);
}

static void offer_operand(struct completion *completion)
{
    const struct command *script = command_next(NULL);
    if (completion->command == script && !completion->first_operand)
        for (const struct command *command = command_next(script); command; command = command_next(command))
            offer(completion, command->name);
    if (completion->command->scope & FOR_VM)
        offer_vm_words(completion);
    else
        offer_kind(completion, completion->command->forms[0]);
}

static void note_word(struct completion *completion, const char *word)
{
    if (strcmp(word, "--vm") == 0)
        completion->options.vm.guest = "";
    else if (strncmp(word, "--vm=", strlen("--vm=")) == 0)
        completion->options.vm.guest = word + strlen("--vm=");
    if (*word == '-' || completion->first_operand)
        return;
    if (completion->command == command_next(NULL) && command_named(word))
        completion->command = command_named(word);
    else
        completion->first_operand = word;
}

static void complete(struct completion *completion, const char *const *word, const char *const *last)
{
    for (; word < last; word++) {
        bool is_needed = false;
        const char *value_name = options_value_name(FOR_PMTAP, *word, &is_needed);
        if (strcmp(*word, "--") == 0) {
            offer_files(completion);
            return;
        }
        if (word + 1 == last && (is_needed || (strcmp(*word, "--example") == 0 && **last != '-'))) {
            offer_value(completion, *word, value_name);
            return;
        }
        note_word(completion, *word);
        word += is_needed;
    }
    (*completion->word == '-' ? offer_option : offer_operand)(completion);
}

int complete_words(const string_vec *words)
{
    if (!words->count)
        return 0;
    const char *const *last = &words->items[words->count - 1];
    struct completion completion = {.command = command_next(NULL), .word = *last, .typed = *last};
    error_free(options_parse(FOR_PMTAP, (char *[]){NULL}, &completion.options));
    complete(&completion, words->items, last);
    arena_free(&completion.arena);
    return completion.takes_files ? COMPLETE_FILES : 0;
}
