// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/files.h"

#include "base/build_id.h"
#include "base/file.h"
#include "target/elf.h"
#include "target/programs.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool has_dwarf(const char *path)
{
    elf_version(EV_CURRENT);
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    size_t names = 0;
    bool found = false;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; names && !found && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        found = name && strcmp(name, ".debug_info") == 0 && header.sh_type != SHT_NOBITS;
    }
    elf_end(elf);
    return found;
}

static const char *file_of(struct target *target, const char *module)
{
    struct program_file program = {0};
    if (!module_is_program(module))
        return target_module_file(target, module);
    target_find_program(target, module, &program);
    return program.source;
}

/* The module in memory may be older than its file. */
static const char *build_id_of(struct arena *arena, struct target *target, const char *module)
{
    if (!module)
        return target->build_id;
    const char *loaded = build_id_from_notes_file(
        arena, arena_printf(arena, "%s/sys/module/%s/notes/.note.gnu.build-id", target->root, module));
    const char *file = loaded ? NULL : file_of(target, module);
    return file ? elf_build_id(arena, file) : loaded;
}

static string_vec debug_roots(struct arena *arena, const struct target *target)
{
    string_vec roots = {0};
    const char *chosen = getenv("PMTAP_DEBUG_PATH");
    char *list = arena_strdup(arena, chosen ? chosen : "/usr/lib/debug");
    if (!chosen && target->debug_root)
        VEC_PUSH_IN(arena, &roots, target->debug_root);
    for (const char *root; (root = strsep(&list, ":"));)
        if (*root && file_exists(root))
            VEC_PUSH_IN(arena, &roots, root);
    return roots;
}

/* Distributions that make no link by build id mirror the installed path. */
static void add_named_paths(struct arena *arena, struct target *target, const char *module, const char *root,
                            string_vec *paths)
{
    if (!module) {
        VEC_PUSH_IN(arena, paths, arena_printf(arena, "%s/boot/vmlinux-%s", root, target->release));
        VEC_PUSH_IN(arena, paths, arena_printf(arena, "%s/lib/modules/%s/vmlinux", root, target->release));
        return;
    }
    if (module_is_program(module)) {
        VEC_PUSH_IN(arena, paths, arena_printf(arena, "%s%s.debug", root, module));
        return;
    }
    const char *file = target_module_file(target, module);
    const char *start = file ? strstr(file, "/lib/modules/") : NULL;
    const char *end = start ? strstr(strrchr(start, '/'), ".ko") : NULL;
    if (!end)
        return;
    VEC_PUSH_IN(arena, paths, arena_printf(arena, "%s%.*s.ko", root, (int)(end - start), start));
    VEC_PUSH_IN(arena, paths, arena_printf(arena, "%s%.*s.ko.debug", root, (int)(end - start), start));
}

static bool fits(struct arena *arena, const char *path, const char *build_id)
{
    if (!path || !has_dwarf(path))
        return false;
    const char *own = build_id ? elf_build_id(arena, path) : NULL;
    return !build_id || (own && strcmp(own, build_id) == 0);
}

const char *debug_file_installed(struct arena *arena, struct target *target, const char *module)
{
    const char *own = module               ? file_of(target, module)
                      : target->build_tree ? arena_printf(arena, "%s/vmlinux", target->build_tree)
                                           : NULL;
    string_vec roots = debug_roots(arena, target), paths = {0};
    VEC_PUSH_IN(arena, &paths, own);
    VEC_EACH(root, &roots)
        add_named_paths(arena, target, module, *root, &paths);

    /* A compressed module is unpacked for its id, so that is left until there is a file to hold against it.
     */
    bool any = false;
    VEC_EACH(path, &paths)
        any |= *path && has_dwarf(*path);
    VEC_EACH(root, &roots)
        any |= file_exists(arena_printf(arena, "%s/.build-id", *root));
    const char *id = any ? build_id_of(arena, target, module) : NULL;
    for (size_t i = 0; id && strlen(id) > 2 && i < roots.count; i++)
        VEC_PUSH_IN(arena, &paths,
                    arena_printf(arena, "%s/.build-id/%.2s/%s.debug", roots.items[i], id, id + 2));
    for (size_t i = 0; any && i < paths.count; i++)
        if (fits(arena, paths.items[i], id))
            return paths.items[i];
    return NULL;
}

/* The client brings in libcurl and dozens of libraries with it, so it is loaded only when it is used. */
const char *debug_file_downloaded(struct arena *arena, struct target *target, const char *module)
{
    const char *urls = getenv("DEBUGINFOD_URLS");
    const char *id = urls && *urls ? build_id_of(arena, target, module) : NULL;
    if (!id)
        return NULL;
    void *library = dlopen("libdebuginfod.so.1", RTLD_NOW);
    if (!library) {
        notice("DEBUGINFOD_URLS is set, but its client is not installed (on Debian, libdebuginfod1)");
        return NULL;
    }
    void *(*begin)(void) = dlsym(library, "debuginfod_begin");
    int (*find)(void *, const unsigned char *, int, char **) = dlsym(library, "debuginfod_find_debuginfo");
    void (*end)(void *) = dlsym(library, "debuginfod_end");
    void *client = begin && find && end ? begin() : NULL;
    if (!client)
        return NULL;
    AUTO_FREE char *path = NULL;
    int fd = find(client, (const unsigned char *)id, 0, &path);
    end(client);
    if (fd < 0)
        return NULL;
    close(fd);
    return fits(arena, path, id) ? arena_strdup(arena, path) : NULL;
}
