// SPDX-License-Identifier: GPL-2.0-only
/* pmtap stat: writes the script that measures some functions, and hands its sites to a module that is built
 * once. */
#include "cli/commands.h"
#include "cli/functions.h"
#include "cli/passes.h"
#include "cli/stat_run.h"
#include "cli/workload.h"
#include "codegen/codegen.h"

#include <string.h>

/* For PATH:NAME. A C++ name has colons of its own. */
static struct error *write_program_probe(const char *word, const char *handler, struct strbuf *script)
{
    const char *colon = strchr(strchr(word, '/'), ':');
    if (!colon || !colon[1] || strpbrk(word, "\"\\\n"))
        return error_hint(error_new("'%s' is not PATH:FUNCTION, as in ./work:parse", word),
                          "to run it as the command, put -- before it");
    strbuf_printf(script, "probe process(\"%.*s\").function(\"%s\") { %s } # %s\n", (int)(colon - word), word,
                  colon + 1, handler, word);
    return NULL;
}

/* One probe, with a point for the kernel and for each module that has such a function. */
static struct error *write_probe(struct machine *machine, const char *word, const char *handler,
                                 struct strbuf *script)
{
    struct function_request request;
    matched_symbol_vec matches = {0};
    TRY(functions_find(machine, word, &request, &matches));
    AUTO_VEC string_vec modules = {0};
    VEC_EACH(match, &matches)
        if (!modules.count || strcmp(modules.items[modules.count - 1] ?: "", (*match)->module ?: "") != 0)
            VEC_PUSH(&modules, (*match)->module);
    VEC_EACH(module, &modules)
        strbuf_printf(script, "%s%s%s", module == modules.items ? "probe " : ", ",
                      function_point(&machine->arena, *module, request.name), modules.count > 1 ? "?" : "");
    strbuf_printf(script, " { %s } # %s\n", handler, word);
    return NULL;
}

static struct error *write_script(struct machine *machine, const char *handler, struct strbuf *script)
{
    VEC_EACH(word, &machine->options->operands)
        TRY(strchr(*word, '/') ? write_program_probe(*word, handler, script)
                               : write_probe(machine, *word, handler, script));
    return NULL;
}

/* For --module, on a machine that cannot build it. */
static struct error *build_module_alone(const struct options *options)
{
    AUTO_MACHINE struct machine *machine = NULL;
    AUTO_STRBUF struct strbuf c_text = {0};
    const char *path = NULL;
    TRY(machine_open(options, &machine));
    TRY(machine_check(machine));
    codegen_stat_module(machine->target, &c_text);
    TRY(machine_build_module(machine, c_text.data, NULL, &path));
    puts(path);
    return NULL;
}

/* Whoever asks for the C or the module wants one that stands alone. Only the kernel's functions can be
 * handed. */
static bool hands_sites(const struct options *options)
{
    VEC_EACH(word, &options->operands)
        if (strchr(*word, '/'))
            return false;
    return options->last_pass == 5 && !options->module_name && !options->keep;
}

int stat_run(const struct options *options, const char *script_name, const char *handler)
{
    struct error *mistake = workload_check(options);
    if (mistake)
        return usage_report(mistake);

    AUTO_MACHINE struct machine *machine = NULL;
    AUTO_STRBUF struct strbuf script = {0};
    struct error *error = machine_open(options, &machine) ?: machine_check(machine);
    if (error || (error = write_script(machine, handler, &script)))
        return error_report(error);
    workload_tell_if_endless(options, "measuring");
    const struct script_text text = {script_name,
                                     script.data,
                                     script.length,
                                     .command = &options->trailing,
                                     .only_target = workload_is_selected(options),
                                     .hands_sites = hands_sites(options),
                                     .is_generated = true};
    return passes_run(options, &text, machine);
}

int cmd_stat(const struct options *options)
{
    if (options->operands.count)
        return stat_run(options, "<stat>", "measure()");
    return options->last_pass == 4
               ? error_report(build_module_alone(options))
               : usage_report(error_new("name a function to measure, as in: pmtap stat vfs_read -- ls"));
}
