// SPDX-License-Identifier: GPL-2.0-only
/* Looks up a name that nothing defines in tapsets/lacks.txt, which describes its own form. */
#include "sema/passes.h"

#include <fnmatch.h>
#include <string.h>

const char *lacks_reason(struct sema *sema, const char *kind, const char *name)
{
    AUTO_FREE char *text = xstrdup(sema->input->lacks ? sema->input->lacks : "");
    const char *reason = NULL;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        if (line[0] != ' ') {
            const char *heading = strsep(&line, ":");
            reason = line && strcmp(heading, kind) == 0 ? line + strspn(line, " ") : NULL;
            continue;
        }
        for (const char *pattern; reason && (pattern = strsep(&line, " "));)
            if (fnmatch(pattern, name, 0) == 0)
                return arena_strdup(sema->arena, reason);
    }
    return NULL;
}
