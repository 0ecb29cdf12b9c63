// SPDX-License-Identifier: GPL-2.0-only
/* What the script of `pmtap sample` prints, when the output buffer has dropped some of it. */
#include "analysis/sample/sampler.h"
#include "unit/unit.h"

static void records_of_a_lost_sample_go_to_no_other(void **state)
{
    static const char *const lines[] = {
        "user 1 64 program",
        "load 1 1000 4 0 ",
        "branch 1 10 20 1 0",
        /* The line of sample 2 was dropped. */
        "load 2 9000 4 0 ",
        "branch 2 30 40 1 0",
    };
    AUTO_ARENA struct arena arena = {0};
    struct sampler sampler = {.symtab = {&arena}};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        sampler_read(&sampler, lines[i]);
    assert_int_equal(sampler.last->events, 100);
    assert_int_equal(sampler.last->loads.count, 1);
    assert_int_equal(sampler.last->branches.count, 1);
    assert_non_null(table_get(&sampler.last->branches, "10 20"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(records_of_a_lost_sample_go_to_no_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
