// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/index.h"

#include <string.h>

bool index_view(struct index *index, const void *bytes, size_t size)
{
    const struct index_header *header = bytes;
    if (size <= sizeof(*header) || header->function_count > size || header->name_count > size ||
        header->symbol_count > size)
        return false;
    size_t tables = header->function_count * sizeof(struct index_function) +
                    header->name_count * sizeof(struct index_name) +
                    header->symbol_count * sizeof(struct index_symbol);
    if (tables >= size - sizeof(*header) || header->strings_size != size - sizeof(*header) - tables)
        return false;
    index->header = *header;
    index->functions = (const struct index_function *)(header + 1);
    index->names = (const struct index_name *)(index->functions + header->function_count);
    index->symbols = (const struct index_symbol *)(index->names + header->name_count);
    index->strings = (const char *)(index->symbols + header->symbol_count);
    return index->strings[header->strings_size - 1] == '\0';
}

const char *index_string(const struct index *index, uint32_t offset)
{
    return offset < index->header.strings_size ? index->strings + offset : "";
}

/* Each row starts with its name. */
static size_t first_not_before(const struct index *index, const void *rows, size_t count, size_t row_size,
                               const char *name)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        uint32_t offset;
        memcpy(&offset, (const char *)rows + middle * row_size, sizeof(offset));
        if (strcmp(index_string(index, offset), name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t index_first_function(const struct index *index, const char *name)
{
    return first_not_before(index, index->functions, index->header.function_count, sizeof(*index->functions),
                            name);
}

const struct index_name *index_next_name(const struct index *index, enum name_space space, const char *name,
                                         const struct index_name *previous)
{
    size_t count = index->header.name_count;
    const struct index_name *row =
        previous ? previous + 1
                 : index->names + first_not_before(index, index->names, count, sizeof(*index->names), name);
    for (; row < index->names + count && strcmp(index_string(index, row->name), name) == 0; row++)
        if (row->space == space)
            return row;
    return NULL;
}

const struct index_symbol *index_symbol_before(const struct index *index, uint64_t address)
{
    size_t low = 0;
    for (size_t high = index->header.symbol_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (index->symbols[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &index->symbols[low - 1] : NULL;
}
