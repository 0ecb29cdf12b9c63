// SPDX-License-Identifier: GPL-2.0-only
/* Lists of event names: perf's, those of a guest's PMU, and a vendor's. */
#include "events/events.h"
#include "fuzz/fuzz.h"
#include "fuzz/guest.h"

static struct machine *machine;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    static char *const arguments[] = {"--vm", NULL};
    machine = guest_open(arguments);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_ARENA struct arena arena = {0};
    string_vec names = {0};
    error_free(events_split(&arena, arena_strndup(&arena, (const char *)data, size), &names));
    VEC_EACH(name, &names) {
        struct event_spec spec;
        error_free(events_resolve(&arena, machine->target, *name, &spec));
        error_free(events_resolve_for_model(&arena, machine->target, "nhm", *name, &spec));
    }
    return 0;
}
