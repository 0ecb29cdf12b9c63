// SPDX-License-Identifier: GPL-2.0-only
/* A debug file and its cached index, and small questions about one DIE. */
#include "debuginfo/dwarf_file.h"

#include "base/cache.h"
#include "base/tree.h"
#include "debuginfo/dwarf_open.h"
#include "target/elf.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum {
    MOST_ORIGINS = 16,
    CACHED_INDEXES = 256,
};

/* The file has been chosen already, so libdw must look for no other. */
static int find_nothing(Dwfl_Module *image, void **data, const char *name, Dwarf_Addr base, const char *path,
                        const char *link, GElf_Word checksum, char **found)
{
    (void)image, (void)data, (void)name, (void)base, (void)path, (void)link, (void)checksum, (void)found;
    return -1;
}

bool dwarf_file_load(struct dwarf_file *file)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_nothing,
                                             .section_address = dwfl_offline_section_address};
    if (file->tried_opening)
        return file->dwarf != NULL;
    file->tried_opening = true;
    file->session = dwfl_begin(&callbacks);
    /* vmlinux and programs stay at the addresses that they were linked for. */
    file->image = file->type_source.types.module && !module_is_program(file->type_source.types.module)
                      ? dwfl_report_offline(file->session, "module", file->path, -1)
                      : dwfl_report_elf(file->session, "kernel", file->path, -1, 0, true);
    dwfl_report_end(file->session, NULL, NULL);
    Dwarf_Addr bias = 0;
    Dwarf *dwarf = file->image ? dwfl_module_getdwarf(file->image, &bias) : NULL;
    file->dwarf = bias ? NULL : dwarf;
    return file->dwarf != NULL;
}

static void close_file(struct type_source *type_source)
{
    struct dwarf_file *file = (struct dwarf_file *)type_source;
    dwfl_end(file->session);
    if (file->mapping)
        munmap(file->mapping, file->mapping_size);
}

static struct error *fill_index(void *context, const char *draft)
{
    struct dwarf_file *file = context;
    if (!dwarf_file_load(file))
        return error_new("%s", dwfl_errmsg(-1));
    if (!file->type_source.types.module)
        notice("indexing the kernel's DWARF, once (--no-dwarf does without it)");
    AUTO_STRBUF struct strbuf bytes = {0};
    dwarf_make_index(file, &bytes);
    return file_replace(arena_printf(file->arena, "%s/index", draft), bytes.data, bytes.length);
}

/* Tools that shrink DWARF keep the build id and move every DIE, so the size is part of the key. */
static struct digest_text index_key(struct dwarf_file *file)
{
    struct digest key = digest_start();
    struct stat status = {0};
    const char *build_id = elf_build_id(file->arena, file->path);
    stat(file->path, &status);
    digest_add_string(&key, INDEX_VERSION);
    digest_add_string(&key, build_id ? build_id : file->path);
    digest_add(&key, &status.st_size, sizeof(status.st_size));
    if (!build_id)
        file_digest_identity(file->path, &key);
    return digest_text(&key);
}

static struct error *map_index(struct dwarf_file *file)
{
    const char *folder = NULL;
    TRY(cache_get(file->arena,
                  &(struct cache_entry){"dwarf", index_key(file).hex, fill_index, file, CACHED_INDEXES},
                  &folder));
    const char *path = arena_printf(file->arena, "%s/index", folder);
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return error_errno(errno, "cannot read %s", path);
    void *mapping = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (mapping != MAP_FAILED) {
        file->mapping = mapping;
        file->mapping_size = (size_t)status.st_size;
    }
    if (!index_view(&file->index, file->mapping, file->mapping_size))
        return error_hint(error_new("its index is damaged"), "delete %s", folder);
    return NULL;
}

struct error *dwarf_file_open(struct arena *arena, const char *path, const char *module, const char *arch,
                              struct dwarf_file **file)
{
    struct dwarf_file *opened = ARENA_NEW(arena, struct dwarf_file);
    *opened = (struct dwarf_file){dwarf_type_source, arena, convention_of(arch), .path = path};
    opened->type_source.types.module = module;
    opened->type_source.close = close_file;
    struct error *error = map_index(opened);
    if (error) {
        close_file(&opened->type_source);
        return error_wrap(error, "cannot use the DWARF in %s", path);
    }
    *file = opened;
    return NULL;
}

struct type_source *dwarf_file_type_source(struct dwarf_file *file)
{
    return file ? &file->type_source : NULL;
}

bool die_at(struct dwarf_file *file, uint64_t offset, Dwarf_Die *die)
{
    return dwarf_file_load(file) && dwarf_offdie(file->dwarf, offset, die);
}

uint64_t die_number(Dwarf_Die *die, unsigned attribute, uint64_t otherwise)
{
    Dwarf_Attribute found;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &number) == 0 ? number : otherwise;
}

bool die_flag(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    bool flag = false;
    return dwarf_formflag(dwarf_attr_integrate(die, attribute, &found), &flag) == 0 && flag;
}

bool die_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target)
{
    Dwarf_Attribute found;
    return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &found), target) != NULL;
}

Dwarf_Die die_origin(Dwarf_Die *die)
{
    Dwarf_Die origin = *die, next;
    for (int i = 0; i < MOST_ORIGINS && die_reference(&origin, DW_AT_abstract_origin, &next); i++)
        origin = next;
    return origin;
}

bool die_entry_address(Dwarf_Die *die, uint64_t *address)
{
    Dwarf_Addr entry, base, end;
    /* The first range is the one that is entered; a cold part may be at a lower address. */
    if (dwarf_entrypc(die, &entry) != 0 && dwarf_ranges(die, 0, &base, &entry, &end) <= 0)
        return false;
    *address = entry;
    return true;
}

const char *die_source_path(Dwarf_Die *die, const char *path)
{
    Dwarf_Die unit;
    Dwarf_Attribute found;
    const char *folder = dwarf_diecu(die, &unit, NULL, NULL)
                             ? dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &found))
                             : NULL;
    size_t length = folder ? strlen(folder) : 0;
    if (!path)
        return "";
    while (length && strncmp(path, folder, length) == 0 && path[length] == '/')
        path += length + 1;
    while (strncmp(path, "./", 2) == 0 || strncmp(path, "../", 3) == 0)
        path = strchr(path, '/') + 1;
    return path;
}
