// SPDX-License-Identifier: GPL-2.0-only
/* pmtap stat: writes the script that measures some functions, and runs it as any other. */
#include "base/strbuf.h"
#include "cli/commands.h"
#include "cli/passes.h"
#include "diag/spelling.h"

#include <fnmatch.h>
#include <string.h>

struct request {
    const char *word;
    char *module; /* NULL for anywhere */
    const char *name;
};

static struct error *parse_request(struct arena *arena, const char *word, struct request *request)
{
    const char *colon = strchr(word, ':');
    *request = (struct request){word, colon ? arena_strndup(arena, word, (size_t)(colon - word)) : NULL,
                                colon ? colon + 1 : word};
    /* Nothing else can be in a symbol's name or a glob, so nothing needs quoting in the script. */
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-*?[]!^:";
    if (word[strspn(word, allowed)] || !*request->name || strchr(request->name, ':') || colon == word)
        return error_hint(error_new("'%s' is not a function's name, a glob or MODULE:NAME", word),
                          "separate functions with spaces, and put a command after --");
    if (request->module && !strchr(request->module, '['))
        for (char *dash = request->module; (dash = strchr(dash, '-'));)
            *dash = '_';
    return NULL;
}

static struct error *check_module(struct target *target, const char *module)
{
    if (!module || strcmp(module, "kernel") == 0 || strpbrk(module, "*?["))
        return NULL;
    enum module_presence presence = target_module_presence(target, module);
    if (presence == MODULE_INSTALLED)
        return error_hint(error_new("the module %s is installed, but not loaded", module),
                          "load it first, with %s %s", target->emulated ? "--vm-module" : "modprobe", module);
    return presence == MODULE_UNKNOWN ? error_new("there is no module %s", module) : NULL;
}

static bool is_candidate(const struct request *request, const struct kernel_symbol *symbol)
{
    return strchr("tTwW", symbol->type) && strncmp(symbol->name, "__pfx_", strlen("__pfx_")) != 0 &&
           (!request->module || fnmatch(request->module, symbol->module ? symbol->module : "kernel", 0) == 0);
}

static bool name_matches(const char *pattern, const char *name)
{
    const char *suffix = strchr(name, '.');
    AUTO_FREE char *source_name = suffix ? xstrndup(name, (size_t)(suffix - name)) : NULL;
    return fnmatch(pattern, name, 0) == 0 || (source_name && fnmatch(pattern, source_name, 0) == 0);
}

static struct error *no_such_function(const struct request *request, const kernel_symbol_vec *symbols)
{
    struct speller speller = speller_start(request->name);
    VEC_EACH(symbol, symbols)
        if (is_candidate(request, symbol))
            speller_consider(&speller, symbol->name);
    struct error *error = error_new("no function matches '%s'", request->word);
    return speller.best
               ? error_hint(error, "did you mean '%s'?", speller.best)
               : error_hint(error, "a function that is always inlined has no symbol, and cannot be measured");
}

/* One probe, with a point for the kernel and for each module that has such a function. */
static struct error *write_probe(struct target *target, const struct request *request, const char *body,
                                 struct strbuf *script)
{
    const kernel_symbol_vec *symbols;
    TRY(check_module(target, request->module));
    TRY(target_symbols(target, &symbols));
    AUTO_VEC string_vec places = {0};
    VEC_EACH(symbol, symbols) {
        const char *place = symbol->module ? symbol->module : "";
        /* Each module's symbols are together. Code in brackets such as [bpf] belongs to no module. */
        if ((!places.count || strcmp(places.items[places.count - 1], place) != 0) &&
            is_candidate(request, symbol) && name_matches(request->name, symbol->name) &&
            (!*place || target_module_presence(target, place) == MODULE_LOADED))
            VEC_PUSH(&places, place);
    }
    if (!places.count)
        return no_such_function(request, symbols);

    VEC_EACH(place, &places) {
        strbuf_puts(script, place == places.items ? "probe " : ",\n      ");
        if (**place)
            strbuf_printf(script, "module(\"%s\")", *place);
        else
            strbuf_puts(script, "kernel");
        strbuf_printf(script, ".function(\"%s\")%s", request->name, places.count > 1 ? "?" : "");
    }
    strbuf_printf(script, " { %s }\n", body);
    return NULL;
}

static struct error *write_script(struct machine *machine, struct strbuf *script)
{
    const struct options *options = machine->options;
    bool selects = !options->all_tasks && (options->command || options->pid || options->trailing.count);
    VEC_EACH(word, &options->operands) {
        struct request request;
        TRY(parse_request(&machine->arena, *word, &request));
        TRY(write_probe(machine->target, &request, selects ? "if (__selected()) measure()" : "measure()",
                        script));
    }
    return NULL;
}

int cmd_stat(const struct options *options)
{
    if (!options->operands.count)
        return usage_report(error_new("name a function to measure, as in: pmtap stat vfs_read -- ls"));
    if (options->trailing.count && (options->command || options->pid))
        return usage_report(error_new("give only one of -c, -x and a command after --"));

    AUTO_MACHINE struct machine *machine = NULL;
    AUTO_STRBUF struct strbuf script = {0};
    struct error *error = machine_open(options, &machine) ?: machine_check(machine) ?: write_script(machine, &script);
    if (error)
        return error_report(error);
    if (options->last_pass == 5 && !options->command && !options->pid && !options->trailing.count &&
        !options->seconds)
        notice("measuring the whole machine until Ctrl-C");
    const struct script_text text = {"<stat>", script.data, script.length, .command = &options->trailing};
    return passes_run(options, &text, machine);
}
