// SPDX-License-Identifier: GPL-2.0-only
/* pmtap vm fetch, vm list and vm run. */
#include "base/process.h"
#include "cli/commands.h"
#include "cli/layout.h"
#include "guests/fetch.h"
#include "guests/vm.h"

#include <string.h>

static struct error *fetch_one(const char *name, bool debuginfo)
{
    AUTO_ARENA struct arena arena = {0};
    const struct guest *guest = NULL;
    struct guest_files files;
    const char *busybox;
    TRY(guest_find(name, &guest));
    TRY(fetch_guest(&arena, guest, &files));
    TRY(fetch_busybox(&arena, guest->arch, &busybox));
    return debuginfo ? fetch_debuginfo(&arena, guest) : NULL;
}

static struct error *fetch_all(const char *const names[], size_t count, bool debuginfo)
{
    /* A misspelt name is found before the first download. */
    const struct guest *guest;
    for (size_t i = 0; i < count; i++)
        TRY(guest_find(names[i], &guest));
    for (size_t i = 0; i < count; i++)
        TRY(fetch_one(names[i], debuginfo));
    return NULL;
}

static int run_fetch(const struct options *options)
{
    if (options->operands.count < 2)
        return usage_report(error_hint(error_new("vm fetch needs a guest"), "'pmtap vm list' names them"));
    return error_report(
        fetch_all(options->operands.items + 1, options->operands.count - 1, options->debuginfo));
}

static struct error *list_guests(bool with_trees)
{
    AUTO_ARENA struct arena arena = {0};
    printf("%-20s %-29s %s\n", "GUEST", "KERNEL", with_trees ? "BUILD TREE" : "STATE");
    for (const struct guest *guest = guest_next(NULL); guest; guest = guest_next(guest)) {
        struct guest_files files = {0};
        TRY(fetch_look(&arena, guest, &files));
        printf("%-20s %-29s ", guest->name, files.release ? files.release : "-");
        if (with_trees && files.release)
            printf("%s/usr/src/linux-headers-%s\n", files.prefix, files.release);
        else
            printf("%s%s%s\n", files.release ? "fetched" : "not fetched",
                   files.debug_root ? ", with debuginfo" : "",
                   strcmp(guest->name, VM_DEFAULT_GUEST) == 0 ? " (default)" : "");
    }
    return NULL;
}

static int run_list(const struct options *options)
{
    return error_report(list_guests(options->verbosity > 0));
}

static struct error *run_in_guest(const struct options *options, int *status)
{
    AUTO_ARENA struct arena arena = {0};
    struct vm_settings settings = options->vm;
    settings.guest = settings.guest ? settings.guest : "";
    struct vm *vm = NULL;
    TRY(vm_open(
        &(struct vm_request){&settings, options->kernel, layout_find(&arena).data, options->verbosity}, &vm));
    struct vm_job job = {.command = {.argv = ARGV("sh", "-c", options->command), .stop_children = true}};
    struct error *error = vm_run(vm, &job, status);
    vm_close(vm);
    return error;
}

static int run_command(const struct options *options)
{
    if (!options->command)
        return usage_report(error_new("vm run needs -c CMD"));
    int status = 0;
    return error_report(run_in_guest(options, &status)) || status != 0;
}

static const struct {
    const char *name;
    int (*run)(const struct options *options);
    bool takes_operands;
} actions[] = {
    {"fetch", run_fetch, true},
    {"list", run_list, false},
    {"run", run_command, false},
};

int cmd_vm(const struct options *options)
{
    const string_vec *operands = &options->operands;
    for (size_t i = 0; operands->count && i < COUNT_OF(actions); i++) {
        if (strcmp(operands->items[0], actions[i].name) != 0)
            continue;
        if (options->trailing.count || (operands->count > 1 && !actions[i].takes_operands))
            return usage_report(
                error_new("vm %s does not take '%s'", actions[i].name,
                          options->trailing.count ? options->trailing.items[0] : operands->items[1]));
        return actions[i].run(options);
    }
    return usage_report(error_new("vm needs one of fetch, list and run"));
}
