// SPDX-License-Identifier: GPL-2.0-only
/* The records of `pmtap sample`. */
#include "analysis/sample/sampler.h"
#include "unit/unit.h"

/* A sample in user space, with a load at `address` and a branch from there. */
struct whole_sample {
    struct pt_sample_report report;
    struct pt_branch_report branch;
};

static struct whole_sample sample_of(uint64_t address)
{
    return (struct whole_sample){
        {.period = 100,
         .data_address = address,
         .flags = PT_SAMPLE_IN_USER | PT_SAMPLE_HAS_DATA,
         .branch_count = 1,
         .task = "program"},
        {.from = address, .to = 0x20},
    };
}

static bool read_sample(struct sampler *sampler, struct whole_sample sample, size_t size)
{
    return sampler_read(sampler, &(struct pt_record){.kind = PT_RECORD_SAMPLE},
                        &(struct payload){(const char *)&sample, size});
}

static void parts_of_a_damaged_sample_go_to_no_other(void **state)
{
    AUTO_ARENA struct arena arena = {0};
    struct sampler sampler = {&(struct sample_request){0}, .symtab = {&arena}};
    (void)state;
    assert_true(read_sample(&sampler, sample_of(0x10), sizeof(struct whole_sample)));
    for (size_t size = 0; size < sizeof(struct whole_sample); size++)
        assert_false(read_sample(&sampler, sample_of(0x9000), size));

    assert_int_equal(sampler.entries.count, 1);
    const struct hist_entry *hist = table_next(&sampler.entries, NULL)->value;
    assert_string_equal(hist->task, "program");
    assert_int_equal(hist->events, 100);
    assert_int_equal(hist->loads.count, 1);
    assert_int_equal(hist->branches.count, 1);
    assert_non_null(table_get(&hist->branches, "10 20"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(parts_of_a_damaged_sample_go_to_no_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
