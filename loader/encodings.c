// SPDX-License-Identifier: GPL-2.0-only
#include "loader/encodings.h"

#include "base/cpu_list.h"
#include "base/file.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

typedef VEC(struct pt_encoding) encoding_vec;

bool encoding_is_generic(const struct pt_encoding *encoding)
{
    return encoding->type == PERF_TYPE_HARDWARE || encoding->type == PERF_TYPE_HW_CACHE;
}

/* The kernel numbers PMUs as they register, so a type is good for one boot only. */
static struct error *set_type(struct arena *arena, const char *pmu, struct pt_encoding *encoding)
{
    const char *text = file_read_value(arena, arena_printf(arena, PMU_FOLDER "/%s/type", pmu));
    if (!text)
        return error_new("this machine has no PMU named %s", pmu);
    const pt_u32 type = (pt_u32)strtoul(text, NULL, 10);
    if (encoding_is_generic(encoding))
        encoding->config = (pt_u32)encoding->config | (pt_u64)type << PT_GENERIC_PMU_SHIFT;
    else
        encoding->type = type;
    return NULL;
}

static struct error *add_for_pmu(struct arena *arena, const struct manifest_encoding *named, uint32_t kind,
                                 encoding_vec *encodings)
{
    struct pt_encoding encoding = {named->type, 0, named->config, named->config1, named->config2};
    if (*named->pmu)
        TRY(set_type(arena, named->pmu, &encoding));
    if (kind != PT_EVENT_PACKAGE) {
        VEC_PUSH_IN(arena, encodings, encoding);
        return NULL;
    }
    const cpu_vec cpus = cpu_list_read(arena, arena_printf(arena, PMU_FOLDER "/%s/cpumask", named->pmu));
    VEC_EACH(cpu, &cpus) {
        encoding.cpu = *cpu;
        VEC_PUSH_IN(arena, encodings, encoding);
    }
    return cpus.count ? NULL : error_new("the PMU %s names no CPU to count on", named->pmu);
}

static struct error *place(const encoding_vec *encodings, struct pt_config *config, pt_u32 *first)
{
    const size_t size = encodings->count * sizeof(*encodings->items);
    for (*first = 0; *first + encodings->count <= config->encoding_count; ++*first)
        if (!size || memcmp(config->encodings + *first, encodings->items, size) == 0)
            return NULL;
    if (config->encoding_count + encodings->count > PT_MAX_ENCODINGS)
        return error_new("a run takes at most %d counters of packages", PT_MAX_ENCODINGS);
    *first = config->encoding_count;
    VEC_EACH(encoding, encodings)
        config->encodings[config->encoding_count++] = *encoding;
    return NULL;
}

struct error *encodings_add(struct arena *arena, const struct manifest_event *event, struct pt_config *config,
                            struct pt_counter_config *counter)
{
    encoding_vec encodings = {0};
    struct error *error = NULL;
    VEC_EACH(named, &event->encodings)
        error = error ?: add_for_pmu(arena, named, event->kind, &encodings);
    *counter =
        (struct pt_counter_config){event->kind, event->exclude, .encoding_count = (pt_u32)encodings.count};
    error = error ?: place(&encodings, config, &counter->first_encoding);
    return error ? error_wrap(error, "cannot count '%s'", event->name) : NULL;
}
