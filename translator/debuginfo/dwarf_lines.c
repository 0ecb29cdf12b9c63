// SPDX-License-Identifier: GPL-2.0-only
/* From a place in the running kernel's code to its source line. */
#include "debuginfo/dwarf_file.h"

#include <string.h>

bool code_address_of(struct dwarf_file *file, const char *symbol, uint32_t rank, uint64_t *address)
{
    const struct index *index = &file->index;
    for (size_t i = 0; i < index->header.symbol_count; i++) {
        if (index->symbols[i].rank == rank &&
            strcmp(index_string(index, index->symbols[i].name), symbol) == 0) {
            *address = index->symbols[i].address;
            return true;
        }
    }
    return false;
}

const char *code_line_at(struct dwarf_file *file, uint64_t function, uint32_t offset, unsigned *line)
{
    const uint64_t address = function + offset;
    Dwarf_Die unit;
    Dwarf_Line *row = dwarf_file_load(file) && dwarf_addrdie(file->dwarf, address, &unit)
                          ? dwarf_getsrc_die(&unit, address)
                          : NULL;
    const char *path = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
    int number = 0;
    Dwarf_Addr start = 0;
    /* The room for ftrace at the start has no row, and would get that of the function before. */
    if (!path || dwarf_lineaddr(row, &start) != 0 || start < function || dwarf_lineno(row, &number) != 0 ||
        number <= 0)
        return NULL;
    *line = (unsigned)number;
    return die_source_path(&unit, path);
}
