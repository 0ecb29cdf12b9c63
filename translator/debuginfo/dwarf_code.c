// SPDX-License-Identifier: GPL-2.0-only
/* The copies of functions, and the places in them. */
#include "debuginfo/dwarf_file.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static struct instance instance_of(const struct index *index, const struct index_function *row)
{
    return (struct instance){.name = index_string(index, row->name),
                             .file = index_string(index, row->file),
                             .line = row->line,
                             .end_line = row->end_line,
                             .is_inlined = row->entry_offset != row->host_offset,
                             .address = row->address,
                             .entry_offset = row->entry_offset,
                             .host_offset = row->host_offset};
}

void code_find_instances(struct dwarf_file *file, const char *pattern, instance_vec *found)
{
    const struct index *index = &file->index;
    AUTO_FREE char *prefix = xstrndup(pattern, strcspn(pattern, "*?[\\"));
    size_t length = strlen(prefix), first = index_first_function(index, prefix);
    bool matches = false;
    for (size_t i = first; i < index->header.function_count; i++) {
        const struct index_function *row = &index->functions[i];
        if (i == first || row->name != row[-1].name) {
            const char *name = index_string(index, row->name);
            if (strncmp(name, prefix, length) != 0 || (!pattern[length] && name[length]))
                return;
            matches = fnmatch(pattern, name, 0) == 0;
        }
        if (matches)
            VEC_PUSH(found, instance_of(index, row));
    }
}

bool code_instance_at(struct dwarf_file *file, uint64_t address, struct instance *instance)
{
    const struct index *index = &file->index;
    for (size_t i = 0; i < index->header.function_count; i++) {
        const struct index_function *row = &index->functions[i];
        if (row->address == address && row->entry_offset == row->host_offset) {
            *instance = instance_of(index, row);
            return true;
        }
    }
    return false;
}

bool code_instance_around(struct dwarf_file *file, uint64_t address, struct instance *instance)
{
    const struct index *index = &file->index;
    const struct index_function *end = index->functions + index->header.function_count, *host = NULL,
                                *inner = NULL;
    for (const struct index_function *row = index->functions; row < end; row++)
        if (row->entry_offset == row->host_offset && row->address <= address &&
            (!host || row->address > host->address))
            host = row;
    /* A copy is described after those that it lies in. */
    Dwarf_Die die;
    for (const struct index_function *row = index->functions; host && row < end; row++)
        if (row->host_offset == host->host_offset && (!inner || row->entry_offset > inner->entry_offset) &&
            die_at(file, row->entry_offset, &die) && dwarf_haspc(&die, address) == 1)
            inner = row;
    if (inner)
        *instance = instance_of(index, inner);
    return inner;
}

bool code_file_matches(const char *pattern, const char *path)
{
    for (;; path++) {
        if (fnmatch(pattern, path, 0) == 0)
            return true;
        if (!(path = strchr(path, '/')))
            return false;
    }
}

static int compare_marks(const void *first, const void *second)
{
    const struct code_mark *a = first, *b = second;
    return ORDER(a->line, b->line) ?: ORDER(a->address, b->address);
}

/* False unless the row starts a statement on one of the function's own lines. */
static bool read_row(Dwarf_Line *row, Dwarf_Die *die, const struct instance *instance, struct code_mark *mark)
{
    bool starts, ends;
    int line;
    Dwarf_Addr address;
    if (dwarf_lineno(row, &line) != 0 || (unsigned)line < instance->line ||
        (unsigned)line >= instance->end_line || dwarf_linebeginstatement(row, &starts) != 0 || !starts ||
        dwarf_lineendsequence(row, &ends) != 0 || ends || dwarf_lineaddr(row, &address) != 0)
        return false;
    *mark = (struct code_mark){address, .line = (unsigned)line};
    return (address == instance->address || dwarf_haspc(die, address) == 1) &&
           strcmp(die_source_path(die, dwarf_linesrc(row, NULL, NULL)), instance->file) == 0;
}

/* A cold part may lie below the function, and is used only for the lines that the rest lacks. */
static bool is_better(const struct instance *instance, uint64_t address, uint64_t other)
{
    return instance->is_inlined ? address < other : address - instance->address < other - instance->address;
}

void code_find_lines(struct dwarf_file *file, const struct instance *instance, code_mark_vec *found)
{
    Dwarf_Die die, unit;
    Dwarf_Lines *rows;
    size_t count;
    if (!die_at(file, instance->entry_offset, &die) || !dwarf_diecu(&die, &unit, NULL, NULL) ||
        dwarf_getsrclines(&unit, &rows, &count) != 0)
        return;
    AUTO_VEC code_mark_vec all = {0};
    struct code_mark mark;
    for (size_t i = 0; i < count; i++)
        if (read_row(dwarf_onesrcline(rows, i), &die, instance, &mark))
            VEC_PUSH(&all, mark);
    if (all.count)
        qsort(all.items, all.count, sizeof(mark), compare_marks);
    for (size_t i = 0; i < all.count; i++) {
        if (!i || all.items[i].line != all.items[i - 1].line)
            VEC_PUSH(found, all.items[i]);
        else if (is_better(instance, all.items[i].address, found->items[found->count - 1].address))
            found->items[found->count - 1] = all.items[i];
    }
}

struct walk {
    struct dwarf_file *file;
    void (*visit)(const struct walk *walk, Dwarf_Die *die);
    code_mark_vec *labels;
    code_call_vec *calls;
    uint64_t host_offset;
};

/* Through the function's own blocks, and not those of what is inlined in it. */
static void walk_scope(const struct walk *walk, Dwarf_Die *scope, const void *owner, unsigned depth)
{
    EACH_CHILD(die, scope) {
        int tag = dwarf_tag(&die);
        if (tag != DW_TAG_lexical_block &&
            (tag != DW_TAG_inlined_subroutine || die_origin(&die).addr != owner))
            walk->visit(walk, &die);
        else if (depth < MOST_SCOPE_DEPTH)
            walk_scope(walk, &die, owner, depth + 1);
    }
}

static void walk_instance(const struct walk *walk, const struct instance *instance)
{
    Dwarf_Die die;
    if (die_at(walk->file, instance->entry_offset, &die))
        walk_scope(walk, &die, die_origin(&die).addr, 0);
}

static void visit_label(const struct walk *walk, Dwarf_Die *die)
{
    Dwarf_Addr address;
    if (dwarf_tag(die) == DW_TAG_label && dwarf_diename(die) && dwarf_lowpc(die, &address) == 0)
        VEC_PUSH(walk->labels, (struct code_mark){address, (unsigned)die_number(die, DW_AT_decl_line, 0),
                                                  dwarf_diename(die)});
}

void code_find_labels(struct dwarf_file *file, const struct instance *instance, code_mark_vec *found)
{
    walk_instance(&(struct walk){file, visit_label, .labels = found}, instance);
}

static void add_inlined_call(const struct walk *walk, Dwarf_Die *die)
{
    struct instance callee = {dwarf_diename(die),
                              die_source_path(die, dwarf_decl_file(die)),
                              (unsigned)die_number(die, DW_AT_decl_line, 0),
                              .is_inlined = true,
                              .entry_offset = dwarf_dieoffset(die),
                              .host_offset = walk->host_offset};
    if (callee.name && die_entry_address(die, &callee.address))
        VEC_PUSH(walk->calls, (struct code_call){.callee = callee});
}

/* The second name of each pair is gcc's, from before DWARF 5. */
static void visit_call(const struct walk *walk, Dwarf_Die *die)
{
    int tag = dwarf_tag(die);
    if (tag == DW_TAG_inlined_subroutine)
        add_inlined_call(walk, die);
    Dwarf_Die callee;
    if ((tag != DW_TAG_call_site && tag != DW_TAG_GNU_call_site) ||
        !(die_reference(die, DW_AT_call_origin, &callee) ||
          die_reference(die, DW_AT_abstract_origin, &callee)))
        return;
    Dwarf_Attribute found;
    Dwarf_Addr back = 0;
    struct code_call call = {.callee.name = dwarf_diename(&callee),
                             .is_jump =
                                 die_flag(die, DW_AT_call_tail_call) || die_flag(die, DW_AT_GNU_tail_call)};
    dwarf_formaddr(dwarf_attr(die, DW_AT_call_return_pc, &found) ?: dwarf_attr(die, DW_AT_low_pc, &found),
                   &back);
    call.return_address = back;
    if (call.callee.name && (back || call.is_jump))
        VEC_PUSH(walk->calls, call);
}

void code_find_calls(struct dwarf_file *file, const struct instance *instance, code_call_vec *found)
{
    walk_instance(&(struct walk){file, visit_call, .calls = found, instance->host_offset}, instance);
}
