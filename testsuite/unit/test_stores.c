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

static void the_row_index_numbers_each_thing_once(void **state)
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

        bool is_recursive[4] = {true, true, false, false};
        assert_int_equal(pt_row_index_path(&row_index, PT_NO_PATH, 5, &is_recursive[0]), 5);
        assert_int_equal(pt_row_index_path(&row_index, 5, 1, &is_recursive[1]), 6);
        assert_int_equal(pt_row_index_path(&row_index, 6, 5, &is_recursive[2]), 7);
        assert_int_equal(pt_row_index_path(&row_index, 7, 1, &is_recursive[3]), PT_LOST_PATH);
        assert_true(!is_recursive[0] && !is_recursive[1] && is_recursive[2]);
        assert_true(pt_row_index_path_has(&row_index, 7, 1) && !pt_row_index_path_has(&row_index, 7, 0));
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

static _Alignas(8) char block_memory[64][PT_BLOCK_SIZE];
static struct pt_block_stack blocks;

static void *take_block(void)
{
    return pt_block_stack_take(&blocks);
}

static void supply_blocks(unsigned count)
{
    blocks = (struct pt_block_stack){0};
    memset(block_memory, 0, sizeof(block_memory));
    for (unsigned i = 0; i < count; i++)
        pt_block_stack_add(&blocks, block_memory[i]);
}

static struct pt_cpu_profile new_profile(pt_u32 rows, pt_u32 columns)
{
    const struct pt_row_index row_index = {.row_count = rows, .path_count = rows};
    struct pt_cpu_profile profile;
    pt_cpu_profile_place(&profile, calloc(1, pt_cpu_profile_plan(&profile, &row_index, columns, take_block)));
    return profile;
}

static bool record(struct pt_cpu_profile *profile, struct pt_cost cost)
{
    return pt_cpu_profile_record(profile, &(struct pt_call){0}, &cost);
}

static void without_memory_nothing_of_a_call_is_recorded(void **state)
{
    struct pt_cpu_profile profile = new_profile(1000, 1);
    supply_blocks(1);
    assert_true(record(&profile, (struct pt_cost){.outermost = true, .columns = {{.all = 9, .self = 6}}}));
    for (pt_u32 row = 1; pt_cpu_profile_row(&profile, row); row++)
        continue;
    profile.room = 0;
    assert_true(record(&profile, (struct pt_cost){.columns = {{.all = 3, .self = 3}}}));
    assert_true(record(&profile, (struct pt_cost){.missing = 1, .columns = {{.all = 5000}}}));
    assert_false(record(&profile, (struct pt_cost){.columns = {{.all = 5000}}}));

    const struct pt_cpu_profile_row *row = profile.rows[0];
    const struct pt_tally expected = {
        .measured = 2, .total = 9, .self = 9, .sum = 12, .min = 3, .max = 9, .squares = {81 + 9}};
    assert_true(row->counts.calls == 3 && row->counts.unmeasured == 1);
    assert_memory_equal(&row->columns[0].tally, &expected, sizeof(expected));

    pt_cpu_profile_clear(&profile);
    assert_null(pt_cpu_profile_path(&profile, 0));
    assert_true(record(&profile, (struct pt_cost){.columns = {{.all = 12}}}));
    assert_true(row->counts.calls == 1 && row->columns[0].tally.min == 12);
    free(profile.rows);
}

static void lone_calls_are_recorded_as_any_other(void **state)
{
    static const struct pt_trap entry = {true, {{.after = 60}}}, exit = {true, {{.before = 40}}};
    static struct pt_account account = {.trap = &entry, .end.values = {7}};
    struct pt_cpu_profile plain = new_profile(1, 1), quick = new_profile(1, 1);
    uint64_t seed = 1, lone = 0;
    supply_blocks(2);
    for (int i = 0; i < 1000; i++) {
        const pt_u64 raw = random_below(&seed, 1000) << i % 25, all = raw > 100 ? raw - 100 : 0;
        const struct pt_cost cost = {.outermost = true, .columns = {{.raw = raw, .all = all, .self = all}}};
        assert_true(record(&plain, cost));
        plain.rows[0]->counts.opened++;
        account.begin.values[0] = 7 + raw;
        if (pt_cpu_profile_record_lone(&quick, 0, &account, &exit, 1)) {
            lone++;
            continue;
        }
        assert_true(record(&quick, cost));
        quick.rows[0]->counts.opened++;
    }
    /* Only new extremes, new octaves and the few values beyond 2^32 or below 0 are not. */
    assert_in_range(lone, 850, 999);
    pt_cpu_profile_close(&quick);
    const struct pt_cpu_profile_column *want = plain.rows[0]->columns, *have = quick.rows[0]->columns;
    assert_memory_equal(&plain.rows[0]->counts, &quick.rows[0]->counts, sizeof(struct pt_row_report));
    assert_memory_equal(&want->tally, &have->tally, sizeof(want->tally));
    assert_memory_equal(pt_cpu_profile_path(&plain, 0), pt_cpu_profile_path(&quick, 0), 3 * sizeof(pt_u64));
    for (pt_u32 octave = 0; octave < PT_OCTAVES; octave++) {
        assert_int_equal(!want->octaves[octave], !have->octaves[octave]);
        if (want->octaves[octave])
            assert_memory_equal(want->octaves[octave], have->octaves[octave],
                                PT_OCTAVE_BUCKETS * sizeof(pt_u64));
    }
    free(plain.rows);
    free(quick.rows);
}

/* A machine with 256 CPUs has at least 64 GB, so its default budget is over 16 GB. */
static void five_thousand_functions_on_256_cpus_start_with_under_160_megabytes(void **state)
{
    const pt_u32 cpus = 256;
    struct pt_row_index row_index;
    struct pt_cpu_profile profile;
    pt_u64 bytes = pt_row_index_plan(&row_index, 5000, 0, 16384, 256);
    bytes += cpus * pt_cpu_profile_plan(&profile, &row_index, 2, take_block);
    bytes += pt_cpu_profile_spare_blocks(&profile, cpus) * PT_BLOCK_SIZE;
    assert_true(bytes < 160 << 20);
}

static void memory_grows_only_with_the_rows_that_are_hit(void **state)
{
    struct pt_cpu_profile profile = new_profile(5000, 2);
    supply_blocks(64);
    for (pt_u32 row = 0; row < 5000; row += 50)
        assert_true(pt_cpu_profile_record(&profile, &(struct pt_call){.head.row = row, .path = PT_LOST_PATH},
                                          &(struct pt_cost){.columns = {{.all = 900}, {.all = 500}}}));
    /* Each of the 100 takes under 2 KB. */
    assert_in_range(64 - pt_block_stack_count(&blocks), 1, 100 * 2048 / PT_BLOCK_SIZE);
    free(profile.rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_come_out_whole_and_in_order),
        cmocka_unit_test(neither_side_trusts_the_other),
        cmocka_unit_test(the_row_index_numbers_each_thing_once),
        cmocka_unit_test(a_bucket_is_at_most_a_sixteenth_of_its_values),
        cmocka_unit_test(without_memory_nothing_of_a_call_is_recorded),
        cmocka_unit_test(lone_calls_are_recorded_as_any_other),
        cmocka_unit_test(five_thousand_functions_on_256_cpus_start_with_under_160_megabytes),
        cmocka_unit_test(memory_grows_only_with_the_rows_that_are_hit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
