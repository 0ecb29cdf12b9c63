// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/sample/sampler.h"

#include "analysis/lines.h"
#include "syntax/printer.h"

#include <inttypes.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        "sample_script: .incbin \"analysis/sample/script.stp\"\n.byte 0\n"
        ".popsection");
extern const char sample_script[];

enum {
    PAGE_SHIFT = 12
};

void sampler_write_script(const struct sample_request *request, struct strbuf *script)
{
    strbuf_puts(script, "@define POINT %( perf");
    if (request->event) {
        strbuf_puts(script, ".event(");
        print_string_literal(script, request->event);
        strbuf_putc(script, ')');
    }
    strbuf_printf(script, ".%s(%" PRIu64 ") %%)\n", request->hz ? "hz" : "sample",
                  request->hz ?: request->period);
    strbuf_printf(script, "@define SELECTED %%( %s %%)\n",
                  request->only_target ? "target_set_pid(pid())" : "1");
    strbuf_printf(script, "@define STACKS %%( %d %%)\n", request->stacks || request->within.count);
    strbuf_printf(script, "@define LATENCY %%( %s %%)\n",
                  request->only_addresses ? "0" : "sample_has_latency() ? sample_latency() : 0");
    strbuf_printf(script, "@define SOURCE %%( %s %%)\n",
                  request->only_addresses ? "0" : "sample_has_data_source() ? sample_data_source() : 0");
    strbuf_printf(script, "@define EXTRAS %%( %s%s %%)\n", request->memory ? "print_load();" : "",
                  request->branches ? "print_branches();" : "");
    strbuf_puts(script, sample_script);
    strbuf_puts(script, atlas_script);
}

/* Makes a zeroed one if there is none. */
static void *entry_of(struct sampler *sampler, struct table *table, const char *key, size_t size)
{
    struct arena *arena = sampler->symtab.arena;
    void *entry = table_get(table, key);
    if (!entry)
        table_set(arena, table, arena_strdup(arena, key), entry = arena_alloc(arena, size));
    return entry;
}

static void read_sample(struct sampler *sampler, const char *line, bool is_user)
{
    sampler->last_number = line_take_hex(&line);
    uint64_t period = line_take_hex(&line);
    AUTO_FREE char *key = xasprintf("%d%s", is_user, line);
    struct hist_entry *hist = sampler->last = entry_of(sampler, &sampler->entries, key, sizeof(*hist));
    hist->where = hist->where ?: arena_strdup(sampler->symtab.arena, line);
    hist->is_user = is_user;
    hist->samples++;
    hist->events += period;
}

/* Data without a symbol is told apart by its page. */
static void read_load(struct sampler *sampler, const char *line)
{
    uint64_t address = line_take_hex(&line), latency = line_take_hex(&line), source = line_take_hex(&line);
    const char *plus = strchr(line, '+'), *bracket = plus ? strchr(plus, '[') : NULL;
    AUTO_FREE char *module = bracket && strcmp(bracket, "[kernel]") != 0
                                 ? xasprintf("%.*s:", (int)strcspn(bracket + 1, " ]"), bracket + 1)
                                 : xstrdup("");
    AUTO_FREE char *symbol = bracket ? xasprintf("%s%.*s", module, (int)(plus - line), line) : NULL;
    AUTO_FREE char *key =
        xasprintf("%" PRIx64 " %" PRIx64 " %s", source, symbol ? 0 : address >> PAGE_SHIFT, symbol ?: "");
    struct raw_load *raw = entry_of(sampler, &sampler->last->loads, key, sizeof(*raw));
    if (symbol && !raw->symbol)
        raw->symbol = arena_strdup(sampler->symtab.arena, symbol);
    raw->source = source;
    load_add(&raw->load, &(struct sampled_load){.first_address = address,
                                                .last_address = address,
                                                .samples = 1,
                                                .timed = latency != 0,
                                                .latency_total = latency,
                                                .latency_max = latency});
}

/* The last two numbers are one too high, so that 0 can stand for what was not recorded. */
static void read_branch(struct sampler *sampler, const char *line)
{
    uint64_t from = line_take_hex(&line), to = line_take_hex(&line), wrong = line_take_hex(&line),
             cycles = line_take_hex(&line);
    AUTO_FREE char *key = xasprintf("%" PRIx64 " %" PRIx64, from, to);
    struct raw_branch *raw = entry_of(sampler, &sampler->last->branches, key, sizeof(*raw));
    raw->from = from;
    raw->to = to;
    branch_add(&raw->branch, &(struct sampled_branch){.taken = 1,
                                                      .judged = wrong != 0,
                                                      .mispredicted = wrong == 2,
                                                      .timed = cycles != 0,
                                                      .cycles_total = cycles - (cycles != 0)});
}

/* Takes the line's number. The line of its own sample may have been lost. */
static bool is_of_last_sample(const struct sampler *sampler, const char **line)
{
    return line_take_hex(line) == sampler->last_number && sampler->last;
}

void sampler_read(struct sampler *sampler, const char *line)
{
    if (line_starts(&line, "sample")) {
        read_sample(sampler, line, false);
    } else if (line_starts(&line, "user")) {
        read_sample(sampler, line, true);
    } else if (line_starts(&line, "load")) {
        if (is_of_last_sample(sampler, &line))
            read_load(sampler, line);
    } else if (line_starts(&line, "branch")) {
        if (is_of_last_sample(sampler, &line))
            read_branch(sampler, line);
    } else {
        symtab_read(&sampler->symtab, line);
    }
}
