// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/programs/spaces.h"

#include "abi/analysis.h"

#include <sys/stat.h>

struct change {
    struct pt_mapping_report report;
    const char *path;
    bool is_resolved;
    struct program_symbols *symbols;
};

typedef VEC(struct change) change_vec;

bool spaces_read(struct symtab *symtab, struct address_spaces *spaces, struct payload *payload)
{
    struct change change = {0};
    if (!payload_take(payload, &change.report, sizeof(change.report)))
        return false;
    change.path = arena_strndup(symtab->arena, payload->next, payload->left);
    const struct address_key pid = address_key(change.report.pid);
    change_vec *changes = table_get(&spaces->by_pid, pid.text);
    if (!changes)
        table_set(symtab->arena, &spaces->by_pid, arena_strdup(symtab->arena, pid.text),
                  changes = ARENA_NEW(symtab->arena, change_vec));
    VEC_PUSH_IN(symtab->arena, changes, change);
    return true;
}

/* The file at that path may be another: one of a container, or one that has been replaced. */
static bool find_file(struct target *target, const char *path, uint64_t inode, struct program_file *file)
{
    struct stat status;
    return target_find_program(target, path, file) &&
           (target->emulated || *path != '/' || (stat(file->source, &status) == 0 && status.st_ino == inode));
}

/* A 32-bit process has another vDSO. */
static bool is_known_kind(const struct change *change)
{
    return module_is_program(change->path) && (*change->path == '/' || change->report.start > UINT32_MAX);
}

static struct program_symbols *symbols_of(struct symtab *symtab, struct address_spaces *spaces,
                                          const struct change *change)
{
    AUTO_FREE char *key = xasprintf("%llu %s", change->report.inode, change->path);
    AUTO_FREE char *in_its_root = xasprintf("/proc/%u/root%s", change->report.pid, change->path);
    struct program_symbols *symbols = table_get(&spaces->files, key);
    struct program_file file;
    if (!symbols && is_known_kind(change) &&
        (find_file(symtab->target, change->path, change->report.inode, &file) ||
         find_file(symtab->target, in_its_root, change->report.inode, &file)) &&
        (symbols = program_symbols_read(symtab, file)))
        table_set(symtab->arena, &spaces->files, arena_strdup(symtab->arena, key), symbols);
    return symbols;
}

/* The last change before that moment which decides what the address is. */
static struct change *last_change(struct address_spaces *spaces, struct moment moment, uint64_t address)
{
    change_vec *changes = moment.pid ? table_get(&spaces->by_pid, address_key(moment.pid).text) : NULL;
    struct change *last = NULL;
    for (size_t i = 0; changes && i < changes->count; i++) {
        const struct pt_mapping_report *report = &changes->items[i].report;
        if (report->time <= moment.time && (!last || report->time >= last->report.time) &&
            (report->change != PT_MAPS_CODE || address - report->start < report->size))
            last = &changes->items[i];
    }
    return last;
}

struct mapped_code spaces_find(struct symtab *symtab, struct address_spaces *spaces, struct moment moment,
                               uint64_t address)
{
    struct change *change = last_change(spaces, moment, address);
    while (change && change->report.change == PT_FORKS && change->report.time)
        change =
            last_change(spaces, (struct moment){change->report.parent, change->report.time - 1}, address);
    if (!change || change->report.change != PT_MAPS_CODE)
        return (struct mapped_code){0};
    if (!change->is_resolved)
        change->symbols = symbols_of(symtab, spaces, change);
    change->is_resolved = true;
    uint64_t linked;
    return change->symbols &&
                   program_image_address(&change->symbols->image,
                                         address - change->report.start + change->report.offset, &linked)
               ? (struct mapped_code){change->symbols, address - linked}
               : (struct mapped_code){0};
}
