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

/* A hit that takes no time. */
static void hit_at(struct bench *bench, pt_u64 count, const struct pt_trap *trap)
{
    bench->account.begin.values[0] = count;
    pt_account_advance(&bench->account, trap);
    bench->account.end = bench->account.begin;
}

static void open_at(struct bench *bench, pt_u32 call, pt_u64 count, enum pt_level_kind level)
{
    hit_at(bench, count, &pt_no_trap);
    if (level != PT_TASK)
        pt_account_raise(&bench->account, level, false);
    pt_call_open(&bench->account, bench->calls[call], call, call, false);
}

static pt_u64 close_at(struct bench *bench, pt_u32 call, pt_u64 count, const struct pt_trap *trap)
{
    hit_at(bench, count, trap);
    assert_true(pt_call_close(&bench->account, bench->calls[call], &bench->cost));
    pt_account_lower(&bench->account);
    return bench->cost.columns[0].all;
}

static void interrupt_between(struct bench *bench, pt_u64 start, pt_u64 end, struct pt_interrupt interrupt)
{
    hit_at(bench, start, &pt_no_trap);
    pt_interrupt_enter(&bench->account, &interrupt);
    hit_at(bench, end, &pt_no_trap);
    pt_interrupt_exit(&bench->account, interrupt.kind);
}

#define RESIDUE(value) (&(struct pt_residue){true, {value}})

static void noise_never_makes_a_cost_negative(void **state)
{
    struct bench *bench = *state;
    open_at(bench, 0, 1000, PT_TASK);
    assert_int_equal(close_at(bench, 0, 1090, &(struct pt_trap){true, {{.before = 100}}}), 0);
    assert_int_equal(bench->cost.columns[0].net, -10);
}

static void an_unknown_trap_leaves_the_calls_around_it_unmeasured(void **state)
{
    struct bench *bench = *state;
    static const struct pt_trap unknown;
    open_at(bench, 0, 0, PT_TASK);
    hit_at(bench, 10, &unknown);
    open_at(bench, 1, 20, PT_TASK);
    assert_int_equal(close_at(bench, 1, 50, &pt_no_trap), 30);
    assert_int_equal(bench->cost.missing, 0);
    close_at(bench, 0, 60, &pt_no_trap);
    assert_int_equal(bench->cost.missing, PT_ALL_COUNTERS);
}

static void an_unknown_residue_does_so_too(void **state)
{
    struct bench *bench = *state;
    open_at(bench, 0, 0, PT_TASK);
    interrupt_between(bench, 100, 200, (struct pt_interrupt){PT_NMI, .residue = &(struct pt_residue){0}});
    close_at(bench, 0, 300, &pt_no_trap);
    assert_int_equal(bench->cost.missing, PT_ALL_COUNTERS);
}

static void a_steady_counter_that_stood_still_is_unmeasured(void **state)
{
    struct bench *bench = *state;
    bench->account.rules.steady = bench->account.rules.from_pmu = 1;
    open_at(bench, 0, 70, PT_TASK);
    close_at(bench, 0, 70, &pt_no_trap);
    assert_int_equal(bench->cost.missing, 1);
}

static void handlers_of_one_interrupt_share_one_residue(void **state)
{
    struct bench *bench = *state;
    const struct pt_interrupt device = {PT_HARD_INTERRUPT, .residue = RESIDUE(100)};
    open_at(bench, 0, 0, PT_TASK);
    /* 500 of work and 60 to get in; two handlers, 15 apart; 40 to get out and 300 of work. */
    interrupt_between(bench, 560, 2000, device);
    interrupt_between(bench, 2015, 3000, device);
    assert_int_equal(close_at(bench, 0, 3340, &pt_no_trap), 800);
    assert_int_equal(bench->cost.columns[0].in_interrupts, 3340 - 800);
}

static void softirqs_on_the_way_out_are_all_the_interrupts(void **state)
{
    struct bench *bench = *state;
    open_at(bench, 0, 0, PT_TASK);
    /* As above, but two softirqs follow, after 130 and 25 more. The way out of those is 10 longer. */
    interrupt_between(bench, 560, 1000, (struct pt_interrupt){PT_HARD_INTERRUPT, .residue = RESIDUE(100)});
    interrupt_between(
        bench, 1130, 2000,
        (struct pt_interrupt){PT_SOFT_INTERRUPT, true, RESIDUE(10), .longest_way = RESIDUE(400)});
    interrupt_between(bench, 2025, 3000,
                      (struct pt_interrupt){PT_SOFT_INTERRUPT, true, NULL, .longest_way = RESIDUE(400)});
    assert_int_equal(close_at(bench, 0, 3350, &pt_no_trap), 800);
}

static void an_interrupt_after_the_last_softirq_has_its_whole_residue(void **state)
{
    struct bench *bench = *state;
    const struct pt_interrupt first = {PT_HARD_INTERRUPT, .residue = RESIDUE(100)},
                              soft = {PT_SOFT_INTERRUPT, true, NULL, .longest_way = RESIDUE(400)},
                              late = {PT_HARD_INTERRUPT, true, RESIDUE(90), .follows_softirqs = true};
    for (pt_u64 restarts = 0; restarts < 2; restarts++) {
        open_at(bench, 0, 0, PT_TASK);
        /* 5 into the way out of 40 comes another, with 50 in and 40 out. A restart is 20 after that. */
        interrupt_between(bench, 560, 1000, first);
        interrupt_between(bench, 1130, 2000, soft);
        interrupt_between(bench, 2055, 3000, late);
        if (restarts)
            interrupt_between(bench, 3060, 4000, soft);
        assert_int_equal(close_at(bench, 0, (restarts ? 4000 + 40 : 3000 + 40 + 35) + 300, &pt_no_trap), 800);
    }
}

static void a_function_that_runs_softirqs_keeps_its_own_work(void **state)
{
    struct bench *bench = *state;
    open_at(bench, 0, 0, PT_TASK);
    interrupt_between(bench, 50, 2000, (struct pt_interrupt){PT_SOFT_INTERRUPT, .in_softirq = true});
    assert_int_equal(close_at(bench, 0, 2030, &pt_no_trap), 80);
}

static void a_function_around_the_hooks_holds_the_interrupt(void **state)
{
    struct bench *bench = *state;
    open_at(bench, 0, 0, PT_TASK);
    /* The residue of 100 is 60 on the way in and 40 on the way out, of which 10 and 20 lie in that function.
     */
    open_at(bench, 1, 150, PT_HARD_INTERRUPT);
    interrupt_between(bench, 160, 900, (struct pt_interrupt){PT_HARD_INTERRUPT, .residue = RESIDUE(100)});
    assert_int_equal(close_at(bench, 1, 920, &pt_no_trap), 770);
    assert_int_equal(close_at(bench, 0, 990, &pt_no_trap), 100 + 50);
    assert_int_equal(bench->cost.interrupts, 1);
    assert_int_equal(bench->cost.columns[0].self, 150);
}

static void an_exit_without_an_entry_is_ignored(void **state)
{
    struct bench *bench = *state;
    open_at(bench, 0, 0, PT_TASK);
    hit_at(bench, 40, &pt_no_trap);
    pt_interrupt_exit(&bench->account, PT_HARD_INTERRUPT);
    assert_int_equal(close_at(bench, 0, 70, &pt_no_trap), 70);
}

static void another_cpus_turn_is_taken_out_of_a_long_call_only(void **state)
{
    struct bench *bench = *state;
    bench->account.rules.least_for_turn[0] = 1000;
    open_at(bench, 0, 0, PT_TASK);
    open_at(bench, 1, 900, PT_TASK);
    pt_account_discount_turn(&bench->account, (pt_u64[]){5000});
    close_at(bench, 1, 6000, &pt_no_trap);
    assert_int_equal(bench->cost.missing, 1);
    assert_int_equal(close_at(bench, 0, 6200, &pt_no_trap), 1200);
    assert_int_equal(bench->cost.missing, 0);
}

static void a_deferral_is_recorded_only_for_a_short_call(void **state)
{
    struct bench *bench = *state;
    bench->account.rules.least_for_deferral[0] = 1000;
    open_at(bench, 0, 0, PT_TASK);
    hit_at(bench, 50, &pt_no_trap);
    pt_account_expect_deferral(&bench->account);
    open_at(bench, 1, 100, PT_TASK);
    hit_at(bench, 150, &pt_no_trap);
    pt_account_expect_deferral(&bench->account);
    pt_account_cancel_deferral(&bench->account);
    close_at(bench, 1, 200, &pt_no_trap);
    close_at(bench, 0, 1000, &pt_no_trap);
    assert_false(bench->account.deferral_in_short_call);
    open_at(bench, 0, 2000, PT_TASK);
    hit_at(bench, 2050, &pt_no_trap);
    pt_account_expect_deferral(&bench->account);
    assert_int_equal(close_at(bench, 0, 2999, &pt_no_trap), 999);
    assert_int_equal(bench->cost.missing, 0);
    assert_true(bench->account.deferral_in_short_call);
}

static void only_rows_without_a_path_have_a_limit(void **state)
{
    struct bench *bench = *state;
    for (pt_u32 row = 0; row < 10 * PT_MAX_LOST_ROWS; row++) {
        pt_call_open(&bench->account, bench->calls[0], row, row, false);
        hit_at(bench, row, &pt_no_trap);
    }
    for (pt_u32 row = 0; row < PT_MAX_LOST_ROWS; row++)
        assert_true(pt_call_open_lost(&bench->account, bench->calls[0], 5000 + row, false));
    assert_int_equal(pt_kept_path(&bench->account.top->accumulator), 10 * PT_MAX_LOST_ROWS - 1);
    assert_false(pt_call_open_lost(&bench->account, bench->calls[1], 4000, false));
    assert_true(pt_call_open_lost(&bench->account, bench->calls[1], 5000, false));
    assert_true(bench->calls[1]->is_recursive);
}

#define ON_BENCH(test) cmocka_unit_test_setup_teardown(test, build_bench, free_bench)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BENCH(noise_never_makes_a_cost_negative),
        ON_BENCH(an_unknown_trap_leaves_the_calls_around_it_unmeasured),
        ON_BENCH(an_unknown_residue_does_so_too),
        ON_BENCH(a_steady_counter_that_stood_still_is_unmeasured),
        ON_BENCH(handlers_of_one_interrupt_share_one_residue),
        ON_BENCH(softirqs_on_the_way_out_are_all_the_interrupts),
        ON_BENCH(an_interrupt_after_the_last_softirq_has_its_whole_residue),
        ON_BENCH(a_function_that_runs_softirqs_keeps_its_own_work),
        ON_BENCH(a_function_around_the_hooks_holds_the_interrupt),
        ON_BENCH(an_exit_without_an_entry_is_ignored),
        ON_BENCH(another_cpus_turn_is_taken_out_of_a_long_call_only),
        ON_BENCH(a_deferral_is_recorded_only_for_a_short_call),
        ON_BENCH(only_rows_without_a_path_have_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
