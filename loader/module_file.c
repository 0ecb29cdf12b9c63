// SPDX-License-Identifier: GPL-2.0-only
#include "loader/module_file.h"

#include "base/build_id.h"
#include "base/file.h"
#include "base/loading.h"
#include "base/module_image.h"
#include "loader/device_node.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 5000,
    PAUSE_MS = 10,
    PATIENCE_FOR_SLEEPERS_MS = 100,
    PAUSE_FOR_SLEEPERS_S = 1,
};

/* The kernel checks only the symbols that a module imports, and a site's offset is not among them. */
static struct error *check_kernel(struct arena *arena, const struct module_file *module)
{
    const struct manifest *manifest = &module->manifest;
    struct utsname system;
    uname(&system);
    const char *build_id = build_id_from_notes_file(arena, "/sys/kernel/notes");
    struct error *error = NULL;
    if (strcmp(manifest->release, system.release) != 0)
        error = error_new("%s was built for Linux %s, and this is %s", module->path, manifest->release,
                          system.release);
    else if (build_id && *manifest->build_id && strcmp(build_id, manifest->build_id) != 0)
        error = error_new("%s was built for another build of Linux %s (%s, and this is %s)", module->path,
                          system.release, manifest->build_id, build_id);
    return error ? error_hint(error, "build it again for this kernel") : NULL;
}

struct error *module_file_read(struct arena *arena, const char *path, struct module_file *module)
{
    *module = (struct module_file){.path = path};
    TRY(file_read(path, (size_t)1 << 30, &module->image));
    size_t size;
    const char *section = module_image_section(&module->image, MANIFEST_SECTION, &size);
    if (!section || !module_image_name(&module->image))
        return error_new("%s is not a module that pmtap built", path);
    struct error *error = manifest_decode(arena, section, size, &module->manifest);
    return error ? error_wrap(error, "cannot run %s", path) : check_kernel(arena, module);
}

static int remove_module(const char *name)
{
    return syscall(SYS_delete_module, name, O_NONBLOCK) == 0 ? 0 : errno;
}

/* Those that are inside a call which returns to the module's code. */
static unsigned tasks_inside(const char *name)
{
    AUTO_ARENA struct arena arena = {0};
    const char *count =
        file_read_value(&arena, arena_printf(&arena, "/sys/module/%s/parameters/" MODULE_TASKS_INSIDE, name));
    return count ? (unsigned)strtoul(count, NULL, 10) : 0;
}

/* Gives up early, and sets `sleepers`, if it is those tasks that keep the module. */
static int remove_when_unused(const char *name, unsigned *sleepers)
{
    int code = remove_module(name);
    for (int waited = 0; code == EWOULDBLOCK && waited < PATIENCE_MS; waited += PAUSE_MS) {
        if (waited >= PATIENCE_FOR_SLEEPERS_MS && (*sleepers = tasks_inside(name)))
            break;
        usleep(PAUSE_MS * 1000);
        code = remove_module(name);
    }
    return code;
}

/* For a child. It holds nothing that anyone may wait for. Should it be killed, the next run does its work. */
static _Noreturn void remove_in_background(const char *name)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    closefrom(0);
    const bool left_folder = chdir("/") == 0;
    while (left_folder && remove_module(name) == EWOULDBLOCK)
        sleep(PAUSE_FOR_SLEEPERS_S);
    _exit(0);
}

/* The kernel refuses to remove one whose device is open. */
static void remove_leftovers(struct arena *arena)
{
    char *modules = file_read_value(arena, "/proc/modules"), *rest = NULL;
    for (char *line = modules ? strtok_r(modules, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest)) {
        line[strcspn(line, " ")] = '\0';
        if (strncmp(line, MODULE_RUN_PREFIX, strlen(MODULE_RUN_PREFIX)) != 0)
            continue;
        pid_t owner = (pid_t)strtol(line + strlen(MODULE_RUN_PREFIX), NULL, 10);
        if (owner > 0 && (owner == getpid() || (kill(owner, 0) != 0 && errno == ESRCH)))
            remove_module(line);
    }
}

static int insert_module(const struct module_file *module)
{
    return syscall(SYS_init_module, module->image.data, module->image.length, "") == 0 ? 0 : errno;
}

static struct error *explain_refusal(int code, const char *name)
{
    static const struct {
        int code;
        const char *hint;
    } hints[] = {
        {EKEYREJECTED,
         "the key that signed it is not enrolled: sudo mokutil --import CERTIFICATE, then reboot"},
        {EPERM, "the key that signed it may not be enrolled, or a security module may forbid it: see dmesg"},
        {EEXIST, "another run is using this module's name: wait for it, or build a copy with another (-m)"},
    };
    struct error *error = error_errno(code, "cannot load the module %s", name);
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (hints[i].code == code)
            return error_hint(error, "%s", hints[i].hint);
    return error_hint(error, "the kernel's log (dmesg) may say why");
}

/* For the one exit that cannot return through the run: that for lack of memory. */
static struct {
    const struct module_file *module;
    int device;
} in_use;

/* The device stays open until this process has gone, so a child has to unload the module. */
static void unload_after_exit(void)
{
    if (!in_use.module || fork() != 0)
        return;
    close(in_use.device);
    unsigned sleepers = 0;
    if (remove_when_unused(in_use.module->loaded_as, &sleepers) == EWOULDBLOCK)
        remove_in_background(in_use.module->loaded_as);
    _exit(0);
}

struct error *module_file_load(struct arena *arena, struct module_file *module, int *device)
{
    TRY(loading_check("",
                      &(struct loader){process_may_load_modules(), module_image_is_signed(&module->image)}));
    remove_leftovers(arena);
    /* A new name would break a signature. */
    module->has_own_name = !module->manifest.keeps_name && !module_image_is_signed(&module->image);
    if (module->has_own_name)
        TRY(module_image_rename(&module->image, arena_printf(arena, MODULE_RUN_PREFIX "%d", getpid())));
    const char *name = arena_strdup(arena, module_image_name(&module->image));

    int code = insert_module(module);
    /* A module of ours by that name is a leftover, unless it is in use. Any other is left alone. */
    if (code == EEXIST && file_exists(arena_printf(arena, "/sys/module/%s/parameters/is_pmtap", name)) &&
        remove_module(name) == 0)
        code = insert_module(module);
    if (code)
        return explain_refusal(code, name);
    module->loaded_as = name;
    TRY(device_node_open(name, device));
    in_use.module = module;
    in_use.device = *device;
    atexit(unload_after_exit);
    return NULL;
}

struct error *module_file_unload(struct module_file *module)
{
    strbuf_free(&module->image);
    if (!module->loaded_as)
        return NULL;
    in_use.module = NULL;
    const int code = remove_when_unused(module->loaded_as, &module->sleepers);
    if (module->sleepers) {
        if (fork() == 0)
            remove_in_background(module->loaded_as);
        return NULL;
    }
    return code && code != ENOENT ? error_errno(code, "cannot unload the module %s", module->loaded_as)
                                  : NULL;
}
