// SPDX-License-Identifier: GPL-2.0-only
#include "cli/layout.h"

#include "base/file.h"

#include <libgen.h>
#include <stdlib.h>

/* NULL unless the folder holds pmtap's data. */
static const char *as_data_folder(struct arena *arena, const char *programs, const char *path)
{
    AUTO_FREE char *folder =
        realpath(*path == '/' ? path : arena_printf(arena, "%s/%s", programs, path), NULL);
    if (!folder || !file_exists(arena_printf(arena, "%s/runtime/abi", folder)))
        return NULL;
    return arena_strdup(arena, folder);
}

struct layout layout_find(struct arena *arena)
{
    AUTO_FREE char *program = realpath("/proc/self/exe", NULL);
    const char *programs = program ? dirname(program) : PMTAP_BINDIR;

    /* configure leaves this file in the build folder, so that no build path is compiled in. */
    const char *sources = file_read_value(arena, arena_printf(arena, "%s/pmtap-srcdir", programs));
    const char *data = as_data_folder(arena, programs, sources ? sources : "../share/pmtap");
    if (!data)
        data = PMTAP_DATADIR;
    return (struct layout){
        .data = data,
        .runtime = arena_printf(arena, "%s/runtime", data),
        .tapsets = arena_printf(arena, "%s/tapsets", data),
        .runner = arena_printf(arena, "%s/pmtap-run", programs),
    };
}
