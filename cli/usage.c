// SPDX-License-Identifier: GPL-2.0-only
#include "cli/usage.h"

#include "guests/guests.h"
#include "results/selection.h"

#include <string.h>

/* As an argument of a script, the name would leave it to run in the default guest without a word. */
static struct error *refuse_guest_name(const char *word)
{
    for (const struct guest *guest = guest_next(NULL); word && guest; guest = guest_next(guest))
        if (strcmp(word, guest->name) == 0)
            return error_hint(error_new("--vm takes its guest after an '='"), "write --vm=%s", word);
    return NULL;
}

/* Before the run, which may be long. A saved result names its own events. */
static struct error *check_sort(const struct options *options, unsigned scope)
{
    if (!options->sort || scope & FOR_REPORT)
        return NULL;
    AUTO_FREE char *events = xasprintf("%s,cpu-ns", options->events ?: "cycles,instructions");
    return selection_check(&(struct selection){.sort = options->sort},
                           scope & FOR_SAMPLE ? RESULT_SAMPLES : RESULT_PROFILE, events);
}

struct error *usage_check(const struct options *options, unsigned scope)
{
    TRY(refuse_guest_name(options_word_after(options, "--vm")));
    TRY(options_check_scope(options, scope));
    if (!!options->script + !!options->example + !!options->list + !!options->list_vars > 1)
        return error_new("give only one of -e, --example, -l and -L");
    if (options->command && options->pid)
        return error_new("give only one of -c and -x");
    if (options->as_caller && options->vm.guest)
        return error_new("--as-caller cannot go with --vm: a guest has no user but root");
    if (!options->sign_key != !options->sign_cert)
        return error_new("--sign-key and --sign-cert go together");
    if (options->stat_module &&
        (options->last_pass < 5 || options->module_name || options->keep || options->sign_key))
        return error_new("--module builds nothing, so it cannot go with -p, -m, -k or --sign-key");
    if (!(scope & FOR_SCRIPT) && options_word_after(options, "-p") && options->last_pass < 3)
        notice("notice: -p %u stops after that pass; to measure process %u, use -x %u", options->last_pass,
               options->last_pass, options->last_pass);
    return check_sort(options, scope);
}

int usage_report(struct error *error)
{
    error_report(error->hint ? error : error_hint(error, "'pmtap --help' lists the commands and options"));
    return EXIT_USAGE;
}
