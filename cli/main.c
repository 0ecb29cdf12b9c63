// SPDX-License-Identifier: GPL-2.0-only
#include "base/file.h"
#include "base/spelling.h"
#include "cli/commands.h"
#include "cli/complete.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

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
    for (const struct command *command = command_next(NULL); (command = command_next(command));)
        speller_consider(&speller, command->name);
    return speller.best ? error_hint(error_new("there is no command or file '%s'", word),
                                     "did you mean 'pmtap %s'?", speller.best)
                        : NULL;
}

/* Takes the command's name off the operands. After -e and the like, every operand is the script's. */
static struct error *choose_command(struct options *options, const struct command **command)
{
    string_vec *operands = &options->operands;
    *command = command_next(NULL);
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
    const struct command *end = chosen->scope & FOR_SCRIPT ? NULL : command_next(chosen);
    const char *label = "Usage:";
    for (const struct command *command = chosen; command != end; command = command_next(command)) {
        for (size_t i = 0; i < COUNT_OF(command->forms) && command->forms[i]; i++, label = "")
            printf("%-6s pmtap %s\n", label, command->forms[i]);
    }
    printf("\n%s\n\nOptions:\n", chosen->summary);
    options_print_help(stdout, chosen->scope);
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
    error = usage_check(options, command->scope);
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
    struct error *error = options_parse(FOR_PMTAP, argv + (argc > 0), &options);
    int status = error ? usage_report(error) : dispatch(&options);
    if (fflush(stdout) != 0 || ferror(stdout))
        return error_report(error_errno(errno, "cannot write the output"));
    return status;
}
