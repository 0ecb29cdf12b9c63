// SPDX-License-Identifier: GPL-2.0-only
#include "cli/library_files.h"

#include "base/file.h"
#include "base/tree.h"
#include "cli/layout.h"
#include "syntax/limits.h"

#include <string.h>

static struct error *read_folder(struct arena *arena, const char *folder, const char *ending,
                                 const char *script, source_vec *sources)
{
    string_vec names = {0};
    TRY(folder_list(arena, folder, &names));
    VEC_EACH(name, &names) {
        const char *path = arena_printf(arena, "%s/%s", folder, *name);
        if (**name == '.' || !has_suffix(*name, ending) || file_is_same(path, script))
            continue;
        AUTO_STRBUF struct strbuf text = {0};
        TRY(file_read(path, MAX_SCRIPT_BYTES, &text));
        struct source *source = source_new(arena, path, strbuf_text(&text), text.length);
        source->is_library = true;
        VEC_PUSH_IN(arena, sources, source);
    }
    return NULL;
}

static struct error *read_with_arch_folder(struct arena *arena, const struct library_search *search,
                                           const char *folder, const char *ending, source_vec *sources)
{
    TRY(read_folder(arena, folder, ending, search->script, sources));
    const char *below = search->arch ? arena_printf(arena, "%s/%s", folder, search->arch) : NULL;
    return below && file_exists(below) ? read_folder(arena, below, ending, search->script, sources) : NULL;
}

struct error *library_files_read(struct arena *arena, const struct library_search *search, const char *ending,
                                 source_vec *sources)
{
    TRY(read_with_arch_folder(arena, search, layout_find(arena).tapsets, ending, sources));
    VEC_EACH(source, sources)
        (*source)->is_shipped = strcmp(ending, ".stp") == 0;
    VEC_EACH(folder, &search->include_dirs)
        TRY(read_with_arch_folder(arena, search, *folder, ending, sources));
    return NULL;
}
