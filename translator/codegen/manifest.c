// SPDX-License-Identifier: GPL-2.0-only
/* What pmtap-run needs to know of the script, gathered while the code is written. */
#include "codegen/emitter.h"

#include <ctype.h>
#include <string.h>

enum {
    BYTES_PER_LINE = 72
};

static uint32_t *remember(struct emitter *e, struct table *table, const char *key, size_t index)
{
    uint32_t *stored = ARENA_NEW(&e->arena, uint32_t);
    *stored = (uint32_t)index;
    table_set(&e->arena, table, key, stored);
    return stored;
}

uint32_t location_of(struct emitter *e, struct span span)
{
    if (e->blamed.source)
        span = e->blamed;
    const char *key = TEXT(e, "%p %u", (const void *)span.source, span.offset);
    const uint32_t *index = table_get(&e->locations, key);
    if (index)
        return *index;
    AUTO_STRBUF struct strbuf position = {0}, excerpt = {0};
    diag_put_position(&position, span);
    diag_put_excerpt(&excerpt, span);
    VEC_PUSH_IN(&e->arena, &e->manifest.locations,
                (struct manifest_location){arena_strdup(&e->arena, position.data),
                                           arena_strdup(&e->arena, strbuf_text(&excerpt))});
    return *remember(e, &e->locations, key, e->manifest.locations.count - 1);
}

uint32_t format_index(struct emitter *e, const char *format)
{
    const uint32_t *index = table_get(&e->formats, format);
    if (index)
        return *index;
    VEC_PUSH_IN(&e->arena, &e->manifest.formats, format);
    return *remember(e, &e->formats, format, e->manifest.formats.count - 1);
}

static struct manifest_event describe_event(struct emitter *e, const struct program_event *event)
{
    const struct event_spec *spec = &event->spec;
    struct manifest_event described = {
        .name = spec->name,
        .kind = spec->kind,
        .uses = event->uses,
        .exclude = spec->exclude,
        .precise = spec->precise,
        .scale = spec->scale,
        .unit = spec->unit ?: "",
    };
    VEC_EACH(each, &spec->encodings)
        VEC_PUSH_IN(&e->arena, &described.encodings,
                    {each->pmu ?: "", each->type, each->config, each->config1, each->config2});
    return described;
}

static struct manifest_site describe_site(struct emitter *e, const struct attachment *attachment)
{
    const bool is_graph_only =
        attachment->is_in_graph && !attachment->steps.count && !attachment->return_steps.count;
    const struct site *site = attachment->site;
    struct manifest_site described = {
        .point = site->point,
        .function = site_text(site)->source_name ?: site->function ?: "",
        .module = site->module ? site->module : "kernel",
        .location = location_of(e, attachment->span),
        .shares_row = attachment->shares_row,
        .unmeasured_inlines =
            site->family == PT_FAMILY_PROCESS ? site->process.inlined_copies : site_text(site)->inlined_copies,
        .graph_role = attachment->opens_graph ? GRAPH_ROOT : is_graph_only ? GRAPH_ONLY : GRAPH_NO_ROLE,
    };
    VEC_EACH(value, &attachment->values.all)
        VEC_PUSH_IN(&e->arena, &described.values,
                    {value->name, value->slot, value->size, value->is_signed, value->is_pointer});
    return described;
}

static struct manifest_sampler describe_sampler(struct emitter *e, const struct attachment *attachment,
                                                size_t index)
{
    const struct site *site = attachment->site;
    struct manifest_sampler sampler = {
        .event = describe_event(
            e, &(struct program_event){site->perf.event, site->perf.event_is_default ? EVENT_BY_DEFAULT : 0}),
        .site = (uint32_t)index,
        .is_frequency = site->perf.rate_is_frequency,
        .rate = site->perf.sample_rate,
    };
    VEC_EACH(step, &attachment->steps)
        sampler.fields |= step->handler->effects / EFFECT_SAMPLE_FIELDS;
    return sampler;
}

/* In assembly, because C cannot make a section that is not loaded. Each byte passes through both. */
static void write_section(struct strbuf *out, const struct strbuf *bytes)
{
    strbuf_puts(out, "\n__asm__(\".pushsection " MANIFEST_SECTION ", \\\"\\\", %progbits\\n\"\n");
    for (size_t start = 0; start < bytes->length; start += BYTES_PER_LINE) {
        strbuf_puts(out, "        \".ascii \\\"");
        for (size_t i = start; i < start + BYTES_PER_LINE && i < bytes->length; i++) {
            unsigned char byte = (unsigned char)bytes->data[i];
            if (isalnum(byte) || (byte && strchr(" ()[]<>.,:=+-_^~", byte)))
                strbuf_putc(out, (char)byte);
            else
                strbuf_printf(out, "\\\\%03o", byte);
        }
        strbuf_puts(out, "\\\"\\n\"\n");
    }
    strbuf_puts(out, "        \".popsection\");\n");
}

struct manifest manifest_for(const struct target *target)
{
    return (struct manifest){.release = target->release, .build_id = target->build_id ?: ""};
}

void complete_manifest(struct emitter *e)
{
    struct manifest *manifest = &e->manifest;
    manifest->only_target = e->program->only_target;
    manifest->needs_pmtap = (e->program->effects & EFFECT_ANALYSIS_RECORDS) != 0;
    manifest->unprobed = e->program->unprobed;
    VEC_EACH(attachment, &e->program->attachments) {
        if ((*attachment)->site->family == PT_FAMILY_PERF)
            VEC_PUSH_IN(&e->arena, &manifest->samplers,
                        describe_sampler(e, *attachment, manifest->sites.count));
        VEC_PUSH_IN(&e->arena, &manifest->sites, describe_site(e, *attachment));
    }
    VEC_EACH(event, &e->program->events)
        VEC_PUSH_IN(&e->arena, &manifest->script_events, describe_event(e, event));
    VEC_EACH(event, &e->program->profile_events)
        VEC_PUSH_IN(&e->arena, &manifest->profile_events, describe_event(e, event));
}

void write_manifest(const struct manifest *manifest, struct strbuf *out)
{
    AUTO_STRBUF struct strbuf bytes = {0};
    manifest_encode(manifest, &bytes);
    write_section(out, &bytes);
}
