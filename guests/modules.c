// SPDX-License-Identifier: GPL-2.0-only
#include "guests/modules.h"

#include "base/cache.h"
#include "base/module_image.h"
#include "base/process.h"
#include "base/tree.h"
#include "base/unpack.h"
#include "build/kbuild.h"
#include "target/modinfo.h"

#include <string.h>

enum {
    DEPENDENCY_DEPTH_LIMIT = 32
};

struct error *modules_register(struct arena *arena, struct target *target, const char *file,
                               const char **name)
{
    AUTO_STRBUF struct strbuf image = {0};
    TRY(unpack_file(file, &image));
    const char *own_name = module_image_name(&image);
    if (!own_name)
        return error_new("%s is not a kernel module", file);
    *name = arena_strdup(arena, own_name);
    target_add_module(target, *name, file);
    return NULL;
}

static struct error *choose_file(struct arena *arena, struct target *target, const char *file,
                                 string_vec *names)
{
    const char *name = NULL;
    TRY(modules_register(arena, target, file, &name));
    VEC_PUSH_IN(arena, names, name);
    return NULL;
}

struct source_build {
    struct target *target;
    struct tree sources;
};

static struct error *fill_module(void *context, const char *draft)
{
    const struct source_build *build = context;
    TRY(tree_copy(&build->sources, draft));
    AUTO_FREE char *title =
        xasprintf("building %s for Linux %s", build->sources.folder, build->target->release);
    return kbuild_run(build->target, &(struct kbuild_request){draft, .title = title, .with_dwarf = true});
}

static bool is_product(const char *name)
{
    return name[0] != '.' && (has_suffix(name, ".ko") || !strchr(name, '.'));
}

static struct error *choose_folder(struct arena *arena, struct target *target, const char *folder,
                                   string_vec *names, struct digest *digest)
{
    if (!file_exists(arena_printf(arena, "%s/Kbuild", folder)) &&
        !file_exists(arena_printf(arena, "%s/Makefile", folder)))
        return error_new("the folder %s has no Kbuild file", folder);
    struct source_build build = {.target = target};
    struct digest key = digest_start();
    TRY(tree_list(arena, folder, kbuild_is_source, &build.sources));
    TRY(tree_digest(&build.sources, &key));
    TRY(kbuild_digest_kernel(target, &key));
    kbuild_digest_tools(arena, target, &key);
    digest_add(digest, &key, sizeof(key));

    const char *built = NULL;
    struct error *error = cache_get(
        arena,
        &(struct cache_entry){"guest-modules", digest_text(&key).hex, fill_module, &build, .limit = 64},
        &built);
    if (error)
        return error_wrap(error, "cannot build the module in %s", folder);
    struct tree products;
    size_t before = names->count;
    TRY(tree_list(arena, built, is_product, &products));
    VEC_EACH(file, &products.files) {
        if (has_suffix(*file, ".ko"))
            TRY(choose_file(arena, target, arena_printf(arena, "%s/%s", built, *file), names));
    }
    return names->count > before ? NULL : error_new("the folder %s builds no module: it needs obj-m", folder);
}

struct error *modules_choose(struct arena *arena, struct target *target, const char *argument,
                             string_vec *names, struct digest *digest)
{
    const char *name = module_name_of(arena, argument);
    bool is_name = !strpbrk(argument, "/.");
    if (is_folder(argument) && (!is_name || file_exists(arena_printf(arena, "%s/Kbuild", argument)) ||
                                !target_module_file(target, name)))
        return choose_folder(arena, target, argument, names, digest);
    if (!is_name) {
        TRY(file_digest(argument, digest));
        return choose_file(arena, target, argument, names);
    }
    if (!target_module_file(target, name))
        return error_new("--vm-module: the guest has no loadable module '%s', and no folder has that name",
                         argument);
    digest_add_string(digest, name);
    file_digest_identity(target_module_file(target, name), digest);
    VEC_PUSH_IN(arena, names, name);
    return NULL;
}

static struct error *order_at_depth(struct arena *arena, struct target *target, const char *name,
                                    guest_module_vec *order, unsigned depth)
{
    VEC_EACH(module, order) {
        if (strcmp(module->name, name) == 0)
            return NULL;
    }
    const char *file = target_module_file(target, name);
    if (!file)
        return error_new("the guest lacks the module '%s'", name);
    if (depth > DEPENDENCY_DEPTH_LIMIT)
        return error_new("the module '%s' depends on itself", name);

    AUTO_STRBUF struct strbuf image = {0};
    TRY(unpack_file(file, &image));
    const char *depends = modinfo_field(&image, "depends");
    char *list = arena_strdup(arena, depends ? depends : "");
    for (const char *needed; (needed = strsep(&list, ",")) && *needed;)
        TRY(order_at_depth(arena, target, module_name_of(arena, needed), order, depth + 1));
    VEC_PUSH_IN(
        arena, order,
        {name, {.data = arena_copy(arena, strbuf_text(&image), image.length + 1), .length = image.length}});
    return NULL;
}

struct error *modules_order(struct arena *arena, struct target *target, const char *name,
                            guest_module_vec *order)
{
    return order_at_depth(arena, target, name, order, 0);
}
