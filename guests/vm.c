// SPDX-License-Identifier: GPL-2.0-only
#include "guests/vm.h"

#include "base/cache.h"
#include "base/own_vdso.h"
#include "base/tree.h"
#include "guests/kernel.h"
#include "guests/libraries.h"
#include "guests/models.h"
#include "guests/modules.h"
#include "guests/programs.h"
#include "guests/snapshot.h"
#include "target/programs.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct vm {
    struct arena arena;
    struct vm_request request;
    struct target *target;
    const char *image;
    const char *cpu; /* for QEMU's -cpu */
    unsigned cpi;    /* 0 when instructions are not counted */
    string_vec modules;
    guest_file_vec files;
    struct digest view_key;
};

/* All that the translator reads from a running kernel. */
static const char *const view_patterns[] = {
    "/proc/{kallsyms,cpuinfo,modules,version}",
    "/sys/kernel/{notes,btf/*,debug/kprobes/blacklist,tracing/available_events}",
    "/sys/bus/event_source/devices/*/{type,cpumask,cpus,format/*,events/*,caps/*}",
    "/sys/devices/system/cpu/{possible,present,online,vulnerabilities/*}",
    "/sys/devices/system/cpu/cpu[0-9]*/regs/identification/midr_el1",
    GUEST_VDSO,
};

static struct error *choose_clock(struct vm *vm)
{
    const struct vm_settings *settings = vm->request.settings;
    if (settings->cpus == 1 || platform_of(vm->target->arch)->counts_on_many_cpus)
        vm->cpi = settings->cpi ? settings->cpi : VM_DEFAULT_CPI;
    else if (settings->cpi)
        return error_new("--vm-cpi needs one CPU in an %s guest: with more, instructions are not counted",
                         vm->target->arch);
    return NULL;
}

static void add_file(struct vm *vm, const char *source, const char *destination)
{
    const char *name = NULL;
    VEC_PUSH_IN(&vm->arena, &vm->files, {source, destination, NULL});
    /* A workload may load it later. A file that is no module is copied all the same. */
    if (has_suffix(source, ".ko"))
        error_free(modules_register(&vm->arena, vm->target, source, &name));
}

static struct error *choose_files(struct vm *vm, const char *path)
{
    struct arena *arena = &vm->arena;
    if (!file_exists(path))
        return error_errno(errno, "--vm-file: cannot read %s", path);
    const char *destination =
        arena_printf(arena, AGENT_WORK_FOLDER "/%s", basename(arena_strdup(arena, path)));
    if (!is_folder(path)) {
        add_file(vm, path, destination);
        return NULL;
    }
    struct tree tree;
    TRY(tree_list(arena, path, NULL, &tree));
    VEC_EACH(file, &tree.files)
        add_file(vm, arena_printf(arena, "%s/%s", path, *file),
                 arena_printf(arena, "%s/%s", destination, *file));
    return NULL;
}

static struct error *configure(struct vm *vm)
{
    const struct vm_settings *settings = vm->request.settings;
    TRY(guest_kernel_open(&vm->request, &vm->target, &vm->image));
    const struct platform *platform = platform_of(vm->target->arch);
    TRY(model_choose(&vm->arena, platform, settings->model, &vm->cpu));
    TRY(choose_clock(vm));
    vm->view_key = digest_start();
    digest_add_string(&vm->view_key, vm->target->build_id ? vm->target->build_id : vm->target->release);
    file_digest_identity(vm->image, &vm->view_key);
    qemu_digest_program(platform, &vm->view_key);
    digest_add_string(&vm->view_key, vm->cpu);
    digest_add(&vm->view_key, &settings->cpus, sizeof(settings->cpus));
    for (size_t i = 0; i < COUNT_OF(view_patterns); i++)
        digest_add_string(&vm->view_key, view_patterns[i]);
    VEC_EACH(path, &settings->files)
        TRY(choose_files(vm, *path));
    libraries_add(&vm->arena, vm->target->arch, &vm->files);
    VEC_EACH(file, &vm->files)
        target_add_guest_file(vm->target, (struct program_file){file->destination, file->source});
    VEC_EACH(module, &settings->modules)
        TRY(modules_choose(&vm->arena, vm->target, *module, &vm->modules, &vm->view_key));
    return NULL;
}

struct error *vm_open(const struct vm_request *request, struct vm **vm)
{
    *vm = xcalloc(1, sizeof(**vm));
    (*vm)->request = *request;
    struct error *error = configure(*vm);
    if (error)
        vm_close(TAKE(*vm));
    return error;
}

void vm_close(struct vm *vm)
{
    if (!vm)
        return;
    target_close(vm->target);
    arena_free(&vm->arena);
    free(vm);
}

static struct error *load_modules(struct vm *vm, struct session *session)
{
    AUTO_ARENA struct arena arena = {0};
    guest_module_vec order = {0};
    VEC_EACH(name, &vm->modules)
        TRY(modules_order(&arena, vm->target, *name, &order));
    VEC_EACH(module, &order) {
        const char *path = arena_printf(&arena, "/lib/modules/%s.ko", module->name);
        TRY(session_put(session, path, 0644, &module->image));
        struct error *error = session_load(session, path);
        /* The drivers of the agent's port are loaded already. */
        if (error && error->code != EEXIST)
            return error;
        error_free(error);
    }
    return NULL;
}

static struct error *boot(struct vm *vm, bool real_time, struct session *session)
{
    struct qemu_config config = {
        .platform = platform_of(vm->target->arch),
        .cpu = vm->cpu,
        .cpus = vm->request.settings->cpus,
        .cpi = vm->cpi,
        .real_time = real_time,
        .verbose = vm->request.verbosity > 0,
    };
    TRY(boot_files_get(&vm->arena, vm->target, vm->image, vm->request.data, &config.files));
    TRY(snapshot_boot(session, &config, vm->request.settings->timeout));
    return load_modules(vm, session);
}

static struct error *fill_view(void *context, const char *draft)
{
    struct vm *vm = context;
    notice("booting Linux %s once, to read its symbols and types", vm->target->release);
    AUTO_SESSION struct session session = {0};
    TRY(boot(vm, false, &session));
    for (size_t i = 0; i < COUNT_OF(view_patterns); i++)
        TRY(session_get(&session, view_patterns[i], draft));
    return session_finish(&session, &vm->modules);
}

struct error *vm_view(struct vm *vm, struct target **target)
{
    const char *root = NULL;
    TRY(cache_get(&vm->arena,
                  &(struct cache_entry){"views", digest_text(&vm->view_key).hex, fill_view, vm, .limit = 64},
                  &root));
    target_set_view(vm->target, root);
    *target = vm->target;
    return NULL;
}

static struct error *copy_file(struct session *session, const char *source, const char *destination)
{
    struct stat status;
    AUTO_STRBUF struct strbuf bytes = {0};
    TRY(file_read(source, 1 << 29, &bytes));
    return session_put(session, destination, stat(source, &status) == 0 ? status.st_mode & 0777 : 0644,
                       &bytes);
}

static struct error *link_file(struct session *session, const struct guest_file *file)
{
    AUTO_STRBUF struct strbuf path = {0};
    strbuf_append(&path, file->link, strlen(file->link) + 1);
    return session_put(session, file->destination, S_IFLNK, &path);
}

struct error *vm_run(struct vm *vm, const struct vm_job *job, int *status)
{
    const char *runner = NULL;
    TRY(program_build(&vm->arena, vm->request.data, vm->target->arch, PROGRAM_RUNNER, &runner));

    AUTO_SESSION struct session session = {0};
    TRY(boot(vm, job->real_time, &session));
    TRY(copy_file(&session, runner, "/bin/pmtap-run"));
    VEC_EACH(file, &vm->files)
        TRY(file->link ? link_file(&session, file) : copy_file(&session, file->source, file->destination));
    for (size_t i = 0; i < COUNT_OF(job->files); i++)
        if (job->files[i].source)
            TRY(copy_file(&session, job->files[i].source, job->files[i].destination));
    TRY(session_run(&session, &job->command, status));
    return session_finish(&session, &vm->modules);
}
