// SPDX-License-Identifier: GPL-2.0-only
/* Formatting, strings, statistics and arrays, against libc, wide arithmetic and a plain list. */
#include "portable/format.h"
#include "portable/map.h"
#include "unit/unit.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    STRING_SIZE = 16
};

#define CONTEXT (&(struct pt_context){.string_size = STRING_SIZE})
#define NUMBER(value) (struct pt_argument) PT_NUMBER_ARGUMENT(value)
#define STRING(text) (struct pt_argument) PT_STRING_ARGUMENT(text)

static void expect_format(const char *expected, const char *format, struct pt_argument argument)
{
    char out[128] = {0};
    assert_true(pt_format(&(struct pt_sink){.bytes = out, .size = sizeof(out) - 1}, format, &argument, 1));
    assert_string_equal(out, expected);
}

static void numbers_print_as_in_c(void **state)
{
    static const char *const flags[] = {"", "-", "+", " ", "#", "0", "+0", "#0", "-#"};
    static const char *const fields[] = {"", "1", "12", "30", ".5", "12.5"};
    static const long long values[] = {1, -1, 8, 255, -4096, LLONG_MAX, LLONG_MIN};
    for (size_t flag = 0; flag < 9; flag++) {
        for (size_t field = 0; field < 6; field++) {
            /* C drops the 0 flag beside a precision, and SystemTap does not. */
            if (strchr(flags[flag], '0') && strchr(fields[field], '.'))
                continue;
            for (const char *letter = "diuoxX"; *letter; letter++) {
                char format[32], expected[64];
                snprintf(format, sizeof(format), "[%%%s%sll%c]", flags[flag], fields[field], *letter);
                for (size_t i = 0; i < 7; i++) {
                    snprintf(expected, sizeof(expected), format, values[i]);
                    expect_format(expected, format, NUMBER(values[i]));
                }
            }
        }
    }
}

static void the_other_conversions(void **state)
{
    expect_format("0x0", "%p", NUMBER(0));
    expect_format("  ab|", "%4.2s|", STRING("abc"));
    expect_format("\\n 100%", "%#c 100%%", NUMBER('\n'));
    expect_format("a\\001", "%#s", STRING("a\1"));
    expect_format("00ff", "%.2M", (struct pt_argument){"\0\377x", 3});
    expect_format("BA", "%2b", NUMBER(0x434142));
}

static void wrong_arguments_are_refused(void **state)
{
    struct pt_sink sink = {0};
    const struct pt_argument number = NUMBER(1);
    assert_false(pt_format(&sink, "%s", &number, 1));
    assert_false(pt_format(&sink, "%d %d", &number, 1));
    assert_false(pt_format(&sink, "%*d", &number, 1));
    assert_false(pt_format(&sink, "%", &number, 1));
    assert_false(pt_format(&sink, "", &number, 1));
}

static void a_huge_width_is_bounded(void **state)
{
    struct pt_sink sink = {0};
    assert_true(pt_format(&sink, "%*d", (const struct pt_argument[]){NUMBER(LLONG_MIN), NUMBER(1)}, 2));
    assert_int_equal(sink.length, PT_MAX_FIELD);
}

static void a_cut_string_is_counted(void **state)
{
    struct pt_context *c = CONTEXT;
    char out[STRING_SIZE];
    pt_string_concat(c, 3, out, "0123456789", "abcde");
    assert_int_equal(c->strings_cut, 0);
    pt_string_concat(c, 7, out, out, "f");
    assert_string_equal(out, "0123456789abcde");
    assert_int_equal(c->strings_cut, 1);
    assert_int_equal(c->first_cut, 7);
}

static void ratios_round_to_two_decimals(void **state)
{
    static const struct {
        long long over, under;
        const char *text;
    } cases[] = {
        {1, 2, "0.50"},
        {2, 3, "0.67"},
        {1, 8, "0.13"},
        {999, 1000, "1.00"},
        {-1, 4, "-0.25"},
        {5, 0, "-"},
        {-1, 1000, "0.00"},
        {LLONG_MAX - 1, LLONG_MAX, "1.00"},
        {LLONG_MIN, -1, "9223372036854775808.00"},
    };
    for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
        char out[32];
        pt_ratio(&(struct pt_context){.string_size = sizeof(out)}, 0, out, cases[i].over, cases[i].under);
        assert_string_equal(out, cases[i].text);
    }
}

static struct pt_stat *stat_of(const struct pt_stat_shape *shape, const long long *values, size_t count)
{
    struct pt_stat *stat = calloc(1, sizeof(*stat) + shape->buckets * sizeof(*stat->buckets));
    for (size_t i = 0; i < count; i++)
        pt_stat_add(stat, shape, values[i]);
    return stat;
}

static void statistics_are_exact_at_the_extremes(void **state)
{
    struct pt_context *c = CONTEXT;
    const struct pt_stat_shape shape = {.keeps_squares = 1};
    struct pt_stat *stat = stat_of(&shape, (const long long[]){LLONG_MIN, LLONG_MIN + 3, LLONG_MIN + 6}, 3);
    assert_int_equal(pt_stat_extract(c, 0, stat, PT_AVG), LLONG_MIN + 3);
    assert_int_equal(pt_stat_extract(c, 0, stat, PT_VARIANCE), (9 + 0 + 9) / 2);
    assert_int_equal(c->sums_wrapped, 0);
    pt_stat_extract(c, 0, stat, PT_SUM);
    assert_int_equal(c->sums_wrapped, 1);
    assert_int_equal(c->state, PT_RUNNING);
    pt_stat_add(stat, &shape, LLONG_MAX);
    pt_stat_extract(c, 0, stat, PT_VARIANCE);
    assert_int_equal(c->state, PT_FAILED);
    free(stat);
}

static void histograms_keep_the_extremes_apart(void **state)
{
    static const long long values[] = {LLONG_MIN, -5, 0, 1, LLONG_MAX};
    struct pt_stat *log =
        stat_of(&(struct pt_stat_shape){.histogram = PT_HISTOGRAM_LOG, .buckets = PT_LOG_BUCKETS}, values, 5);
    assert_true(log->buckets[0] == 1 && log->buckets[64 - 3] == 1 && log->buckets[64] == 1 &&
                log->buckets[65] == 1 && log->buckets[127] == 1);
    /* Below -10; -10, 0 and 10; the rest. */
    struct pt_stat *linear =
        stat_of(&(struct pt_stat_shape){PT_HISTOGRAM_LINEAR, 5, -10, 10, 0, 0}, values, 5);
    assert_memory_equal(linear->buckets, ((const pt_u64[]){1, 1, 2, 0, 1}), 5 * sizeof(pt_u64));
    free(log);
    free(linear);
}

enum {
    CAPACITY = 20
};

struct list {
    struct entry {
        long long number, value;
        const char *word;
    } entries[CAPACITY];
    size_t count;
};

static void remove_entry(struct list *list, size_t index)
{
    memmove(&list->entries[index], &list->entries[index + 1], (--list->count - index) * sizeof(struct entry));
}

static void add_to_both(struct pt_map *map, struct list *list, const union pt_key *keys, long long amount)
{
    size_t at = 0;
    while (at < list->count &&
           (list->entries[at].number != keys[0].number || list->entries[at].word != keys[1].string))
        at++;
    assert_int_equal(pt_map_find(map, keys) != NULL, at < list->count);
    struct pt_context *c = CONTEXT;
    pt_s64 *value = pt_map_insert(c, 0, map, keys);
    if (at == CAPACITY && !map->shape->wraps) {
        assert_true(!value && c->state == PT_FAILED && strstr(c->error_text, "20 rows"));
        return;
    }
    if (at == CAPACITY) {
        remove_entry(list, 0);
        at--;
    }
    if (at == list->count)
        list->entries[list->count++] = (struct entry){keys[0].number, 0, keys[1].string};
    *value += amount;
    list->entries[at].value += amount;
}

static void delete_from_both(struct pt_map *map, struct list *list, const union pt_key *keys,
                             pt_u32 wildcards)
{
    size_t before = list->count;
    for (size_t i = list->count; i-- > 0;)
        if ((wildcards & 1 || list->entries[i].number == keys[0].number) &&
            (wildcards & 2 || list->entries[i].word == keys[1].string))
            remove_entry(list, i);
    assert_int_equal(pt_map_contains(map, keys, wildcards), list->count < before);
    pt_map_delete(map, keys, wildcards);
}

static void expect_same(struct pt_map *map, const struct list *list)
{
    size_t ages[CAPACITY + 1];
    pt_u32 row = map->oldest;
    assert_int_equal(map->count, list->count);
    for (size_t i = 0; i < list->count; i++, row = pt_map_next(map, row)) {
        assert_int_equal(pt_map_key(map, row, 0).number, list->entries[i].number);
        assert_string_equal(pt_map_key(map, row, 1).string, list->entries[i].word);
        assert_int_equal(*(pt_s64 *)pt_map_value(map, row), list->entries[i].value);
        ages[row] = i;
    }
    assert_int_equal(row, 0);

    const pt_u32 *order = pt_map_sort(map, &(struct pt_sort){.column = PT_SORT_BY_VALUE, .descending = 1});
    for (size_t i = 1; i < list->count; i++) {
        size_t first = ages[order[i - 1]], second = ages[order[i]];
        long long gap = list->entries[first].value - list->entries[second].value;
        assert_true(gap > 0 || (gap == 0 && first < second));
    }
}

static void an_array_behaves_as_a_list_does(void **state)
{
    static const char *const words[] = {PT_TEXT(""), PT_TEXT("fifteen"), PT_TEXT("fifteen "),
                                        PT_TEXT("fifteen letters")};
    for (uint64_t seed = 1, wraps = 0; wraps < 2; wraps++) {
        const struct pt_map_shape shape = {
            .capacity = CAPACITY, .wraps = (pt_u32)wraps, .key_count = 2, .string_keys = 2, .orders = 1};
        struct pt_map map;
        struct list list = {0};
        void *memory = calloc(1, pt_map_plan(&map, &shape, STRING_SIZE));
        pt_map_place(&map, memory);
        for (int step = 0; step < 20000; step++) {
            const union pt_key keys[] = {{.number = (pt_s64)random_below(&seed, 9) - 4},
                                         {.string = words[random_below(&seed, 4)]}};
            uint64_t choice = random_below(&seed, 200);
            if (choice == 0) {
                pt_map_clear(&map);
                list.count = 0;
            } else if (choice < 20) {
                delete_from_both(&map, &list, keys, (pt_u32)choice % 3);
            } else {
                add_to_both(&map, &list, keys, (long long)choice % 5 - 2);
            }
            expect_same(&map, &list);
        }
        free(memory);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_print_as_in_c),
        cmocka_unit_test(the_other_conversions),
        cmocka_unit_test(wrong_arguments_are_refused),
        cmocka_unit_test(a_huge_width_is_bounded),
        cmocka_unit_test(a_cut_string_is_counted),
        cmocka_unit_test(ratios_round_to_two_decimals),
        cmocka_unit_test(statistics_are_exact_at_the_extremes),
        cmocka_unit_test(histograms_keep_the_extremes_apart),
        cmocka_unit_test(an_array_behaves_as_a_list_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
