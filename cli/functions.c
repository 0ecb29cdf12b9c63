// SPDX-License-Identifier: GPL-2.0-only
#include "cli/functions.h"

#include "base/process.h"
#include "base/spelling.h"

#include <fnmatch.h>
#include <string.h>

static struct error *parse_request(struct arena *arena, const char *word, struct function_request *request)
{
    const char *colon = strchr(word, ':');
    char *module = colon ? arena_strndup(arena, word, (size_t)(colon - word)) : NULL;
    *request = (struct function_request){word, module, colon ? colon + 1 : word};
    /* Nothing else can be in a symbol's name or a glob, so nothing needs quoting in the script. */
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-*?[]!^:";
    if (word[strspn(word, allowed)] || !*request->name || strchr(request->name, ':') || colon == word)
        return error_hint(error_new("'%s' is not a function's name, a glob or MODULE:NAME", word),
                          "separate functions with spaces, and put a command after --");
    if (module && !strchr(module, '['))
        for (char *dash = module; (dash = strchr(dash, '-'));)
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

static bool is_candidate(const struct function_request *request, const struct kernel_symbol *symbol)
{
    return symbol_is_code(symbol) &&
           (!request->module || fnmatch(request->module, symbol->module ? symbol->module : "kernel", 0) == 0);
}

static struct error *no_such_function(const struct function_request *request,
                                      const kernel_symbol_vec *symbols)
{
    struct speller speller = speller_start(request->name);
    VEC_EACH(symbol, symbols)
        if (is_candidate(request, symbol))
            speller_consider(&speller, symbol->name);
    struct error *error = error_new("no function matches '%s'", request->word);
    AUTO_ARENA struct arena arena = {0};
    if (program_find(&arena, request->word))
        return error_hint(error, "to run it as the command, put -- before it");
    return speller.best
               ? error_hint(error, "did you mean '%s'?", speller.best)
               : error_hint(error, "a function that is always inlined has no symbol, and cannot be measured");
}

struct error *functions_find(struct machine *machine, const char *word, struct function_request *request,
                             matched_symbol_vec *matches)
{
    struct target *target = machine->target;
    const kernel_symbol_vec *symbols;
    TRY(parse_request(&machine->arena, word, request));
    TRY(check_module(target, request->module));
    TRY(target_symbols(target, &symbols));
    /* Code in brackets such as [bpf] belongs to no module. */
    VEC_EACH(symbol, symbols)
        if (is_candidate(request, symbol) && function_name_matches(request->name, symbol->name) &&
            (!symbol->module || target_module_presence(target, symbol->module) == MODULE_LOADED))
            VEC_PUSH_IN(&machine->arena, matches, symbol);
    return matches->count ? NULL : no_such_function(request, symbols);
}

const char *function_point(struct arena *arena, const char *module, const char *name)
{
    return module ? arena_printf(arena, "module(\"%s\").function(\"%s\")", module, name)
                  : arena_printf(arena, "kernel.function(\"%s\")", name);
}
