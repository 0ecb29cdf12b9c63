// SPDX-License-Identifier: GPL-2.0-only
#include "cli/machine.h"

#include "build/kbuild.h"
#include "build/module.h"
#include "target/loading.h"
#include "vm/vm.h"

#include <stdlib.h>

static struct error *open_target(struct machine *machine)
{
    const struct options *options = machine->options;
    if (!options->vm.guest)
        return options->kernel ? target_open_named(options->kernel, &machine->target)
                               : target_open_running(&machine->target);
    TRY(vm_open(&(struct vm_request){&options->vm, options->kernel, machine->layout.data, options->verbosity},
                &machine->vm));
    return vm_view(machine->vm, &machine->target);
}

struct error *machine_open(const struct options *options, struct machine **machine)
{
    *machine = xcalloc(1, sizeof(**machine));
    (*machine)->options = options;
    (*machine)->layout = layout_find(&(*machine)->arena);
    struct error *error = open_target(*machine);
    if (error)
        machine_close(TAKE(*machine));
    return error;
}

void machine_close(struct machine *machine)
{
    if (!machine)
        return;
    if (machine->vm)
        vm_close(machine->vm);
    else
        target_close(machine->target);
    arena_free(&machine->arena);
    free(machine);
}

void machine_cleanup(struct machine **machine)
{
    machine_close(*machine);
}

struct error *machine_check(struct machine *machine)
{
    const struct options *options = machine->options;
    struct target *target = machine->target;
    if (machine->vm || options->last_pass < 4)
        return NULL;
    if (options->last_pass == 5) {
        if (*target->root)
            return error_hint(
                error_new("the kernel that -r names (%s) is not the one that runs", target->release),
                "build the module with -p4, or boot a build tree with --vm");
        TRY(target_check_loading(target,
                                 &(struct loader){process_may_load_modules(), options->sign_key != NULL}));
    }
    return kbuild_check_headers(target);
}

struct error *machine_build_module(struct machine *machine, const char *c_text, const char **path)
{
    const struct options *options = machine->options;
    const struct module_request request = {
        .c_text = c_text,
        .runtime = machine->layout.runtime,
        .name = options->module_name,
        .sign_key = options->sign_key,
        .sign_cert = options->sign_cert,
        .keep = options->keep,
        .verbosity = options->verbosity,
    };
    return module_build(&machine->arena, machine->target, &request, path);
}
