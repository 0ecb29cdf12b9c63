// SPDX-License-Identifier: GPL-2.0-only
#include "loader/settings.h"

#include "base/loading.h"
#include "base/process.h"
#include "results/format.h"

#include <stdlib.h>
#include <string.h>

/* A saved result can be shown as a trace later, so it logs calls too, but fewer. */
enum {
    CALLS_FOR_TRACE = 200000,
    CALLS_FOR_SAVING = 10000,
};

void run_settings_print_help(void)
{
    puts("Usage: pmtap-run MODULE.ko [OPTION...] [NAME=VALUE...] [-- COMMAND]\n"
         "Loads a module that `pmtap -p4` built, prints its output and results, and unloads it.\n"
         "NAME=VALUE sets one of the script's global numbers or strings.\n\nOptions:");
    options_print_help(stdout, FOR_RUNNER);
}

static struct error *take_operands(struct run_settings *settings)
{
    struct options *options = &settings->options;
    VEC_EACH(word, &options->operands) {
        if (!settings->module)
            settings->module = *word;
        else if (strchr(*word, '='))
            VEC_PUSH_IN(&options->arena, &settings->assignments, *word);
        else
            return error_new("unexpected argument '%s'", *word);
    }
    return settings->module || options->help || options->version ? NULL : error_new("no module is named");
}

static unsigned calls_to_keep(const struct options *options)
{
    if (options->log_calls != OPTION_NOT_GIVEN)
        return options->log_calls;
    if (options->slowest)
        return 0;
    return format_find(options->format)->shows_calls ? CALLS_FOR_TRACE : options->save ? CALLS_FOR_SAVING : 0;
}

struct error *run_settings_parse(char *const words[], struct run_settings *settings)
{
    *settings = (struct run_settings){.in_guest = getenv(GUEST_VARIABLE) != NULL};
    struct options *options = &settings->options;
    TRY(options_parse(FOR_RUNNER, words, options));
    TRY(take_operands(settings));
    if (!!options->command + !!options->trailing.count + !!options->pid > 1)
        return error_new("give only one of -c, -x and a command after --");
    argv_finish(&options->arena, &options->trailing);
    settings->seconds = options->seconds ? strtod(options->seconds, NULL) : 0;
    settings->calls_to_keep = calls_to_keep(options);
    return NULL;
}
