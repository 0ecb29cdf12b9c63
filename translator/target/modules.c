// SPDX-License-Identifier: GPL-2.0-only
#include "base/file.h"
#include "target/elf.h"
#include "target/modinfo.h"
#include "target/state.h"

#include <string.h>

const string_vec *target_loaded_modules(struct target *target)
{
    struct target_state *state = target->state;
    if (!state->loaded_read) {
        state->loaded_read = true;
        char *text = target_try_text(target, arena_printf(&target->arena, "%s/proc/modules", target->root));
        for (char *line; (line = take_line(&text));)
            VEC_PUSH_IN(&target->arena, &state->loaded, strsep(&line, " "));
    }
    return &state->loaded;
}

/* Only an installed kernel has modules.dep. A build tree's modules.order may name each module's object. */
static void read_installed(struct target *target)
{
    struct arena *arena = &target->arena;
    struct target_state *state = target->state;
    char *text = target_try_text(target, arena_printf(arena, "%s/modules.dep", state->module_folder));
    if (!text)
        text = target_try_text(target, arena_printf(arena, "%s/modules.order", state->module_folder));
    for (char *line; (line = take_line(&text));) {
        char *path = strsep(&line, ":");
        *strchrnul(basename(path), '.') = '\0';
        table_set(arena, &state->installed, module_name_of(arena, path), path);
    }
}

void target_add_module(struct target *target, const char *module, const char *file)
{
    struct arena *arena = &target->arena;
    table_set(arena, &target->state->added, arena_strdup(arena, module), arena_strdup(arena, file));
}

const char *target_module_file(struct target *target, const char *module)
{
    static const char *const suffixes[] = {".ko", ".ko.xz", ".ko.zst", ".ko.gz"};
    struct target_state *state = target->state;
    const char *added = table_get(&state->added, module);
    if (added)
        return added;
    if (!state->installed_read)
        read_installed(target);
    state->installed_read = true;
    const char *stem = table_get(&state->installed, module);
    for (size_t i = 0; stem && i < COUNT_OF(suffixes); i++) {
        const char *file = arena_printf(&target->arena, "%s/%s%s", state->module_folder, stem, suffixes[i]);
        if (file_exists(file))
            return file;
    }
    return NULL;
}

enum module_presence target_module_presence(struct target *target, const char *module)
{
    const string_vec *loaded = target_loaded_modules(target);
    VEC_EACH(name, loaded) {
        if (strcmp(*name, module) == 0)
            return MODULE_LOADED;
    }
    return target_module_file(target, module) ? MODULE_INSTALLED : MODULE_UNKNOWN;
}

struct error *target_module_symbols(struct target *target, const char *module,
                                    const kernel_symbol_vec **symbols)
{
    struct arena *arena = &target->arena;
    *symbols = table_get(&target->state->module_symbols, module);
    if (*symbols)
        return NULL;
    const char *file = target_module_file(target, module);
    if (!file)
        return error_new("Linux %s has no module '%s'", target->release, module);

    kernel_symbol_vec all = {0}, *defined = ARENA_NEW(arena, kernel_symbol_vec);
    TRY(elf_read_symbols(arena, file, &all));
    const char *name = arena_strdup(arena, module);
    VEC_EACH(symbol, &all) {
        symbol->module = name;
        if (symbol->type != 'U')
            VEC_PUSH_IN(arena, defined, *symbol);
    }
    table_set(arena, &target->state->module_symbols, name, defined);
    *symbols = defined;
    return NULL;
}
