// SPDX-License-Identifier: GPL-2.0-only
/* The accounting in cases that the simulation of test_account.c does not meet, on one counter and by hand. */
#include "portable/account.h"
#include "unit/unit.h"

#include <stdlib.h>

struct bench {
    struct pt_account account;
    struct pt_cost cost;
    struct pt_call *calls[3];
};

#define AT(count) (&(struct pt_reading){.values = {count}})

static const struct pt_trap_cost free_trap;

static int build_bench(void **state)
{
    struct bench *bench = *state = calloc(1, sizeof(*bench));
    pt_account_init(&bench->account, &(struct pt_rules){.counters = 1}, 0);
    for (int i = 0; i < 3; i++)
        bench->calls[i] = malloc(pt_call_size(1));
    return 0;
}

static int free_bench(void **state)
{
    struct bench *bench = *state;
    for (int i = 0; i < 3; i++)
        free(bench->calls[i]);
    free(bench);
    return 0;
}

static void open_at(struct bench *bench, pt_u32 call, pt_u64 count)
{
    assert_true(pt_call_open(&bench->account, bench->calls[call], call, PT_NO_PATH));
    pt_account_exclude(&bench->account, AT(count), AT(count), bench->calls[call]);
}

static pt_u64 close_at(struct bench *bench, pt_u32 call, pt_u64 count, const struct pt_trap_cost *trap)
{
    assert_true(pt_call_close(&bench->account, bench->calls[call], AT(count), trap, &bench->cost));
    return bench->cost.columns[0].all;
}

static void noise_never_makes_a_cost_negative(void **state)
{
    struct bench *bench = *state;
    open_at(bench, 0, 1000);
    assert_int_equal(close_at(bench, 0, 1090, &(struct pt_trap_cost){.inner = {100}}), 0);
    assert_int_equal(bench->cost.columns[0].net, -10);
}

static void softirqs_of_one_pass_share_one_residue(void **state)
{
    struct bench *bench = *state;
    bench->account.interrupt_residue[PT_SOFTIRQ][0] = 100;
    open_at(bench, 0, 0);
    /* 500 of work and 60 to get in; two softirqs, 15 apart; 40 to get out and 300 of work. */
    pt_interrupt_enter(&bench->account, PT_SOFTIRQ, false, AT(560));
    pt_interrupt_exit(&bench->account, PT_SOFT_INTERRUPT, AT(2000));
    pt_interrupt_enter(&bench->account, PT_SOFTIRQ, false, AT(2015));
    pt_interrupt_exit(&bench->account, PT_SOFT_INTERRUPT, AT(3000));
    assert_int_equal(close_at(bench, 0, 3340, &free_trap), 800);
}

static void a_function_around_the_hooks_holds_the_interrupt(void **state)
{
    struct bench *bench = *state;
    open_at(bench, 0, 0);
    pt_account_raise(&bench->account, PT_HARD_INTERRUPT, AT(100));
    open_at(bench, 1, 100);
    pt_interrupt_enter(&bench->account, PT_DEVICE, false, AT(110));
    pt_interrupt_exit(&bench->account, PT_HARD_INTERRUPT, AT(900));
    assert_int_equal(close_at(bench, 1, 920, &free_trap), 820);
    assert_true(bench->account.watching && pt_account_must_lower(&bench->account));
    pt_account_lower(&bench->account, AT(920));
    assert_int_equal(close_at(bench, 0, 970, &free_trap), 150);
    assert_int_equal(bench->cost.interrupts, 1);
}

static void a_tail_call_charges_its_caller_and_theirs_apart(void **state)
{
    struct bench *bench = *state;
    const struct pt_trap_cost tail = {.outer = {50}, .after = {7}};
    open_at(bench, 0, 0);
    open_at(bench, 1, 100);
    open_at(bench, 2, 200);
    assert_int_equal(close_at(bench, 2, 300, &tail), 100);
    pt_account_charge(&bench->account, &tail, 0, true);
    assert_int_equal(close_at(bench, 1, 400, &free_trap), 300 - 50);
    pt_account_charge(&bench->account, &free_trap, 0, false);
    assert_int_equal(close_at(bench, 0, 500, &free_trap), 500 - 50 - 7);
}

static void an_exit_without_an_entry_is_ignored(void **state)
{
    struct bench *bench = *state;
    open_at(bench, 0, 0);
    pt_interrupt_exit(&bench->account, PT_HARD_INTERRUPT, AT(40));
    assert_int_equal(close_at(bench, 0, 70, &free_trap), 70);
}

static void too_many_open_rows_are_refused(void **state)
{
    struct bench *bench = *state;
    for (pt_u32 row = 0; row < PT_MAX_OPEN_ROWS; row++)
        assert_true(pt_call_open(&bench->account, bench->calls[0], row, PT_NO_PATH));
    assert_false(pt_call_open(&bench->account, bench->calls[1], PT_MAX_OPEN_ROWS, PT_NO_PATH));
    assert_true(pt_call_open(&bench->account, bench->calls[1], 0, PT_NO_PATH));
}

#define ON_BENCH(test) cmocka_unit_test_setup_teardown(test, build_bench, free_bench)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BENCH(noise_never_makes_a_cost_negative),
        ON_BENCH(softirqs_of_one_pass_share_one_residue),
        ON_BENCH(a_function_around_the_hooks_holds_the_interrupt),
        ON_BENCH(a_tail_call_charges_its_caller_and_theirs_apart),
        ON_BENCH(an_exit_without_an_entry_is_ignored),
        ON_BENCH(too_many_open_rows_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
