// SPDX-License-Identifier: GPL-2.0-only
#include "loader/settings.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A saved result can be shown as a trace later, so it logs calls too, but fewer. */
enum {
    CALLS_FOR_TRACE = 200000,
    CALLS_FOR_SAVING = 10000,
};

enum value_type {
    FLAG,
    TEXT,
    NUMBER,
    SECONDS,
    OWN_PID,
};

struct setting {
    const char *name, *value_name;
    enum value_type type;
    size_t offset;
    const char *help; /* NULL to leave it out of --help */
};

#define AT(member) offsetof(struct run_settings, member)

static const struct setting table[] = {
    {"-c", "CMD", TEXT, AT(shell_command), "run a shell command as the target, and stop when it ends"},
    {"-x", "PID", NUMBER, AT(pid), "make a process the target, and stop when it ends"},
    {"-T", "SECONDS", SECONDS, AT(seconds), "stop after this long"},
    {"-o", "FILE", TEXT, AT(presentation.output), "write to FILE instead of standard output"},
    {"-s", "MB", NUMBER, AT(buffer_mb), "the size of each CPU's output buffer"},
    {"-v", NULL, FLAG, AT(verbose), "list the sites that the kernel refused"},
    {"--format", "FORMAT", TEXT, AT(presentation.format), "how the result is printed"},
    {"--tree", NULL, FLAG, AT(presentation.tree), "show the table as a call tree"},
    {"--save", "FILE", TEXT, AT(presentation.save), "also write the result as JSON"},
    {"--log-calls", "N", NUMBER, AT(calls_to_log), "keep the first N calls one by one, for a trace"},
    {"--slowest", "N", NUMBER, AT(slowest), "keep the N most costly calls, with their callees"},
    {"--as-caller", NULL, FLAG, AT(as_caller), "under sudo, run the command as the user who called it"},
    {"--raw", NULL, FLAG, AT(raw), "leave the probes' own cost in"},
    {"--with-interrupts", NULL, FLAG, AT(with_interrupts), "leave the work of interrupts in"},
    {"--with-tracers", NULL, FLAG, AT(with_tracers), "leave other tracers' probes in"},
    {"--attach", "auto|kprobe", TEXT, AT(attach), "how functions are probed"},
    {"-h", NULL, FLAG, AT(help), NULL},
    {"--help", NULL, FLAG, AT(help), "print this help (also -h)"},
    {"--version", NULL, FLAG, AT(version), "print the version"},
    {"--frames-fd", "FD", NUMBER, AT(frames_fd), NULL},
    {"--relay-command", NULL, FLAG, AT(relay_command), NULL},
    {"--hide-notes", NULL, FLAG, AT(hides_notes), NULL},
    {"--emulated", NULL, FLAG, AT(emulated), NULL},
    {"--ignore-pid", "PID", OWN_PID, AT(own_pids), NULL},
};

void run_settings_print_help(void)
{
    puts("Usage: pmtap-run MODULE.ko [OPTION...] [NAME=VALUE...] [-- COMMAND]\n"
         "Loads a module that `pmtap -p4` built, prints its output and results, and unloads it.\n"
         "NAME=VALUE sets one of the script's global numbers or strings.\n\nOptions:");
    for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++) {
        AUTO_FREE char *usage =
            xasprintf("%s %s", setting->name, setting->value_name ? setting->value_name : "");
        if (setting->help)
            printf("  %-21s %s\n", usage, setting->help);
    }
}

static struct error *store(struct run_settings *settings, const struct setting *setting, const char *value)
{
    void *place = (char *)settings + setting->offset;
    char *end = NULL;
    if (setting->type == TEXT) {
        *(const char **)place = value;
    } else if (setting->type == SECONDS) {
        double seconds = *(double *)place = strtod(value, &end);
        if (*end || !(seconds > 0 && seconds <= 1e9))
            return error_new("%s takes a positive number of seconds, not '%s'", setting->name, value);
    } else {
        unsigned long number = strtoul(value, &end, 10);
        if (*end || end == value || number > INT_MAX)
            return error_new("%s takes a whole number, not '%s'", setting->name, value);
        if (setting->type == OWN_PID && settings->own_pid_count == PT_MAX_OWN_PIDS - 1)
            return error_new("%s is given too often", setting->name);
        ((unsigned *)place)[setting->type == OWN_PID ? settings->own_pid_count++ : 0] = (unsigned)number;
    }
    return NULL;
}

/* Moves `*argument` on to the last word that the option took. */
static struct error *parse_option(struct run_settings *settings, char ***argument)
{
    const char *word = **argument;
    for (const struct setting *setting = table; setting < table + COUNT_OF(table); setting++) {
        size_t length = strlen(setting->name);
        bool is_long = setting->name[1] == '-';
        const char *rest = word + length;
        if (strncmp(word, setting->name, length) != 0 ||
            (*rest && (setting->type == FLAG || (is_long && *rest != '='))))
            continue;
        if (setting->type == FLAG) {
            *((bool *)settings + setting->offset) = true;
            return NULL;
        }
        const char *value = *rest ? rest + is_long : *++*argument;
        return value ? store(settings, setting, value) : error_new("%s needs a value", setting->name);
    }
    return error_new("unknown option '%s'", word);
}

static struct error *complete(struct run_settings *settings)
{
    const struct format *format = format_find(settings->presentation.format);
    if (!settings->module && !settings->help && !settings->version)
        return error_new("no module is named");
    if (!format)
        return error_new("there is no format '%s'", settings->presentation.format);
    if (!!settings->shell_command + !!settings->command + !!settings->pid > 1)
        return error_new("give only one of -c, -x and a command after --");
    if (settings->attach && strcmp(settings->attach, "auto") != 0 && strcmp(settings->attach, "kprobe") != 0)
        return error_new("--attach takes auto or kprobe, not '%s'", settings->attach);
    if (settings->buffer_mb > PT_MAX_RING_SIZE >> 20)
        return error_new("-s takes at most %u", PT_MAX_RING_SIZE >> 20);
    if (settings->calls_to_log == UINT_MAX)
        settings->calls_to_log = settings->slowest             ? 0
                                 : format->shows_calls         ? CALLS_FOR_TRACE
                                 : settings->presentation.save ? CALLS_FOR_SAVING
                                                               : 0;
    settings->calls_to_keep = settings->calls_to_log;
    if (settings->slowest)
        settings->calls_to_log = INT_MAX;
    return NULL;
}

struct error *run_settings_parse(int argc, char **argv, struct run_settings *settings)
{
    *settings = (struct run_settings){.frames_fd = -1, .calls_to_log = UINT_MAX};
    for (char **argument = argv + 1; argument < argv + argc; argument++) {
        if (strcmp(*argument, "--") == 0) {
            settings->command = argument[1] ? argument + 1 : NULL;
            break;
        }
        if (**argument == '-')
            TRY(parse_option(settings, &argument));
        else if (settings->module && strchr(*argument, '='))
            VEC_PUSH(&settings->assignments, *argument);
        else if (settings->module)
            return error_new("unexpected argument '%s'", *argument);
        else
            settings->module = *argument;
    }
    return complete(settings);
}
