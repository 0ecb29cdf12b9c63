// SPDX-License-Identifier: GPL-2.0-only
/* The section is a run of NUL-terminated fields. One walk over the manifest both writes and reads it. */
#include "manifest/manifest.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char signature[] = "pmtap-manifest-6";

struct codec {
    struct strbuf *out; /* NULL when reading */
    struct arena *arena;
    const char *next, *end;
    bool damaged;
};

static void code_string(struct codec *codec, const char **text)
{
    if (codec->out) {
        strbuf_puts(codec->out, *text ? *text : "");
        strbuf_putc(codec->out, '\0');
        return;
    }
    const char *terminator = memchr(codec->next, '\0', (size_t)(codec->end - codec->next));
    codec->damaged |= !terminator;
    *text = terminator ? arena_strdup(codec->arena, codec->next) : "";
    codec->next = terminator ? terminator + 1 : codec->end;
}

static void code_u64(struct codec *codec, uint64_t *number)
{
    AUTO_FREE char *written = xasprintf("%" PRIu64, *number);
    const char *text = written;
    code_string(codec, &text);
    if (!codec->out)
        *number = strtoull(text, NULL, 10);
}

static void code_u32(struct codec *codec, uint32_t *number)
{
    uint64_t wide = *number;
    code_u64(codec, &wide);
    if (!codec->out)
        *number = (uint32_t)wide;
}

static void code_real(struct codec *codec, double *number)
{
    AUTO_FREE char *written = xasprintf("%a", *number);
    const char *text = written;
    code_string(codec, &text);
    if (!codec->out)
        *number = strtod(text, NULL);
}

/* Returns the items, which reading allocates. */
static void *code_count(struct codec *codec, void *items, size_t *count, size_t item_size)
{
    uint64_t wide = *count;
    code_u64(codec, &wide);
    if (codec->out)
        return items;
    codec->damaged |= wide > (uint64_t)(codec->end - codec->next);
    *count = codec->damaged ? 0 : wide;
    return arena_alloc(codec->arena, *count * item_size);
}

#define CODE_VEC(codec, vec, code_item)                                                       \
    do {                                                                                      \
        (vec)->items = code_count(codec, (vec)->items, &(vec)->count, sizeof(*(vec)->items)); \
        (vec)->capacity = (vec)->count;                                                       \
        VEC_EACH(item, vec)                                                                   \
            code_item(codec, item);                                                           \
    } while (0)

static void code_location(struct codec *codec, struct manifest_location *location)
{
    code_string(codec, &location->position);
    code_string(codec, &location->excerpt);
}

static void code_value(struct codec *codec, struct manifest_value *value)
{
    code_string(codec, &value->name);
    code_u32(codec, &value->slot);
    code_u32(codec, &value->size);
    code_u32(codec, &value->is_signed);
    code_u32(codec, &value->is_pointer);
}

static void code_site(struct codec *codec, struct manifest_site *site)
{
    code_string(codec, &site->point);
    code_string(codec, &site->function);
    code_string(codec, &site->module);
    code_u32(codec, &site->location);
    code_u32(codec, &site->shares_row);
    code_u32(codec, &site->unmeasured_inlines);
    CODE_VEC(codec, &site->values, code_value);
    code_u32(codec, &site->graph_role);
}

static void code_encoding(struct codec *codec, struct manifest_encoding *encoding)
{
    code_string(codec, &encoding->pmu);
    code_u32(codec, &encoding->type);
    code_u64(codec, &encoding->config);
    code_u64(codec, &encoding->config1);
    code_u64(codec, &encoding->config2);
}

static void code_event(struct codec *codec, struct manifest_event *event)
{
    code_string(codec, &event->name);
    code_u32(codec, &event->kind);
    code_u32(codec, &event->uses);
    code_u32(codec, &event->exclude);
    code_u32(codec, &event->precise);
    code_real(codec, &event->scale);
    code_string(codec, &event->unit);
    CODE_VEC(codec, &event->encodings, code_encoding);
}

static void code_sampler(struct codec *codec, struct manifest_sampler *sampler)
{
    code_event(codec, &sampler->event);
    code_u32(codec, &sampler->site);
    code_u32(codec, &sampler->fields);
    code_u32(codec, &sampler->is_frequency);
    code_u64(codec, &sampler->rate);
}

static void code_global(struct codec *codec, struct manifest_global *global)
{
    code_string(codec, &global->name);
    code_u32(codec, &global->index);
    code_u32(codec, &global->is_string);
}

static void code_manifest(struct codec *codec, struct manifest *manifest)
{
    code_string(codec, &manifest->release);
    code_string(codec, &manifest->build_id);
    code_u32(codec, &manifest->keeps_name);
    code_u32(codec, &manifest->takes_sites);
    code_u32(codec, &manifest->only_target);
    code_u32(codec, &manifest->needs_pmtap);
    code_u32(codec, &manifest->unprobed);
    CODE_VEC(codec, &manifest->locations, code_location);
    CODE_VEC(codec, &manifest->sites, code_site);
    CODE_VEC(codec, &manifest->formats, code_string);
    CODE_VEC(codec, &manifest->profile_events, code_event);
    CODE_VEC(codec, &manifest->script_events, code_event);
    CODE_VEC(codec, &manifest->samplers, code_sampler);
    CODE_VEC(codec, &manifest->globals, code_global);
}

void manifest_encode(const struct manifest *manifest, struct strbuf *out)
{
    struct manifest copy = *manifest;
    strbuf_append(out, signature, sizeof(signature));
    code_manifest(&(struct codec){.out = out}, &copy);
}

struct error *manifest_decode(struct arena *arena, const char *bytes, size_t size, struct manifest *manifest)
{
    if (size < sizeof(signature) || memcmp(bytes, signature, sizeof(signature)) != 0)
        return error_new("it was built by another version of pmtap");
    struct codec codec = {.arena = arena, .next = bytes + sizeof(signature), .end = bytes + size};
    *manifest = (struct manifest){0};
    code_manifest(&codec, manifest);
    return codec.damaged ? error_new("its manifest is damaged") : NULL;
}
