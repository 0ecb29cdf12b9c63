// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/program_tables.h"

#include "debuginfo/dwarf_file.h"

#include <stdlib.h>
#include <string.h>

static uint32_t add_text(struct arena *arena, struct program_tables *tables, const char *text)
{
    const uint32_t start = (uint32_t)tables->texts.count;
    do
        VEC_PUSH_IN(arena, &tables->texts, *text);
    while (*text++);
    return start;
}

static bool find_offset(const struct program_image *image, uint64_t address, pt_u32 *offset)
{
    uint64_t wide = 0;
    /* The kernel's segment wraps around, and would take in the dropped code at 0. */
    const bool is_found =
        (image->source || (int64_t)address < 0) && program_image_offset(image, address, &wide);
    *offset = (pt_u32)wide;
    return is_found && wide <= UINT32_MAX;
}

void program_tables_add_functions(struct arena *arena, const struct program_image *image,
                                  struct program_tables *tables)
{
    const size_t count = image->functions.count;
    struct program_image sorted = *image;
    uint32_t words[2];
    program_image_bytes(image, image->build_id_offset, words, sizeof(words));
    tables->version = (struct pt_file_version){image->size, image->build_id_offset, words[0]};
    tables->is_described = true;
    add_text(arena, tables, "");
    if (count)
        sorted.functions.items =
            arena_copy(arena, image->functions.items, count * sizeof(*image->functions.items));
    program_image_sort(&sorted);
    for (size_t i = 0; i < count; i++) {
        const struct program_function *function = &sorted.functions.items[i];
        pt_u32 offset;
        if ((i + 1 == count || function[1].address != function->address) && function->size &&
            find_offset(image, function->address, &offset))
            VEC_PUSH_IN(arena, &tables->functions,
                        {offset, (pt_u32)function->size, add_text(arena, tables, function->name)});
    }
}

struct numbered_line {
    struct pt_line_row row;
    size_t order;
};

/* Of the rows at one offset the last holds, and the end of one sequence must not hide the start of another.
 */
static int compare_lines(const void *first, const void *second)
{
    const struct numbered_line *a = first, *b = second;
    return ORDER(a->row.offset, b->row.offset) ?: ORDER(a->order, b->order);
}

typedef VEC(struct numbered_line) numbered_line_vec;

static void add_unit_lines(struct arena *arena, const struct program_image *image, Dwarf_Die *unit,
                           struct program_tables *tables, struct table *files, numbered_line_vec *found)
{
    Dwarf_Lines *lines;
    size_t count = 0;
    for (size_t i = dwarf_getsrclines(unit, &lines, &count) == 0 ? 0 : count; i < count; i++) {
        Dwarf_Line *line = dwarf_onesrcline(lines, i);
        const char *path = dwarf_linesrc(line, NULL, NULL);
        struct pt_line_row row = {0};
        Dwarf_Addr address;
        int number;
        bool is_end;
        /* The linker moves the lines of code that it drops to address 0. */
        if (!path || dwarf_lineaddr(line, &address) || dwarf_lineno(line, &number) ||
            dwarf_lineendsequence(line, &is_end) || !find_offset(image, address, &row.offset) ||
            !dwarf_haspc(unit, address - is_end))
            continue;
        uint32_t *file = table_get(files, path);
        if (!file) {
            /* The kernel's files go by their paths in its tree, as in probe points. */
            const char *shown = image->source ? path : die_source_path(unit, path);
            table_set(arena, files, path,
                      file = arena_copy(arena, &(uint32_t){add_text(arena, tables, shown)}, sizeof(*file)));
        }
        row.line = is_end ? 0 : (pt_u32)number;
        row.file = *file;
        const size_t order = is_end ? 0 : found->count + 1;
        VEC_PUSH(found, {row, order});
    }
}

void program_tables_add_lines(struct arena *arena, const struct program_image *image,
                              struct dwarf_file *dwarf, struct program_tables *tables)
{
    AUTO_VEC numbered_line_vec found = {0};
    struct table files = {0};
    Dwarf_Die unit;
    for (Dwarf_CU *each = NULL;
         dwarf_file_load(dwarf) && dwarf_get_units(dwarf->dwarf, each, &each, NULL, NULL, &unit, NULL) == 0;)
        add_unit_lines(arena, image, &unit, tables, &files, &found);
    if (found.count)
        qsort(found.items, found.count, sizeof(*found.items), compare_lines);
    struct pt_line_row latest = {0};
    for (size_t i = 0; i < found.count; i++) {
        const struct pt_line_row row = found.items[i].row;
        if ((i + 1 == found.count || found.items[i + 1].row.offset != row.offset) &&
            (row.line != latest.line || row.file != latest.file))
            VEC_PUSH_IN(arena, &tables->lines, latest = row);
    }
}

void program_tables_add_kernel_lines(struct arena *arena, struct dwarf_file *dwarf,
                                     struct program_tables *tables)
{
    /* As if it were a file of one segment, which reaches 2 GB to either side of the anchor. */
    struct program_segment around = {dwarf_file_anchor(dwarf) - PT_ANCHOR_OFFSET, .size = UINT32_MAX};
    const struct program_image image = {.segments = {.items = &around, .count = 1}};
    add_text(arena, tables, "");
    if (dwarf_file_anchor(dwarf))
        program_tables_add_lines(arena, &image, dwarf, tables);
}
