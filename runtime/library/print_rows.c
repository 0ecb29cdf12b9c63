// SPDX-License-Identifier: GPL-2.0-only
#include "abi/script.h"

static const enum pt_extractor printed_figures[] = {PT_COUNT, PT_MIN, PT_MAX, PT_SUM, PT_AVG};

/* Returns how many arguments it has filled. */
static pt_u32 describe_row(struct pt_context *c, pt_u32 where, const struct pt_map *map, pt_u32 row,
                           struct pt_argument *arguments)
{
    const struct pt_map_shape *shape = map->shape;
    const void *value = pt_map_value(map, row);
    pt_u32 count = 0;

    for (; count < shape->key_count; count++) {
        const union pt_key key = pt_map_key(map, row, count);

        arguments[count] = shape->string_keys >> count & 1
                               ? (struct pt_argument)PT_STRING_ARGUMENT(key.string)
                               : (struct pt_argument)PT_NUMBER_ARGUMENT(key.number);
    }
    if (shape->value_type == PT_STRING)
        arguments[count++] = (struct pt_argument)PT_STRING_ARGUMENT(value);
    else if (shape->value_type == PT_NUMBER)
        arguments[count++] = (struct pt_argument)PT_NUMBER_ARGUMENT(*(const pt_s64 *)value);
    else
        for (pt_u32 i = 0; i < sizeof(printed_figures) / sizeof(*printed_figures); i++)
            arguments[count++] =
                (struct pt_argument)PT_NUMBER_ARGUMENT(pt_stat_extract(c, where, value, printed_figures[i]));
    return count;
}

void pt_print_rows(struct pt_context *c, pt_u32 where, struct pt_map *map, const struct pt_sort *sort,
                   pt_u32 format, struct pt_argument *arguments)
{
    const pt_u32 *order = pt_map_sort(map, sort);

    for (pt_u32 rank = 0; rank < map->count && !pt_stopped(c); rank++) {
        const pt_u32 count = describe_row(c, where, map, order[rank], arguments);

        pt_spend(c, where, 1);
        if (!pt_stopped(c))
            pt_print(c, format, arguments, count);
    }
}
