// SPDX-License-Identifier: GPL-2.0-only
#include "base/unpack.h"
#include "target/state.h"

#include <stdlib.h>
#include <string.h>

static char *read_config(struct target *target)
{
    struct arena *arena = &target->arena;
    char *text = NULL;
    if (target->build_tree)
        text = target_try_text(target, arena_printf(arena, "%s/.config", target->build_tree));
    if (!text)
        text = target_try_text(
            target, arena_printf(arena, "%s/boot/config-%s", target->state->prefix, target->release));
    if (text)
        return text;
    AUTO_STRBUF struct strbuf embedded = {0};
    error_free(unpack_file(arena_printf(arena, "%s/proc/config.gz", target->root), &embedded));
    return arena_strdup(arena, strbuf_text(&embedded));
}

static char *unquote(char *value)
{
    if (*value != '"')
        return value;
    char *out = value;
    for (const char *in = value + 1; *in && *in != '"'; in++) {
        if (in[0] == '\\' && in[1])
            in++;
        *out++ = *in;
    }
    *out = '\0';
    return value;
}

/* A run asks for a few of some thousand options, so searching is quicker than listing them. */
static char *find_value(struct target *target, const char *text, const char *option)
{
    const char *start = arena_printf(&target->arena, "%s=", option);
    for (const char *found = text; (found = strstr(found, start)); found++) {
        const char *value = found + strlen(start);
        if (found == text || found[-1] == '\n')
            return unquote(arena_strndup(&target->arena, value, strcspn(value, "\n")));
    }
    return NULL;
}

const char *target_config(struct target *target, const char *option)
{
    static char unset;
    struct target_state *state = target->state;
    state->config_text = state->config_text ?: read_config(target);
    char *value = table_get(&state->config, option);
    if (!value) {
        value = find_value(target, state->config_text, option) ?: &unset;
        table_set(&target->arena, &state->config, arena_strdup(&target->arena, option), value);
    }
    return value == &unset ? NULL : value;
}

long target_tool_version(struct target *target, const char *option)
{
    return strtol(target_config(target, option) ?: "0", NULL, 10) / 10000;
}

bool target_has_kcfi(struct target *target)
{
    return target_config(target, "CONFIG_CFI_CLANG") || target_config(target, "CONFIG_CFI");
}
