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

/* For the release 6.12.9-amd64, the folders 6.12.9-amd64, 6.12.9 and 6.12 come first, as in SystemTap. */
static struct error *read_included(struct arena *arena, const struct library_search *search,
                                   const char *folder, const char *ending, source_vec *sources)
{
    const char *release = search->release ?: "", *dot = strchr(release, '.');
    const size_t lengths[] = {strlen(release), strspn(release, "0123456789."),
                              dot ? (size_t)(dot + 1 - release) + strspn(dot + 1, "0123456789") : 0};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const char *below = arena_printf(arena, "%s/%.*s", folder, (int)lengths[i], release);
        if (lengths[i] && (!i || lengths[i] != lengths[i - 1]) && is_folder(below))
            TRY(read_with_arch_folder(arena, search, below, ending, sources));
    }
    const char *for_linux = arena_printf(arena, "%s/linux", folder);
    if (is_folder(for_linux))
        TRY(read_with_arch_folder(arena, search, for_linux, ending, sources));
    return read_with_arch_folder(arena, search, folder, ending, sources);
}

struct error *library_files_read(struct arena *arena, const struct library_search *search, const char *ending,
                                 source_vec *sources)
{
    TRY(read_with_arch_folder(arena, search, layout_find(arena).tapsets, ending, sources));
    VEC_EACH(source, sources)
        (*source)->is_shipped = strcmp(ending, ".stp") == 0;
    const size_t own_count = sources->count;
    VEC_EACH(folder, &search->include_dirs)
        TRY(read_included(arena, search, *folder, ending, sources));
    for (size_t i = own_count; i < sources->count; i++)
        sources->items[i]->is_trusted = true;
    return NULL;
}
