// SPDX-License-Identifier: GPL-2.0-only
#include "base/file.h"
#include "cli/commands.h"
#include "cli/complete.h"
#include "diag/spelling.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* The first row is the command that runs when none is named. */
static const struct command commands[] = {
    {"",
     COMMAND_SCRIPT,
     cmd_script,
     {"[OPTION...] FILE | - | -e SCRIPT [ARG...]"},
     "Run a script that probes the kernel and reads its counters."},

    {"stat",
     COMMAND_STAT,
     cmd_stat,
     {"stat FUNCTION... [OPTION...] [-- COMMAND]"},
     "Measure cycles, instructions and IPC per function. FUNCTION is a name or a glob, or MODULE:NAME."},
    {"sample",
     COMMAND_SAMPLE,
     cmd_sample,
     {"sample [FUNCTION...] [OPTION...] [-- COMMAND]"},
     "Show where an event falls, by function and, inside FUNCTION, by line and instruction."},
    {"stall",
     COMMAND_STALL,
     cmd_stall,
     {"stall FUNCTION [OPTION...] [-- COMMAND]"},
     "Find the instruction at which a function stalls. A command is run once for each round of the search."},
    {"report", COMMAND_REPORT, cmd_report, {"report SAVED.json [--format FORMAT]"}, "Print a saved result."},
    {"diff",
     COMMAND_DIFF,
     cmd_diff,
     {"diff OLD.json NEW.json [--fail-above EVENT=N%]"},
     "Compare the mean cost of a call in two saved results."},
    {"events",
     COMMAND_EVENTS,
     cmd_events,
     {"events [PATTERN] [--encode] [--pmu NAME]"},
     "List what can be counted, or print its encoding."},
    {"doctor",
     COMMAND_DOCTOR,
     cmd_doctor,
     {"doctor [OPTION...]"},
     "Say what this machine lacks for tracing, and how to mend it."},
    {"vm",
     COMMAND_VM,
     cmd_vm,
     {"vm fetch [--debuginfo] GUEST...", "vm list", "vm run [OPTION...] -c CMD"},
     "Fetch or list the guests, or run a command in one."},
};

const struct command *command_next(const struct command *previous)
{
    const struct command *next = previous ? previous + 1 : commands;
    return next < commands + COUNT_OF(commands) ? next : NULL;
}

const struct command *command_named(const char *name)
{
    for (size_t i = 1; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    }
    return NULL;
}

static void drop_first(string_vec *words)
{
    memmove(words->items, words->items + 1, --words->count * sizeof(*words->items));
}

/* A bare word that is neither a command nor a file was more likely meant as a command. */
static struct error *check_script_name(const char *word)
{
    if (strpbrk(word, "./") || strcmp(word, "-") == 0 || file_exists(word))
        return NULL;
    struct speller speller = speller_start(word);
    for (size_t i = 1; i < COUNT_OF(commands); i++)
        speller_consider(&speller, commands[i].name);
    return speller.best ? error_hint(error_new("there is no command or file '%s'", word),
                                     "did you mean 'pmtap %s'?", speller.best)
                        : NULL;
}

/* Takes the command's name off the operands. After -e and the like, every operand is the script's. */
static struct error *choose_command(struct options *options, const struct command **command)
{
    string_vec *operands = &options->operands;
    *command = commands;
    if (!operands->count || options->script || options->example || options->list || options->list_vars)
        return NULL;
    if (strcmp(operands->items[0], "help") == 0 && !file_exists("help")) {
        options->help = true;
        drop_first(operands);
        return choose_command(options, command);
    }
    if (!command_named(operands->items[0]))
        return check_script_name(operands->items[0]);
    *command = command_named(operands->items[0]);
    drop_first(operands);
    return NULL;
}

static void print_help(const struct command *chosen)
{
    const struct command *end = chosen == commands ? commands + COUNT_OF(commands) : chosen + 1;
    const char *label = "Usage:";
    for (const struct command *command = chosen; command < end; command++) {
        for (size_t i = 0; i < COUNT_OF(command->forms) && command->forms[i]; i++, label = "")
            printf("%-6s pmtap %s\n", label, command->forms[i]);
    }
    printf("\n%s\n\nOptions:\n", chosen->summary);
    options_print_help(stdout, chosen->id);
}

static int dispatch(struct options *options)
{
    const struct command *command;
    struct error *error = choose_command(options, &command);
    if (error)
        return usage_report(error);
    if (options->help) {
        print_help(command);
        return 0;
    }
    if (options->version) {
        puts(PACKAGE_STRING);
        return 0;
    }
    error = options_check(options, command->id);
    return error ? usage_report(error) : command->run(options);
}

/* Otherwise the next file to be opened would take the place of a stream that is closed. */
static void fill_standard_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != fd)
            return;
    }
}

int main(int argc, char *argv[])
{
    fill_standard_streams();
    if (argc > 1 && strcmp(argv[1], "--complete") == 0)
        return complete_words(&(string_vec){.items = (const char **)argv + 2, .count = (size_t)argc - 2});
    CLEANUP(options_free) struct options options = {0};
    struct error *error = options_parse(argc, argv, &options);
    int status = error ? usage_report(error) : dispatch(&options);
    if (fflush(stdout) != 0)
        return error_report(error_errno(errno, "cannot write the output"));
    return status;
}
