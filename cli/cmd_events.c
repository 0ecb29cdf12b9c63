// SPDX-License-Identifier: GPL-2.0-only
/* pmtap events: what can be counted, and how the kernel is asked for it. */
#include "cli/commands.h"
#include "cli/machine.h"
#include "events/events.h"
#include "results/grid.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static bool is_glob(const char *pattern)
{
    return strpbrk(pattern, "*?[") != NULL;
}

static struct error *find_events(struct machine *machine, const char *pattern, event_listing_vec *matches)
{
    event_listing_vec all = {0};
    TRY(events_list(&machine->arena, machine->target, machine->options->pmu, &all));
    size_t before = matches->count;
    VEC_EACH(event, &all)
        if (is_glob(pattern) ? fnmatch(pattern, event->name, FNM_CASEFOLD) == 0
                             : strcasestr(event->name, pattern) != NULL)
            VEC_PUSH_IN(&machine->arena, matches, *event);
    return matches->count > before ? NULL
                                   : error_new("no event that can be counted here matches '%s'", pattern);
}

static void print_on_pmu(const char *name, const struct event_spec *spec,
                         const struct event_encoding *encoding)
{
    printf("%s type=0x%" PRIx32 " config=0x%" PRIx64 " config1=0x%" PRIx64 " config2=0x%" PRIx64 "%s%s", name,
           encoding->type, encoding->config, encoding->config1, encoding->config2,
           spec->exclude & PT_EXCLUDE_USER ? " exclude_user" : "",
           spec->exclude & PT_EXCLUDE_KERNEL ? " exclude_kernel" : "");
    if (spec->precise)
        printf(" precise_ip=%" PRIu32, spec->precise);
    if (spec->scale != 0)
        printf(" scale=%.10g", spec->scale);
    if (spec->unit)
        printf(" unit=%s", spec->unit);
    if (spec->encodings.count > 1)
        printf(" pmu=%s", encoding->pmu);
    putchar('\n');
}

static struct error *print_encoding(struct machine *machine, const char *name)
{
    struct event_spec spec;
    TRY(events_resolve_for_model(&machine->arena, machine->target, machine->options->pmu, name, &spec));
    if (spec.kind > PT_EVENT_PACKAGE)
        printf("%s is a clock, and has no encoding\n", name);
    VEC_EACH(encoding, &spec.encodings)
        print_on_pmu(name, &spec, encoding);
    return NULL;
}

static struct error *print_encodings(struct machine *machine, const char *pattern)
{
    if (!is_glob(pattern)) {
        string_vec names = {0};
        TRY(events_split(&machine->arena, pattern, &names));
        VEC_EACH(name, &names)
            TRY(print_encoding(machine, *name));
        return NULL;
    }
    event_listing_vec matches = {0};
    TRY(find_events(machine, pattern, &matches));
    /* Some masks make an event only together with another. */
    VEC_EACH(event, &matches)
        if (strcmp(event->source, "clock") != 0)
            error_free(print_encoding(machine, event->name));
    return NULL;
}

static void print_listing(struct arena *arena, const event_listing_vec *events)
{
    const struct view view = view_of(STDOUT_FILENO);
    struct grid grid = {.arena = arena, .view = &view};
    AUTO_STRBUF struct strbuf text = {0};
    /* A name that was cut could not be typed back in. */
    grid_text_column(&grid, "event", 0)->is_whole = true;
    VEC_EACH(event, events)
        grid_cell(&grid, INK_PLAIN, event->name);
    grid_text_column(&grid, "kind", 0);
    VEC_EACH(event, events)
        grid_cell(&grid, INK_FAINT, event->source);
    grid_text_column(&grid, "counts", 1);
    VEC_EACH(event, events)
        grid_cell(&grid, INK_PLAIN, event->description);
    grid_print(&grid, &text);
    fputs(text.data, stdout);
}

static struct error *show_events(const struct options *options)
{
    AUTO_MACHINE struct machine *machine = NULL;
    TRY(machine_open(options, &machine));
    const string_vec patterns =
        options->operands.count ? options->operands : (string_vec){(const char *[]){"*"}, 1, 1};
    event_listing_vec matches = {0};
    VEC_EACH(pattern, &patterns)
        TRY(options->encode ? print_encodings(machine, *pattern) : find_events(machine, *pattern, &matches));
    if (options->encode)
        return NULL;
    print_listing(&machine->arena, &matches);
    if (!options->operands.count && !options->pmu && matches.count &&
        strcmp(matches.items[0].source, "hardware") != 0)
        notice("notice: this machine has no hardware PMU (a virtual machine often hides it), so it cannot "
               "count cycles");
    return NULL;
}

int cmd_events(const struct options *options)
{
    if (options->trailing.count)
        return usage_report(error_new("events runs no command, so it takes nothing after --"));
    return error_report(show_events(options));
}
