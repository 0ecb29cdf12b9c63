// SPDX-License-Identifier: GPL-2.0-only
#include "cli/inspection.h"

#include "cli/passes.h"
#include "cli/workload.h"
#include "options/presentation.h"

enum {
    BUFFER_MB = 4
};

struct error *inspection_open(struct inspection *inspection, const struct options *options,
                              enum result_kind kind)
{
    *inspection = (struct inspection){.options = *options};
    struct options *own = &inspection->options;
    if (options->last_pass == 5) {
        const struct presentation presentation = options_presentation(options, kind);
        TRY(presenter_open(&inspection->presenter, &presentation));
        inspection->is_presenting = true;
    }
    TRY(machine_open(own, &inspection->machine));
    struct arena *arena = &inspection->machine->arena;
    own->buffer_mb = own->buffer_mb ?: BUFFER_MB;
    own->events = own->save = NULL;
    own->no_warnings = own->no_dwarf = true;
    inspection->debuginfo = debuginfo_create(arena, inspection->machine->target, !options->no_dwarf);
    return machine_check(inspection->machine);
}

int inspection_close(struct inspection *inspection)
{
    int status = inspection->is_presenting ? error_report(presenter_close(&inspection->presenter)) : 0;
    if (inspection->debuginfo)
        status |= error_report(debuginfo_take_failure(inspection->debuginfo));
    debuginfo_destroy(inspection->debuginfo);
    machine_close(inspection->machine);
    return status;
}

int inspection_run(struct inspection *inspection, const char *name, const struct strbuf *script,
                   struct capture *capture)
{
    capture->presenter = &inspection->presenter;
    const struct script_text text = {name,
                                     script->data,
                                     script->length,
                                     .command = &inspection->options.trailing,
                                     .capture = capture,
                                     .is_generated = true,
                                     .only_target = workload_is_selected(&inspection->options)};
    return passes_run(&inspection->options, &text, inspection->machine);
}
