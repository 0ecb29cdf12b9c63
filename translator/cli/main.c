// SPDX-License-Identifier: GPL-2.0-only
#include "cli/commands.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct command {
    const char *name;
    enum command_id id;
    int (*run)(const struct options *options);
    const char *forms[3];
    const char *summary;
};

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
    {"vm",
     COMMAND_VM,
     cmd_vm,
     {"vm fetch [--debuginfo] GUEST...", "vm list", "vm run [OPTION...] -c CMD"},
     "Fetch or list the guests, or run a command in one."},
};

/* Takes the command's name off the operands. After -e and the like, every operand is the script's. */
static const struct command *choose_command(struct options *options)
{
    string_vec *operands = &options->operands;
    if (!operands->count || options->script || options->example)
        return commands;
    for (size_t i = 1; i < COUNT_OF(commands); i++) {
        if (strcmp(operands->items[0], commands[i].name) == 0) {
            memmove(operands->items, operands->items + 1, --operands->count * sizeof(*operands->items));
            return &commands[i];
        }
    }
    return commands;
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
    const struct command *command = choose_command(options);
    if (options->help) {
        print_help(command);
        return 0;
    }
    if (options->version) {
        puts(PACKAGE_STRING);
        return 0;
    }
    struct error *error = options_check(options, command->id);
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
    CLEANUP(options_free) struct options options = {0};
    struct error *error = options_parse(argc, argv, &options);
    int status = error ? usage_report(error) : dispatch(&options);
    if (fflush(stdout) != 0)
        return error_report(error_errno(errno, "cannot write the output"));
    return status;
}
