// SPDX-License-Identifier: GPL-2.0-only
/* A script's whole way to C, with the library and a real kernel's symbols and types. */
#include "cli/passes.h"
#include "fuzz/fuzz.h"
#include "fuzz/guest.h"

static struct machine *machine;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    static char *const arguments[] = {"--vm", "--no-dwarf", "-p3", "--max-probes=200", "-o/dev/null", NULL};
    machine = guest_open(arguments);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    passes_run(machine->options, &(struct script_text){"<input>", (const char *)data, size}, machine);
    return 0;
}
