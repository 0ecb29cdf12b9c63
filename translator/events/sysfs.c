// SPDX-License-Identifier: GPL-2.0-only
/* PMUs as sysfs describes them: `format` says where a term's bits go, and `events` names sets of terms. */
#include "base/file.h"
#include "base/spelling.h"
#include "events/sources.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

struct pmu {
    struct arena *arena;
    const char *name, *folder;
};

static const char *devices_folder(struct arena *arena, const struct target *target)
{
    return arena_printf(arena, "%s/sys/bus/event_source/devices", target->root);
}

static struct pmu pmu_named(struct arena *arena, const struct target *target, const char *name)
{
    return (struct pmu){arena, name, arena_printf(arena, "%s/%s", devices_folder(arena, target), name)};
}

static string_vec names_in(struct arena *arena, const char *folder)
{
    string_vec names = {0};
    error_free(folder_list(arena, folder, &names));
    return names;
}

static char *pmu_file(const struct pmu *pmu, const char *folder, const char *name)
{
    return file_read_value(pmu->arena, arena_printf(pmu->arena, "%s/%s/%s", pmu->folder, folder, name));
}

/* Files such as NAME.unit describe an event, and are none. */
static string_vec pmu_names(const struct pmu *pmu, const char *folder)
{
    string_vec all = names_in(pmu->arena, arena_printf(pmu->arena, "%s/%s", pmu->folder, folder)),
               names = {0};
    VEC_EACH(name, &all)
        if (!strchr(*name, '.'))
            VEC_PUSH_IN(pmu->arena, &names, *name);
    return names;
}

static const char *event_terms(const struct pmu *pmu, const char *event)
{
    string_vec names = pmu_names(pmu, "events");
    VEC_EACH(name, &names)
        if (strcasecmp(*name, event) == 0)
            return pmu_file(pmu, "events", *name);
    return NULL;
}

static bool is_core(const struct pmu *pmu)
{
    return strcmp(pmu->name, "cpu") == 0 || pmu_file(pmu, ".", "cpus");
}

static void describe(const struct pmu *pmu, const char *type, struct event_spec *spec)
{
    spec->pmu = pmu->name;
    spec->type = (uint32_t)strtoul(type, NULL, 10);
    spec->kind = !is_core(pmu) && pmu_file(pmu, ".", "cpumask") ? PT_EVENT_PACKAGE : PT_EVENT_CORE;
}

static uint64_t *config_word(struct event_spec *spec, const char *name, size_t length)
{
    static const char *const names[] = {"config", "config1", "config2"};
    uint64_t *const words[] = {&spec->config, &spec->config1, &spec->config2};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strlen(names[i]) == length && strncmp(names[i], name, length) == 0)
            return words[i];
    return NULL;
}

/* A format reads "config:0-7,32-35": the value's low bits go to the first range. */
static struct error *place_bits(const char *term, char *format, uint64_t value, struct event_spec *spec)
{
    char *at = format + strcspn(format, ":");
    uint64_t *word = config_word(spec, format, (size_t)(at - format)), left = value;
    if (!word)
        return error_new("the term '%s' goes in %.*s, which pmtap cannot set", term, (int)(at - format),
                         format);
    unsigned bits = 0;
    while (*at == ':' || *at == ',') {
        unsigned long bit = strtoul(at + 1, &at, 10), last = *at == '-' ? strtoul(at + 1, &at, 10) : bit;
        for (; bit <= last && bit < 64; bit++, bits++, left >>= 1)
            *word = (*word & ~(1ULL << bit)) | (left & 1) << bit;
    }
    return left ? error_new("%s=%#" PRIx64 " does not fit that term's %u bit%s", term, value, bits,
                            bits == 1 ? "" : "s")
                : NULL;
}

static struct error *unknown_term(const struct pmu *pmu, const char *term)
{
    struct speller speller = speller_start(term);
    AUTO_STRBUF struct strbuf known = {0};
    string_vec terms = pmu_names(pmu, "format"), events = pmu_names(pmu, "events");
    VEC_EACH(name, &terms) {
        speller_consider(&speller, *name);
        strbuf_printf(&known, "%s, ", *name);
    }
    VEC_EACH(name, &events)
        speller_consider(&speller, *name);
    struct error *error = error_new("the PMU %s has no term or event '%s'", pmu->name, term);
    return speller.best
               ? error_hint(error, "did you mean '%s'?", speller.best)
               : error_hint(error, "its terms are %sconfig, config1 and config2", strbuf_text(&known));
}

static struct error *apply_term(const struct pmu *pmu, const char *term, const char *text,
                                struct event_spec *spec)
{
    uint64_t *word = config_word(spec, term, strlen(term));
    char *format = word || *term == '.' ? NULL : pmu_file(pmu, "format", term), *end;
    if (!word && !format)
        return unknown_term(pmu, term);
    errno = 0;
    /* Decimal or hexadecimal, as in perf: a leading 0 does not make it octal. */
    uint64_t value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)*text) || *end || errno)
        return error_new("the term '%s' needs a number, not '%s'", term, text);
    if (word)
        *word = value;
    return word ? NULL : place_bits(term, format, value, spec);
}

struct term {
    const char *name, *value; /* the value is NULL where none is written */
};

typedef VEC(struct term) term_vec;

static void split_terms(struct arena *arena, const char *text, term_vec *terms)
{
    char *rest = arena_strdup(arena, text);
    for (char *term; (term = strsep(&rest, ","));) {
        char *name = strsep(&term, "=");
        name += strspn(name, " ");
        if (*name)
            VEC_PUSH_IN(arena, terms, (struct term){name, term});
    }
}

static bool has_term(const term_vec *terms, const char *name)
{
    VEC_EACH(term, terms)
        if (strcmp(term->name, name) == 0)
            return true;
    return false;
}

/* A named event's terms go first, so that the user's own override them wherever they stand. */
static struct error *apply_terms(const struct pmu *pmu, const char *text, struct event_spec *spec)
{
    term_vec written = {0}, implied = {0}, own = {0};
    split_terms(pmu->arena, text, &written);
    if (!written.count)
        return error_new("there is no term between the slashes");
    VEC_EACH(term, &written) {
        const char *event = term->value ? NULL : event_terms(pmu, term->name);
        if (event && implied.count)
            return error_new("'%s' is a second event in one name", term->name);
        if (event)
            split_terms(pmu->arena, event, &implied);
        else if (strcmp(term->name, "name") == 0 && term->value && *term->value)
            spec->name = term->value;
        else
            VEC_PUSH_IN(pmu->arena, &own, *term);
    }
    VEC_EACH(term, &implied)
        if (!has_term(&own, term->name))
            TRY(apply_term(pmu, term->name, term->value ?: "1", spec));
    VEC_EACH(term, &own)
        TRY(apply_term(pmu, term->name, term->value ?: "1", spec));
    return NULL;
}

struct error *sysfs_encode(struct arena *arena, struct target *target, const char *name, const char *terms,
                           struct event_spec *spec)
{
    const struct pmu pmu = pmu_named(arena, target, name);
    const char *type = *name && *name != '.' ? pmu_file(&pmu, ".", "type") : NULL;
    if (type) {
        describe(&pmu, type, spec);
        return apply_terms(&pmu, terms, spec);
    }
    AUTO_STRBUF struct strbuf known = {0};
    string_vec pmus = names_in(arena, devices_folder(arena, target));
    VEC_EACH(other, &pmus)
        strbuf_printf(&known, "%s%s", known.length ? ", " : "", *other);
    return error_hint(error_new("this machine has no PMU named '%s'", name), "it has: %s",
                      known.length ? known.data : "none");
}

const char *sysfs_find_event(struct arena *arena, struct target *target, const char *name, bool core)
{
    string_vec pmus = names_in(arena, devices_folder(arena, target));
    VEC_EACH(pmu_name, &pmus) {
        const struct pmu pmu = pmu_named(arena, target, *pmu_name);
        if ((!core || is_core(&pmu)) && event_terms(&pmu, name))
            return pmu.name;
    }
    return NULL;
}

void sysfs_name_pmu(struct arena *arena, struct target *target, struct event_spec *spec)
{
    string_vec pmus = names_in(arena, devices_folder(arena, target));
    VEC_EACH(name, &pmus) {
        const struct pmu pmu = pmu_named(arena, target, *name);
        const char *type = pmu_file(&pmu, ".", "type");
        if (spec->type >= PERF_TYPE_MAX && type && strtoul(type, NULL, 10) == spec->type)
            describe(&pmu, type, spec);
    }
}

void sysfs_list(struct arena *arena, struct target *target, event_listing_vec *events)
{
    string_vec pmus = names_in(arena, devices_folder(arena, target));
    VEC_EACH(pmu_name, &pmus) {
        const struct pmu pmu = pmu_named(arena, target, *pmu_name);
        struct event_spec spec;
        describe(&pmu, "", &spec);
        string_vec names = pmu_names(&pmu, "events");
        VEC_EACH(name, &names)
            VEC_PUSH_IN(arena, events,
                        (struct event_listing){arena_printf(arena, "%s/%s/", pmu.name, *name),
                                               spec.kind == PT_EVENT_PACKAGE ? "package" : "pmu",
                                               pmu_file(&pmu, "events", *name) ?: ""});
    }
}
