// SPDX-License-Identifier: GPL-2.0-only
/* The order of a sorted `foreach`: a merge sort, which is stable, needs no stack and has no bad case. */
#include "portable/map.h"

#include "abi/text.h"
#include "portable/freestanding.h"
#include "portable/stat.h"

static pt_s64 compare_rows(const struct pt_map *map, const struct pt_sort *sort, pt_u32 row_a, pt_u32 row_b)
{
    union pt_key a, b;
    bool strings;
    if (sort->column == PT_SORT_BY_VALUE) {
        const void *value_a = pt_map_value(map, row_a), *value_b = pt_map_value(map, row_b);
        if (map->shape->value_type == PT_STATISTIC)
            return pt_stat_compare(value_a, value_b, sort->extractor);
        if (map->shape->value_type == PT_STRING)
            return pt_string_compare(value_a, value_b);
        a.number = *(const pt_s64 *)value_a;
        b.number = *(const pt_s64 *)value_b;
        strings = false;
    } else {
        a = pt_map_key(map, row_a, sort->column);
        b = pt_map_key(map, row_b, sort->column);
        strings = map->shape->string_keys >> sort->column & 1;
    }
    return strings ? pt_string_compare(a.string, b.string) : (a.number > b.number) - (a.number < b.number);
}

/* Merges each two neighbouring runs of `length` rows. */
static void merge_runs(const struct pt_map *map, const struct pt_sort *sort, const pt_u32 *from, pt_u32 *to,
                       pt_u32 length)
{
    const pt_s64 direction = sort->descending ? -1 : 1;
    for (pt_u32 start = 0; start < map->count; start += 2 * length) {
        pt_u32 middle = map->count - start > length ? start + length : map->count;
        pt_u32 end = map->count - middle > length ? middle + length : map->count;
        for (pt_u32 left = start, right = middle, i = start; i < end; i++) {
            bool takes_left =
                right == end ||
                (left < middle && direction * compare_rows(map, sort, from[left], from[right]) <= 0);
            to[i] = takes_left ? from[left++] : from[right++];
        }
    }
}

const pt_u32 *pt_map_sort(struct pt_map *map, const struct pt_sort *sort)
{
    pt_u32 *order = map->orders + (pt_u64)sort->order * map->shape->capacity;
    pt_u32 *spare = map->orders + (pt_u64)map->shape->orders * map->shape->capacity;
    pt_u32 count = 0;
    for (pt_u32 row = map->oldest; row; row = pt_map_next(map, row))
        order[count++] = row;
    for (pt_u32 length = 1; length < count; length *= 2) {
        merge_runs(map, sort, order, spare, length);
        memcpy(order, spare, count * sizeof(*order));
    }
    return order;
}
