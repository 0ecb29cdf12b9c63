// SPDX-License-Identifier: GPL-2.0-only
/* A chained hash table over rows that are reserved in advance, and linked from the oldest to the newest. */
#include "portable/map.h"

#include "abi/text.h"
#include "portable/freestanding.h"
#include "portable/hash.h"

/* The keys and the value follow. */
struct row {
    pt_u32 chain; /* the next row with this hash, or the next free row */
    pt_u32 hash;
    pt_u32 older, newer;
};

static bool is_string_key(const struct pt_map *map, pt_u32 index)
{
    return map->shape->string_keys >> index & 1;
}

/* Sorting needs one more order than it gives, to merge into. */
static pt_u64 order_entries(const struct pt_map_shape *shape)
{
    return shape->orders ? ((pt_u64)shape->orders + 1) * shape->capacity : 0;
}

pt_u64 pt_map_plan(struct pt_map *map, const struct pt_map_shape *shape, pt_u32 string_size)
{
    const pt_u32 value_sizes[] = {
        [PT_NUMBER] = sizeof(pt_s64),
        [PT_STRING] = string_size,
        [PT_STATISTIC] = (pt_u32)(PT_STAT_WORDS(shape->stat.buckets) * sizeof(pt_u64)),
    };
    pt_u32 size = sizeof(struct row);
    *map = (struct pt_map){.shape = shape, .chain_mask = pt_power_of_two(shape->capacity) - 1};
    for (pt_u32 i = 0; i < shape->key_count; i++) {
        map->key_offsets[i] = size;
        size += value_sizes[is_string_key(map, i) ? PT_STRING : PT_NUMBER];
    }
    map->value_offset = size;
    map->row_size = size + value_sizes[shape->value_type];
    return (pt_u64)map->row_size * shape->capacity +
           (map->chain_mask + 1 + order_entries(shape)) * sizeof(pt_u32);
}

void pt_map_place(struct pt_map *map, void *memory)
{
    map->rows = memory;
    map->chains = (pt_u32 *)(map->rows + (pt_u64)map->row_size * map->shape->capacity);
    map->orders = map->chains + map->chain_mask + 1;
}

static struct row *row_at(const struct pt_map *map, pt_u32 row)
{
    return (struct row *)(map->rows + (pt_u64)map->row_size * (row - 1));
}

pt_u32 pt_map_next(const struct pt_map *map, pt_u32 row)
{
    return row_at(map, row)->newer;
}

void *pt_map_value(const struct pt_map *map, pt_u32 row)
{
    return (char *)row_at(map, row) + map->value_offset;
}

union pt_key pt_map_key(const struct pt_map *map, pt_u32 row, pt_u32 index)
{
    const char *key = (const char *)row_at(map, row) + map->key_offsets[index];
    return is_string_key(map, index) ? (union pt_key){.string = key}
                                     : (union pt_key){.number = *(const pt_s64 *)key};
}

bool pt_map_row_matches(const struct pt_map *map, pt_u32 row, const union pt_key *keys, pt_u32 wildcards)
{
    for (pt_u32 i = 0; i < map->shape->key_count; i++) {
        if (wildcards >> i & 1)
            continue;
        union pt_key key = pt_map_key(map, row, i);
        if (is_string_key(map, i) ? !pt_words_equal(keys[i].string, key.string)
                                  : key.number != keys[i].number)
            return false;
    }
    return true;
}

static pt_u32 hash_keys(const struct pt_map *map, const union pt_key *keys)
{
    const union pt_key *end = keys + map->shape->key_count;
    pt_u32 strings = map->shape->string_keys;
    pt_u64 hash = 0;
    do {
        hash = strings & 1 ? pt_hash_string(hash, keys->string) : pt_hash_number(hash, (pt_u64)keys->number);
        strings >>= 1;
    } while (++keys < end);
    return (pt_u32)(hash >> 32);
}

static pt_u32 *chain_of(const struct pt_map *map, pt_u32 hash)
{
    return &map->chains[(pt_u64)hash * (map->chain_mask + 1) >> 32];
}

static pt_u32 find_row(const struct pt_map *map, const union pt_key *keys, pt_u32 hash)
{
    /* Pairs with the release in link_row. */
    pt_u32 row = __atomic_load_n(chain_of(map, hash), __ATOMIC_ACQUIRE);
    while (row && !(row_at(map, row)->hash == hash && pt_map_row_matches(map, row, keys, 0)))
        row = row_at(map, row)->chain;
    return row;
}

pt_u32 pt_map_row(const struct pt_map *map, const union pt_key *keys)
{
    return find_row(map, keys, hash_keys(map, keys));
}

PT_FLATTEN void *pt_map_find(const struct pt_map *map, const union pt_key *keys)
{
    pt_u32 row = pt_map_row(map, keys);
    return row ? pt_map_value(map, row) : NULL;
}

static void remove_row(struct pt_map *map, pt_u32 row)
{
    struct row *gone = row_at(map, row);
    pt_u32 *link = chain_of(map, gone->hash);
    while (*link != row)
        link = &row_at(map, *link)->chain;
    *link = gone->chain;
    *(gone->older ? &row_at(map, gone->older)->newer : &map->oldest) = gone->newer;
    *(gone->newer ? &row_at(map, gone->newer)->older : &map->newest) = gone->older;
    gone->chain = map->free_row;
    map->free_row = row;
    map->count--;
    map->removals++;
}

static pt_u32 take_row(struct pt_map *map)
{
    pt_u32 row = map->free_row;
    if (!row)
        return ++map->never_used;
    map->free_row = row_at(map, row)->chain;
    return row;
}

static void link_row(struct pt_map *map, pt_u32 row, pt_u32 hash)
{
    *row_at(map, row) = (struct row){.chain = *chain_of(map, hash), .hash = hash, .older = map->newest};
    __atomic_store_n(chain_of(map, hash), row, __ATOMIC_RELEASE);
    *(map->newest ? &row_at(map, map->newest)->newer : &map->oldest) = row;
    map->newest = row;
    map->count++;
}

static PT_NOINLINE pt_u32 make_row(struct pt_context *c, pt_u32 where, struct pt_map *map,
                                   const union pt_key *keys, pt_u32 hash)
{
    const struct pt_map_shape *shape = map->shape;
    if (map->count == shape->capacity) {
        if (!shape->wraps) {
            pt_fail_number(
                c, where,
                "array overflow: its size limit is %d rows (declare it larger, as in 'global name[N]', "
                "or raise MAXMAPENTRIES with -D)",
                shape->capacity);
            c->arrays_full++;
            return 0;
        }
        remove_row(map, map->oldest);
    }
    pt_u32 row = take_row(map);
    for (pt_u32 i = 0; i < shape->key_count; i++) {
        char *key = (char *)row_at(map, row) + map->key_offsets[i];
        if (is_string_key(map, i))
            pt_string_copy(c, where, key, keys[i].string);
        else
            *(pt_s64 *)key = keys[i].number;
    }
    void *value = pt_map_value(map, row);
    if (shape->value_type == PT_STATISTIC)
        pt_stat_clear(value, &shape->stat);
    else
        *(pt_s64 *)value = 0;
    link_row(map, row, hash);
    return row;
}

pt_u32 pt_map_add_row(struct pt_context *c, pt_u32 where, struct pt_map *map, const union pt_key *keys)
{
    pt_u32 hash = hash_keys(map, keys);
    return find_row(map, keys, hash) ?: make_row(c, where, map, keys, hash);
}

PT_FLATTEN void *pt_map_insert(struct pt_context *c, pt_u32 where, struct pt_map *map,
                               const union pt_key *keys)
{
    pt_u32 row = pt_map_add_row(c, where, map, keys);
    return row ? pt_map_value(map, row) : NULL;
}

/* The first row from `row` on that the slice holds. */
static pt_u32 next_in_slice(const struct pt_map *map, pt_u32 row, const union pt_key *keys, pt_u32 wildcards)
{
    while (row && !pt_map_row_matches(map, row, keys, wildcards))
        row = pt_map_next(map, row);
    return row;
}

static pt_u32 first_in_slice(const struct pt_map *map, const union pt_key *keys, pt_u32 wildcards)
{
    return wildcards ? next_in_slice(map, map->oldest, keys, wildcards) : pt_map_row(map, keys);
}

bool pt_map_contains(const struct pt_map *map, const union pt_key *keys, pt_u32 wildcards)
{
    return first_in_slice(map, keys, wildcards) != 0;
}

void pt_map_delete(struct pt_map *map, const union pt_key *keys, pt_u32 wildcards)
{
    for (pt_u32 row = first_in_slice(map, keys, wildcards), next; row; row = next) {
        next = wildcards ? next_in_slice(map, pt_map_next(map, row), keys, wildcards) : 0;
        remove_row(map, row);
    }
}

void pt_map_clear(struct pt_map *map)
{
    for (pt_u32 row = map->oldest; row; row = pt_map_next(map, row))
        *chain_of(map, row_at(map, row)->hash) = 0;
    map->count = map->never_used = map->free_row = map->oldest = map->newest = 0;
    map->removals++;
}
