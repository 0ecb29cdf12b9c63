// SPDX-License-Identifier: GPL-2.0-only
/* The ring, the index of rows and paths, and a CPU's profile. */
#include "abi/text.h"
#include "portable/cpu_profile.h"
#include "portable/ring.h"
#include "unit/unit.h"

#include <stdlib.h>
#include <string.h>

enum {
    RING_SIZE = 256
};

static void batches_come_out_whole_and_in_order(void **state)
{
    struct pt_ring_positions positions = {0};
    struct pt_ring writer = {&positions, malloc(RING_SIZE), RING_SIZE, 0, 0}, reader = writer;
    uint64_t seed = 1, written = 0, taken = 0, refused = 0;
    for (int step = 0; step < 10000; step++) {
        char bytes[RING_SIZE];
        struct pt_record record = {.id = (pt_u32)written, .size = (pt_u32)random_below(&seed, 100)};
        struct pt_batch batch;
        if (random_below(&seed, 2)) {
            if (!pt_ring_begin(&writer, &record)) {
                refused++;
                continue;
            }
            pt_ring_write(&writer, memset(bytes, (char)written, record.size), record.size);
            pt_ring_publish(&writer, written++);
        } else if (pt_ring_peek(&reader, &batch) == PT_RING_READY) {
            pt_ring_take(&reader, &batch, bytes);
            memcpy(&record, bytes, sizeof(record));
            assert_true(batch.number == taken && record.id == taken &&
                        batch.size == sizeof(record) + record.size);
            for (size_t i = sizeof(record); i < batch.size; i++)
                assert_int_equal(bytes[i], (char)taken);
            taken++;
        } else {
            assert_int_equal(taken, written);
        }
    }
    assert_true(taken > 1000 && refused > 100);
    free(writer.bytes);
}

static void neither_side_trusts_the_other(void **state)
{
    char bytes[RING_SIZE] = {0};
    struct pt_ring_positions positions = {.read = 12345};
    struct pt_ring ring = {&positions, bytes, RING_SIZE, 0, 0};
    struct pt_batch batch;
    assert_false(pt_ring_begin(&ring, &(struct pt_record){.size = 1}));
    assert_int_equal(pt_ring_peek(&ring, &batch), PT_RING_DAMAGED);

    positions = (struct pt_ring_positions){.written = 32};
    memcpy(bytes, &(struct pt_batch){.size = 17}, sizeof(batch));
    assert_int_equal(pt_ring_peek(&ring, &batch), PT_RING_DAMAGED);
}

static void the_catalog_numbers_each_thing_once(void **state)
{
    struct pt_row_index row_index;
    void *memory = calloc(1, pt_row_index_plan(&row_index, 2, 4, 2, 8));
    pt_row_index_place(&row_index, memory);
    for (int pass = 0; pass < 2; pass++) {
        assert_int_equal(pt_row_index_row(&row_index, 0, 0, NULL), 2);
        assert_int_equal(pt_row_index_row(&row_index, 1, 0, NULL), 3);
        assert_int_equal(pt_row_index_row(&row_index, 0, 0, PT_TEXT("")), 4);
        assert_int_equal(pt_row_index_row(&row_index, 1, 0, "seven!!"), 5);
        assert_int_equal(pt_row_index_row(&row_index, 0, 1, NULL), PT_NO_ROW);

        assert_int_equal(pt_row_index_path(&row_index, PT_NO_PATH, 5), 5);
        assert_int_equal(pt_row_index_path(&row_index, 5, 1), 6);
        assert_int_equal(pt_row_index_path(&row_index, 6, 1), 7);
        assert_int_equal(pt_row_index_path(&row_index, 7, 1), PT_LOST_PATH);
    }
    assert_int_equal(pt_row_index_site_of(&row_index, 5), 1);
    free(memory);
}

static void a_bucket_is_at_most_a_sixteenth_of_its_values(void **state)
{
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        uint64_t value = i ? random_below(&seed, UINT64_MAX) >> i % 64 : UINT64_MAX;
        pt_u32 bucket = pt_bucket_of(value);
        uint64_t low = pt_bucket_start(bucket), high = pt_bucket_start(bucket + 1) - 1;
        assert_true(bucket < PT_OCTAVES * PT_OCTAVE_BUCKETS && low <= value && value <= high &&
                    high - low <= low / 16);
    }
}

static void a_full_book_records_nothing_of_a_call(void **state)
{
    const struct pt_row_index row_index = {.row_count = 1, .path_count = 1};
    struct pt_cpu_profile profile;
    /* The unused word, the row's figures, its path's, and one octave. */
    void *memory = calloc(1, pt_cpu_profile_plan(&profile, &row_index, 1,
                                                 sizeof(struct pt_cpu_profile_column) +
                                                     (1 + 3 + PT_OCTAVE_BUCKETS) * sizeof(pt_u64)));
    pt_cpu_profile_place(&profile, memory);
    const struct pt_call call = {0};
    assert_true(pt_cpu_profile_record(
        &profile, &call, &(struct pt_cost){.outermost = true, .columns = {{.all = 9, .self = 6}}}));
    assert_true(
        pt_cpu_profile_record(&profile, &call, &(struct pt_cost){.columns = {{.all = 3, .self = 3}}}));
    assert_true(
        pt_cpu_profile_record(&profile, &call, &(struct pt_cost){.missing = 1, .columns = {{.all = 5000}}}));
    assert_false(pt_cpu_profile_record(&profile, &call, &(struct pt_cost){.columns = {{.all = 5000}}}));

    const struct pt_tally *tally =
        &((struct pt_cpu_profile_column *)pt_cpu_profile_at(&profile, profile.rows[0].columns))->tally;
    assert_true(profile.rows[0].counts.calls == 3 && profile.rows[0].counts.unmeasured == 1);
    const struct pt_tally expected = {
        .measured = 2, .total = 9, .self = 9, .sum = 12, .min = 3, .max = 9, .squares = {81 + 9}};
    assert_memory_equal(tally, &expected, sizeof(expected));
    pt_cpu_profile_clear(&profile);
    assert_true(pt_cpu_profile_record(&profile, &call, &(struct pt_cost){.columns = {{.all = 5000}}}));
    assert_int_equal(profile.rows[0].counts.calls, 1);
    free(memory);
}

static void lone_calls_are_recorded_as_any_other(void **state)
{
    const struct pt_row_index row_index = {.row_count = 1, .path_count = 1};
    static const struct pt_trap entry = {true, {{.after = 60}}}, exit = {true, {{.before = 40}}};
    static struct pt_account account = {.trap = &entry, .end.values = {7}};
    struct pt_cpu_profile plain, quick;
    pt_cpu_profile_place(&plain, calloc(1, pt_cpu_profile_plan(&plain, &row_index, 1, 1 << 16)));
    pt_cpu_profile_place(&quick, calloc(1, pt_cpu_profile_plan(&quick, &row_index, 1, 1 << 16)));
    uint64_t seed = 1, lone = 0;
    for (int i = 0; i < 1000; i++) {
        const pt_u64 raw = random_below(&seed, 1000) << i % 20, all = raw > 100 ? raw - 100 : 0;
        const struct pt_cost cost = {.outermost = true, .columns = {{.raw = raw, .all = all, .self = all}}};
        assert_true(pt_cpu_profile_record(&plain, &(struct pt_call){0}, &cost));
        account.begin.values[0] = 7 + raw;
        if (pt_cpu_profile_record_lone(&quick, 0, &account, &exit))
            lone++;
        else
            assert_true(pt_cpu_profile_record(&quick, &(struct pt_call){0}, &cost));
    }
    assert_int_equal(lone, 999);
    pt_cpu_profile_close(&quick);
    ((struct pt_cpu_profile_column *)pt_cpu_profile_at(&quick, quick.rows[0].columns))->lone_sum = 0;
    assert_memory_equal(&plain.rows[0].counts, &quick.rows[0].counts, sizeof(plain.rows[0].counts));
    assert_memory_equal(plain.arena, quick.arena, 1 << 16);
    free(plain.arena);
    free(quick.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_come_out_whole_and_in_order),
        cmocka_unit_test(neither_side_trusts_the_other),
        cmocka_unit_test(the_catalog_numbers_each_thing_once),
        cmocka_unit_test(a_bucket_is_at_most_a_sixteenth_of_its_values),
        cmocka_unit_test(a_full_book_records_nothing_of_a_call),
        cmocka_unit_test(lone_calls_are_recorded_as_any_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
