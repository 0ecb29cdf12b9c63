// SPDX-License-Identifier: GPL-2.0-only
#include "loader/presets.h"

#include "base/number.h"

#include <string.h>

static const struct manifest_global *find_global(const struct manifest *manifest, const char *name)
{
    VEC_EACH(global, &manifest->globals)
        if (strcmp(global->name, name) == 0)
            return global;
    return NULL;
}

static struct error *refuse_name(const struct manifest *manifest, const char *name)
{
    AUTO_STRBUF struct strbuf names = {0};
    VEC_EACH(global, &manifest->globals)
        strbuf_printf(&names, "%s%s", names.length ? ", " : "", global->name);
    struct error *error = error_new("the script has no global number or string '%s'", name);
    return names.length ? error_hint(error, "it has %s", names.data) : error;
}

struct error *presets_apply(const string_vec *assignments, const struct manifest *manifest,
                            struct pt_presets *presets)
{
    size_t used = 0;
    if (assignments->count > PT_MAX_PRESETS)
        return error_new("at most %d globals can be set", PT_MAX_PRESETS);
    VEC_EACH(assignment, assignments) {
        AUTO_FREE char *name = xstrndup(*assignment, strcspn(*assignment, "="));
        const char *value = *assignment + strlen(name) + 1;
        const struct manifest_global *global = find_global(manifest, name);
        if (!global)
            return refuse_name(manifest, name);
        int64_t number = (int64_t)used;
        if (!global->is_string && !number_parse(value, &number))
            return error_new("cannot set the number '%s' to '%s'", name, value);
        if (global->is_string) {
            if (strlen(value) >= sizeof(presets->texts) - used)
                return error_new("the strings that are set are over %zu bytes in all",
                                 sizeof(presets->texts));
            memcpy(presets->texts + used, value, strlen(value) + 1);
            used += strlen(value) + 1;
        }
        presets->items[presets->count++] = (struct pt_preset){global->index, number};
    }
    return NULL;
}
