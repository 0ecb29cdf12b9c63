// SPDX-License-Identifier: GPL-2.0-only
#include "cli/functions.h"

#include "base/process.h"
#include "base/spelling.h"
#include "target/arch.h"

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
    if (presence != MODULE_UNKNOWN)
        return NULL;
    return error_hint(error_new("there is no module %s", module),
                      "a function or a system call needs only its name, as in vfs_read or openat; a "
                      "tracepoint needs a script");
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

static void find_matches(struct machine *machine, const kernel_symbol_vec *symbols,
                         const struct function_request *request, matched_symbol_vec *matches)
{
    /* Code in brackets such as [bpf] belongs to no module. */
    VEC_EACH(symbol, symbols)
        if (is_candidate(request, symbol) && function_name_matches(request->name, symbol->name) &&
            (!symbol->module || target_module_presence(machine->target, symbol->module) == MODULE_LOADED))
            VEC_PUSH_IN(&machine->arena, matches, symbol);
}

/* Changes the request only if there is such a call. */
static void find_system_calls(struct machine *machine, const kernel_symbol_vec *symbols, const char *name,
                              struct function_request *request, matched_symbol_vec *matches)
{
    struct function_request call = *request;
    call.name = arena_printf(&machine->arena, "%s%s", arch_named(machine->target->arch)->call_prefix,
                             system_call_kernel_name(name));
    find_matches(machine, symbols, &call, matches);
    if (matches->count)
        *request = call;
}

struct error *functions_find(struct machine *machine, const char *word, struct function_request *request,
                             matched_symbol_vec *matches)
{
    const kernel_symbol_vec *symbols;
    TRY(parse_request(&machine->arena, word, request));
    TRY(check_module(machine->target, request->module));
    TRY(target_symbols(machine->target, &symbols));
    if (strncmp(request->name, "sys_", strlen("sys_")) == 0)
        find_system_calls(machine, symbols, request->name + strlen("sys_"), request, matches);
    if (!matches->count)
        find_matches(machine, symbols, request, matches);
    if (matches->count)
        return NULL;
    find_system_calls(machine, symbols, request->name, request, matches);
    if (!matches->count)
        return no_such_function(request, symbols);
    /* Words such as sync and mount may be a command that lacks its "--". */
    if (program_find(&machine->arena, word))
        notice("notice: '%s' is taken for the system call; to run it as the command, put -- before it", word);
    return NULL;
}

const char *function_point(struct arena *arena, const char *module, const char *name)
{
    return module ? arena_printf(arena, "module(\"%s\").function(\"%s\")", module, name)
                  : arena_printf(arena, "kernel.function(\"%s\")", name);
}
