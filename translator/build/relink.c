// SPDX-License-Identifier: GPL-2.0-only
#include "build/relink.h"

#include "base/module_image.h"
#include "base/process.h"
#include "build/command.h"
#include "build/runtime.h"
#include "target/arch.h"
#include "target/elf.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* For a waiting compiler, which reads the header while it waits. */
#define PIPED_SOURCE "script.c"

struct relink {
    struct arena arena;
    const char *runtime;
    const char *built_in; /* what the commands put before a file of the runtime: its draft's path, or "" */
    const char *folder;   /* where they run */
    const char *variable; /* Debian's objtool picks its architecture by SRCARCH */
    unsigned verbosity;
    bool is_gcc;
    struct saved_command compile, combine, finish;
};

static void relink_close(struct relink *relink)
{
    arena_free(&relink->arena);
}

static struct error *relink_open(struct relink *relink, struct target *target, const char *runtime)
{
    struct arena *arena = &relink->arena;
    relink->runtime = runtime;
    relink->is_gcc = !target_config(target, "CONFIG_CC_IS_CLANG");
    relink->variable = arena_printf(arena, "SRCARCH=%s", arch_named(target->arch)->sources);
    TRY(saved_command_read(arena, runtime, RUNTIME_STUB ".o", &relink->compile));
    TRY(saved_command_read(arena, runtime, RUNTIME_NAME ".o", &relink->combine));
    TRY(saved_command_read(arena, runtime, RUNTIME_NAME ".ko", &relink->finish));
    if (!relink->compile.objtool.count && !relink->combine.objtool.count) {
        struct saved_command apart;
        TRY(saved_command_read(arena, runtime, RUNTIME_STUB ".objtool", &apart));
        relink->compile.objtool = apart.objtool;
    }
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

static struct process_spec describe(struct relink *relink, string_vec *argv)
{
    if (relink->verbosity > 1) {
        AUTO_STRBUF struct strbuf line = {0};
        VEC_EACH(word, argv)
            strbuf_printf(&line, " %s", *word);
        notice("running%s", strbuf_text(&line));
    }
    return (struct process_spec){
        .argv = argv_finish(&relink->arena, argv), .folder = relink->folder, .variable = relink->variable};
}

static struct error *run(struct relink *relink, string_vec *argv, bool is_alone)
{
    struct process_spec spec = describe(relink, argv);
    spec.is_alone = is_alone;
    return process_run(&spec);
}

/* The runtime's files are no longer where kbuild made them. */
static const char *as_moved(struct relink *relink, const char *word)
{
    if (*relink->built_in != '/' || !has_prefix(word, relink->built_in))
        return word;
    return arena_printf(&relink->arena, "%s/%s", relink->runtime, word + strlen(relink->built_in));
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
        else
            VEC_PUSH_IN(arena, &argv, as_moved(relink, *word));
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
    return run(relink, &argv, true);
}

static bool has_word(const struct saved_command *command, const char *ending)
{
    VEC_EACH(word, &command->words)
        if (has_suffix(*word, ending))
            return true;
    return false;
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
            VEC_PUSH_IN(arena, &objects, as_moved(&relink, object));
    }
    const char *product = arena_printf(arena, "%s/" RUNTIME_OBJECT, runtime);
    /* Before Linux 5.19 the command names each object itself, and only the stub has to go. */
    string_vec argv =
        has_word(&relink.combine, RUNTIME_NAME ".mod")
            ? adapt(&relink, &relink.combine, product, RUNTIME_NAME ".mod", argv_finish(arena, &objects))
            : adapt(&relink, &relink.combine, product, RUNTIME_STUB ".o", ARGV(NULL));
    TRY(run(&relink, &argv, true));
    static const char piped[] = "#include \"abi/script.h\"\n#include \"" WAITING_INPUT "\"\n";
    TRY(file_replace(arena_printf(arena, "%s/" PIPED_SOURCE, runtime), piped, strlen(piped)));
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

/* A fifth of gcc's time goes to these, which find next to nothing to do in generated code. */
static const char *const idle_passes[] = {
    "code-hoisting",      "gcse",     "ipa-bit-cp", "ipa-cp",           "ipa-icf",         "ipa-pure-const",
    "ipa-reference",      "ipa-sra",  "ipa-vrp",    "partial-inlining", "schedule-insns2", "thread-jumps",
    "tree-loop-optimize", "tree-pre", "tree-pta",   "tree-reassoc",     "tree-sink",       "tree-slsr",
    "tree-vectorize",     "tree-vrp",
};

static string_vec compile_command(struct relink *relink, const char *source, const char *object)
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
    for (size_t i = 0; relink->is_gcc && i < COUNT_OF(idle_passes); i++)
        VEC_PUSH_IN(arena, &command.words, arena_printf(arena, "-fno-%s", idle_passes[i]));
    return adapt(relink, &command, object, RUNTIME_STUB ".c", inputs);
}

void relink_start_compiler(struct target *target, const char *runtime, unsigned verbosity,
                           struct waiting_tool *compiler)
{
    CLEANUP(relink_close) struct relink relink = {.verbosity = verbosity};
    struct error *error = relink_open(&relink, target, runtime);
    /* clang writes its object under another name first. */
    if (!error && relink.is_gcc) {
        string_vec argv = compile_command(&relink, arena_printf(&relink.arena, "%s/" PIPED_SOURCE, runtime),
                                          WAITING_OUTPUT);
        const struct process_spec spec = describe(&relink, &argv);
        waiting_tool_start(&spec, compiler);
    }
    error_free(error);
}

static bool has_symbol(const kernel_symbol_vec *symbols, const char *name)
{
    VEC_EACH(symbol, symbols)
        if (strcmp(symbol->name, name) == 0)
            return true;
    return false;
}

/* A wrapper such as ccache reads the source twice, and the second time finds the pipe empty. */
static bool defines_script(struct relink *relink, const char *object)
{
    kernel_symbol_vec symbols = {0};
    error_free(elf_read_symbols(&relink->arena, object, &symbols));
    return has_symbol(&symbols, "pt_script");
}

static struct error *compile_script(struct relink *relink, const struct relink_request *request,
                                    const char *object)
{
    if (!waiting_tool_finish(request->compiler, object) || !defines_script(relink, object)) {
        string_vec argv =
            compile_command(relink, arena_printf(&relink->arena, "%s/script.c", request->work), object);
        TRY(run(relink, &argv, false));
    }
    /* objtool runs on each object or, with IBT, only on linked ones. It takes this one for either. */
    TRY(run_objtool(relink, &relink->compile.objtool, object, ""));
    return run_objtool(relink, &relink->combine.objtool, object, "");
}

/* The name of a symbol that the script needs and that the runtime neither has nor imports, or NULL. */
static struct error *find_new_import(struct relink *relink, const kernel_symbol_vec *offered,
                                     const char *object, const char **import)
{
    kernel_symbol_vec needed = {0};
    TRY(elf_read_symbols(&relink->arena, object, &needed));
    VEC_EACH(symbol, &needed) {
        if (symbol->type == 'U' && !has_symbol(offered, symbol->name))
            *import = symbol->name;
    }
    return NULL;
}

static string_vec link_command(struct relink *relink, const char *object, const char *module,
                               const char *build_id)
{
    struct arena *arena = &relink->arena;
    string_vec argv = adapt(relink, &relink->finish, module, RUNTIME_NAME ".o",
                            ARGV(arena_printf(arena, "%s/" RUNTIME_OBJECT, relink->runtime), object));
    /* kbuild's own two objects have debug information; and ld would hash the module for its build id. */
    argv_add(arena, &argv, ARGV("--strip-debug", arena_printf(arena, "--build-id=0x%s", build_id)));
    return argv;
}

/* GNU ld reads its scripts before it opens any object, so it waits for one more, which will be empty. */
static void start_linker(struct relink *relink, string_vec argv, struct waiting_tool *linker)
{
    argv_add(&relink->arena, &argv, ARGV("-T", WAITING_INPUT));
    struct process_spec spec = describe(relink, &argv);
    spec.is_alone = true;
    waiting_tool_start(&spec, linker);
}

/* In place, since to copy the module would take a twentieth of a script's build. */
static struct error *give_name(const char *module, const char *name)
{
    AUTO_CLOSE int fd = open(module, O_RDWR | O_CLOEXEC);
    const off_t size = fd < 0 ? -1 : lseek(fd, 0, SEEK_END);
    char *bytes = size < 0 ? MAP_FAILED : mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (bytes == MAP_FAILED)
        return error_errno(errno, "cannot change %s", module);
    struct error *error = module_image_rename(&(struct strbuf){.data = bytes, .length = (size_t)size}, name);
    munmap(bytes, (size_t)size);
    return error;
}

struct error *relink_script(struct target *target, const struct relink_request *request)
{
    CLEANUP(relink_close) struct relink relink = {.verbosity = request->verbosity};
    CLEANUP(waiting_tool_dismiss) struct waiting_tool linker = {0};
    TRY(relink_open(&relink, target, request->runtime));
    const char *object = arena_printf(&relink.arena, "%s/script.o", request->work), *module = request->module,
               *import = NULL;
    kernel_symbol_vec offered = {0};

    /* The compiler takes longest, so all that can be done meanwhile is. */
    waiting_tool_send(request->compiler, request->c_text);
    if (relink.is_gcc)
        start_linker(&relink, link_command(&relink, object, module, request->build_id), &linker);
    TRY(elf_read_symbols(&relink.arena, arena_printf(&relink.arena, "%s/" RUNTIME_OBJECT, relink.runtime),
                         &offered));
    TRY(compile_script(&relink, request, object));

    TRY(find_new_import(&relink, &offered, object, &import));
    if (import) {
        /* A linker that is waiting may have made its file already. */
        waiting_tool_dismiss(&linker);
        unlink(module);
        if (request->verbosity)
            notice("the script imports %s, which the runtime does not", import);
        return NULL;
    }
    waiting_tool_send(&linker, "");
    if (!waiting_tool_finish(&linker, NULL)) {
        string_vec argv = link_command(&relink, object, module, request->build_id);
        TRY(run(&relink, &argv, true));
    }
    return give_name(module, request->name);
}
