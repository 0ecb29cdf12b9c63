// SPDX-License-Identifier: GPL-2.0-only
/* The first values that pmtap-run's command line gives to globals. */
#include "abi/script.h"
#include "kernel/session.h"

#include <linux/minmax.h>

/* The last one counts. The configuration came from user space, so nothing in it is trusted. */
static const struct pt_preset *find_preset(u32 global)
{
    const struct pt_presets *presets = &pt_config.presets;

    for (u32 i = min_t(u32, presets->count, PT_MAX_PRESETS); i--;)
        if (presets->items[i].global == global)
            return &presets->items[i];
    return NULL;
}

pt_s64 pt_preset_number(pt_u32 global, pt_s64 otherwise)
{
    const struct pt_preset *preset = find_preset(global);

    return preset ? preset->value : otherwise;
}

void pt_preset_string(struct pt_context *c, pt_u32 where, pt_u32 global, char *out)
{
    const struct pt_preset *preset = find_preset(global);
    const char *texts = pt_config.presets.texts;

    if (preset && (u64)preset->value < PT_PRESET_TEXT_SIZE && !texts[PT_PRESET_TEXT_SIZE - 1])
        pt_string_copy(c, where, out, texts + preset->value);
}
