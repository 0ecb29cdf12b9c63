// SPDX-License-Identifier: GPL-2.0-only
/* What stands between the slashes of perf's `pmu/terms/`. */
#include "base/spelling.h"
#include "base/strbuf.h"
#include "events/pmu.h"
#include "events/sources.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Far beyond any driver's, and within what generated code can multiply by. */
#define LEAST_SCALE 1e-18
#define MOST_SCALE 1e9

static uint64_t *config_word(struct event_encoding *encoding, const char *name, size_t length)
{
    static const char *const names[] = {"config", "config1", "config2"};
    uint64_t *const words[] = {&encoding->config, &encoding->config1, &encoding->config2};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strlen(names[i]) == length && strncmp(names[i], name, length) == 0)
            return words[i];
    return NULL;
}

/* A format reads "config:0-7,32-35": the value's low bits go to the first range. */
static struct error *place_bits(const char *term, char *format, uint64_t value,
                                struct event_encoding *encoding)
{
    char *at = format + strcspn(format, ":");
    uint64_t *word = config_word(encoding, format, (size_t)(at - format)), left = value;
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
                                struct event_encoding *encoding)
{
    uint64_t *word = config_word(encoding, term, strlen(term));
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
    return word ? NULL : place_bits(term, format, value, encoding);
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

static struct error *set_scale(const char *text, struct event_spec *spec)
{
    char *end;
    const double scale = strtod(text, &end);
    if (*end || !(scale >= LEAST_SCALE && scale <= MOST_SCALE))
        return error_new("its scale must be a number from %g to %g, not '%s'", LEAST_SCALE, MOST_SCALE, text);
    spec->scale = scale == 1 ? 0 : scale;
    return NULL;
}

/* The terms that were written, less those that put no bits in the encoding. */
struct request {
    const char *event; /* as the PMU spells it */
    bool is_generic;   /* the encoding is that of one of perf's generic events */
    const char *scale;
    term_vec terms;
};

/* A core's PMU takes perf's generic names too. Arm's had no way to be asked for them before Linux 6.6. */
static bool find_event(const struct pmu *pmu, const char *name, struct request *request,
                       struct event_encoding *encoding)
{
    const char *event = pmu_event(pmu, name);
    if (!event && pmu_is_core(pmu) && generic_name_on_arm(name))
        event = pmu_event(pmu, generic_name_on_arm(name));
    if (event) {
        request->event = event;
        return true;
    }
    const bool is_generic = pmu_is_core(pmu) && generic_find_hardware(name, encoding);
    request->is_generic |= is_generic;
    return is_generic;
}

static struct error *read_request(const struct pmu *pmu, const char *text, struct request *request,
                                  struct event_spec *spec)
{
    term_vec written = {0};
    split_terms(pmu->arena, text, &written);
    VEC_EACH(term, &written) {
        const bool has_event = request->event || request->is_generic;
        if (!term->value && find_event(pmu, term->name, request, spec->encodings.items)) {
            if (has_event)
                return error_new("'%s' is a second event in one name", term->name);
        } else if (strcmp(term->name, "name") == 0 && term->value && *term->value) {
            spec->name = term->value;
        } else if (strcmp(term->name, "scale") == 0 && term->value && !pmu_file(pmu, "format", "scale")) {
            request->scale = term->value;
        } else {
            VEC_PUSH_IN(pmu->arena, &request->terms, *term);
        }
    }
    if (request->is_generic && request->terms.count)
        return error_new("a generic event takes no term such as '%s'", request->terms.items[0].name);
    return NULL;
}

static const char *event_file(const struct pmu *pmu, const char *event, const char *suffix)
{
    return event ? pmu_file(pmu, "events", arena_printf(pmu->arena, "%s%s", event, suffix)) : NULL;
}

struct error *pmu_encode(const struct pmu *pmu, const char *text, struct event_spec *spec)
{
    const uint32_t type = (uint32_t)strtoul(pmu_file(pmu, ".", "type") ?: "", NULL, 10);
    VEC_PUSH_IN(pmu->arena, &spec->encodings, {.pmu = pmu->name, .type = type});
    spec->kind = pmu_kind(pmu);
    struct event_encoding *encoding = spec->encodings.items;
    struct request request = {0};
    TRY(read_request(pmu, text, &request, spec));
    if (request.is_generic && strcmp(pmu->name, "cpu") == 0)
        encoding->pmu = NULL;
    else if (request.is_generic)
        encoding->config |= (uint64_t)type << PT_GENERIC_PMU_SHIFT;

    /* A named event's terms go first, so that the user's own override them wherever they stand. */
    term_vec implied = {0};
    split_terms(pmu->arena, event_file(pmu, request.event, "") ?: "", &implied);
    VEC_EACH(term, &implied)
        if (!has_term(&request.terms, term->name))
            TRY(apply_term(pmu, term->name, term->value ?: "1", encoding));
    VEC_EACH(term, &request.terms)
        TRY(apply_term(pmu, term->name, term->value ?: "1", encoding));

    spec->unit = request.scale ? NULL : event_file(pmu, request.event, ".unit");
    return set_scale(request.scale ?: event_file(pmu, request.event, ".scale") ?: "1", spec);
}
