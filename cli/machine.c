// SPDX-License-Identifier: GPL-2.0-only
#include "cli/machine.h"

#include "base/loading.h"
#include "base/module_image.h"
#include "build/module.h"
#include "target/headers.h"

#include <stdlib.h>
#include <unistd.h>

static struct error *open_target(struct machine *machine)
{
    const struct options *options = machine->options;
    if (!options->vm.guest) {
        TRY(options->kernel ? target_open_named(options->kernel, &machine->target)
                            : target_open_running(&machine->target));
        return target_check_release(machine->target);
    }
    TRY(vm_open(&(struct vm_request){&options->vm, options->kernel, machine->layout.data, options->verbosity},
                &machine->vm));
    return vm_view(machine->vm, &machine->target);
}

struct error *machine_open(const struct options *options, struct machine **machine)
{
    *machine = xcalloc(1, sizeof(**machine));
    (*machine)->options = options;
    (*machine)->key = (struct signing_key){options->sign_key, options->sign_cert};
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
    module_abandon(&machine->start);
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

static void choose_key(struct machine *machine)
{
    const char *root = machine->target->root;
    if (machine->key.key || !loading_signature_cause(root))
        return;
    if (signing_key_find(&machine->arena, root, &machine->key) && machine->options->verbosity)
        notice("signing the module with %s", machine->key.key);
}

static struct error *check_running_here(struct machine *machine)
{
    struct target *target = machine->target;
    if (*target->root)
        return error_hint(
            error_new("the kernel that -r names (%s) is not the one that runs", target->release),
            "build the module with -p4, or boot a build tree with --vm");
    /* pmtap-run sees whether a module that was built elsewhere is signed. */
    const bool may_be_signed = machine->key.key || machine->options->stat_module;
    return loading_check("", &(struct loader){process_may_load_modules(), may_be_signed});
}

static struct error *check_headers(struct target *target)
{
    bool is_certain = false;
    TRY(headers_check_installed(target));
    struct error *error = headers_check_current(target, &is_certain);
    if (!error || is_certain)
        return error;
    notice("warning: %s", error->message);
    error_free(error);
    return NULL;
}

struct error *machine_check(struct machine *machine)
{
    const struct options *options = machine->options;
    if (machine->vm || options->last_pass < 4 || machine->is_checked)
        return NULL;
    machine->is_checked = true;
    if (options->stat_module)
        return check_running_here(machine);
    choose_key(machine);
    if (options->last_pass == 5)
        TRY(check_running_here(machine));
    return check_headers(machine->target);
}

void machine_expect_module(struct machine *machine)
{
    module_start(&machine->arena, machine->target, machine->layout.runtime, machine->options->verbosity,
                 &machine->start);
}

struct error *machine_build_module(struct machine *machine, const char *c_text, const char *embedded_c,
                                   const char **path)
{
    const struct options *options = machine->options;
    /* pmtap-run cannot rename a signed module, and two runs of one script need two names. */
    const bool is_signed_run = machine->key.key && options->last_pass == 5 && !machine->vm;
    const struct module_request request = {
        .c_text = c_text,
        .embedded_c = embedded_c,
        .runtime = machine->layout.runtime,
        .name = options->module_name,
        .run_name = is_signed_run ? arena_printf(&machine->arena, MODULE_RUN_PREFIX "%d", getpid()) : NULL,
        .sign_key = machine->key.key,
        .sign_cert = machine->key.certificate,
        .start = &machine->start,
        .keep = options->keep,
        .verbosity = options->verbosity,
    };
    return module_build(&machine->arena, machine->target, &request, path);
}
