// SPDX-License-Identifier: GPL-2.0-only
#include "build/relink.h"

#include "base/process.h"
#include "base/table.h"
#include "build/command.h"
#include "build/runtime.h"
#include "target/arch.h"
#include "target/elf.h"

#include <string.h>

struct relink {
    struct arena arena;
    const char *runtime;
    const char *built_in; /* what the commands put before a file of the runtime: its draft's path, or "" */
    const char *folder;   /* where they run */
    const char *variable; /* Debian's objtool picks its architecture by SRCARCH */
    unsigned verbosity;
    struct saved_command compile, combine, finish;
};

static void relink_close(struct relink *relink)
{
    arena_free(&relink->arena);
}

static struct error *relink_open(struct relink *relink, const struct target *target, const char *runtime)
{
    struct arena *arena = &relink->arena;
    relink->runtime = runtime;
    relink->variable = arena_printf(arena, "SRCARCH=%s", arch_named(target->arch)->sources);
    TRY(saved_command_read(arena, runtime, RUNTIME_STUB ".o", &relink->compile));
    TRY(saved_command_read(arena, runtime, RUNTIME_NAME ".o", &relink->combine));
    TRY(saved_command_read(arena, runtime, RUNTIME_NAME ".ko", &relink->finish));
    const char *product = relink->finish.product;
    relink->built_in = arena_strndup(arena, product, (size_t)(basename(product) - product));
    /* Since Linux 6.13, kbuild works in the module's folder and names its files from there. */
    relink->folder = *product == '/' ? target->build_tree : runtime;
    return NULL;
}

static bool has_prefix(const char *word, const char *prefix)
{
    return strncmp(word, prefix, strlen(prefix)) == 0;
}

static struct error *run(struct relink *relink, string_vec *argv)
{
    if (relink->verbosity > 1) {
        AUTO_STRBUF struct strbuf line = {0};
        VEC_EACH(word, argv)
            strbuf_printf(&line, " %s", *word);
        notice("running%s", strbuf_text(&line));
    }
    return process_run(&(struct process_spec){
        .argv = argv_finish(&relink->arena, argv), .folder = relink->folder, .variable = relink->variable});
}

/* Repeats a command for another product, and with `inputs` in place of the word `old_input`. */
static string_vec adapt(struct relink *relink, const struct saved_command *command, const char *product,
                        const char *old_input, const char *const inputs[])
{
    struct arena *arena = &relink->arena;
    string_vec argv = {0};
    VEC_EACH(word, &command->words) {
        if (strcmp(*word, command->product) == 0)
            VEC_PUSH_IN(arena, &argv, product);
        else if (has_suffix(*word, old_input))
            argv_add(arena, &argv, inputs);
        else if (*relink->built_in == '/' && has_prefix(*word, relink->built_in))
            VEC_PUSH_IN(arena, &argv,
                        arena_printf(arena, "%s/%s", relink->runtime, *word + strlen(relink->built_in)));
        else
            VEC_PUSH_IN(arena, &argv, *word);
    }
    return argv;
}

/* The object is the last word. `unwanted` is an option to leave out, or "". */
static struct error *run_objtool(struct relink *relink, const string_vec *words, const char *object,
                                 const char *unwanted)
{
    if (!words->count)
        return NULL;
    string_vec argv = {0};
    for (size_t i = 0; i + 1 < words->count; i++) {
        if (strcmp(words->items[i], unwanted) != 0)
            VEC_PUSH_IN(&relink->arena, &argv, words->items[i]);
    }
    VEC_PUSH_IN(&relink->arena, &argv, object);
    return run(relink, &argv);
}

struct error *relink_prepare(struct target *target, const char *runtime)
{
    CLEANUP(relink_close) struct relink relink = {0};
    struct arena *arena = &relink.arena;
    TRY(relink_open(&relink, target, runtime));
    string_vec objects = {0};
    char *list = file_read_value(arena, arena_printf(arena, "%s/" RUNTIME_NAME ".mod", runtime));
    for (const char *object; (object = strsep(&list, " \n"));) {
        if (*object && !has_suffix(object, RUNTIME_STUB ".o"))
            VEC_PUSH_IN(arena, &objects, object);
    }
    const char *product = arena_printf(arena, "%s/" RUNTIME_OBJECT, runtime);
    string_vec argv =
        adapt(&relink, &relink.combine, product, RUNTIME_NAME ".mod", argv_finish(arena, &objects));
    TRY(run(&relink, &argv));
    /*
     * --ibt has the loader seal each function whose address objtool does not see taken. A script's tables may
     * take one later, and the call through it would then fault, but only on a CPU with IBT.
     */
    return run_objtool(&relink, &relink.combine.objtool, product, "--ibt");
}

/* The kernel's headers and warnings are nothing to generated code. "-Wa," passes options to the assembler. */
static bool is_needless(const char *flag)
{
    return has_prefix(flag, "-I") || (has_prefix(flag, "-W") && !has_prefix(flag, "-Wa,"));
}

static struct error *compile_script(struct relink *relink, const char *source, const char *object)
{
    struct arena *arena = &relink->arena;
    const char *const *inputs =
        ARGV("-pipe", "-Werror=implicit-function-declaration", "-I", relink->runtime, source);
    struct saved_command command = {.product = relink->compile.product};
    const string_vec *words = &relink->compile.words;
    for (size_t i = 0; i < words->count; i++) {
        if (strcmp(words->items[i], "-include") == 0 || strcmp(words->items[i], "-I") == 0)
            i++;
        else if (!is_needless(words->items[i]))
            VEC_PUSH_IN(arena, &command.words, words->items[i]);
    }
    string_vec argv = adapt(relink, &command, object, RUNTIME_STUB ".c", inputs);
    TRY(run(relink, &argv));
    /* objtool runs on each object or, with IBT, only on linked ones. It takes this one for either. */
    TRY(run_objtool(relink, &relink->compile.objtool, object, ""));
    return run_objtool(relink, &relink->combine.objtool, object, "");
}

/* The name of a symbol that the script needs and that the runtime neither has nor imports, or NULL. */
static struct error *find_new_import(struct relink *relink, const char *object, const char **import)
{
    struct arena *arena = &relink->arena;
    kernel_symbol_vec offered = {0}, needed = {0};
    struct table known = {0};
    TRY(elf_read_symbols(arena, arena_printf(arena, "%s/" RUNTIME_OBJECT, relink->runtime), &offered));
    TRY(elf_read_symbols(arena, object, &needed));
    VEC_EACH(symbol, &offered)
        table_set(arena, &known, symbol->name, symbol);
    VEC_EACH(symbol, &needed) {
        if (symbol->type == 'U' && !table_get(&known, symbol->name))
            *import = symbol->name;
    }
    return NULL;
}

struct error *relink_script(struct target *target, const char *runtime, const char *work, unsigned verbosity,
                            struct strbuf *image)
{
    CLEANUP(relink_close) struct relink relink = {.verbosity = verbosity};
    struct arena *arena = &relink.arena;
    TRY(relink_open(&relink, target, runtime));
    const char *object = arena_printf(arena, "%s/script.o", work), *import = NULL;
    TRY(compile_script(&relink, arena_printf(arena, "%s/script.c", work), object));
    TRY(find_new_import(&relink, object, &import));
    if (import) {
        if (verbosity)
            notice("the script imports %s, which the runtime does not", import);
        return NULL;
    }
    const char *module = arena_printf(arena, "%s/script.ko", work);
    string_vec argv = adapt(&relink, &relink.finish, module, RUNTIME_NAME ".o",
                            ARGV(arena_printf(arena, "%s/" RUNTIME_OBJECT, runtime), object));
    TRY(run(&relink, &argv));
    return file_read(module, 1 << 30, image);
}
