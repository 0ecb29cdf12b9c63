// SPDX-License-Identifier: GPL-2.0-only
#include "portable/account.h"

#include "portable/freestanding.h"

_Static_assert(PT_NO_ROW == PT_NO_PATH, "a row is also the path that has no caller");

#define EACH_COUNTER(i, account) for (pt_u32 i = 0, count = (account)->rules.counters; i < count; i++)

#define NO_INTERRUPT_YET (1ULL << 63)

const struct pt_trap pt_no_trap = {.is_known = true};

static pt_u64 no_less_than(pt_u64 value, pt_u64 least)
{
    return (pt_s64)value < (pt_s64)least ? least : value;
}

static pt_u64 elapsed(const struct pt_account *account, struct pt_accumulator *accumulator)
{
    const struct pt_accumulator_column *clock = &accumulator->columns[account->rules.clock];
    return accumulator->elapsed =
               no_less_than(account->rules.raw ? clock->raw : clock->net, accumulator->elapsed);
}

static void empty(struct pt_accumulator *accumulator)
{
    accumulator->depth = accumulator->graph_levels = 0;
    accumulator->path = PT_NO_PATH;
}

void pt_account_init(struct pt_account *account, const struct pt_rules *rules, pt_u32 cpu)
{
    memset(account, 0, sizeof(*account));
    account->rules = *rules;
    account->next_epoch = (pt_u64)cpu << 48 | 1;
    account->trap = &pt_no_trap;
    account->top = account->levels;
    account->top->is_between_hooks = true;
    empty(&account->top->accumulator);
}

static void update_watching(struct pt_account *account)
{
    account->watching = account->top != account->levels || account->top->accumulator.depth;
}

static void take_accumulator(struct pt_accumulator *accumulator, const struct pt_call *call, pt_u32 row)
{
    accumulator->outermost = call;
    accumulator->path = row;
    accumulator->depth = 1;
}

/* An outermost call only marks its accumulator as taken, and leaves the rest for the next hit. */
static void start_accumulator(struct pt_account *account, struct pt_accumulator *accumulator)
{
    accumulator->epoch = account->next_epoch++;
    accumulator->lost_row_count = accumulator->missing = accumulator->tracer_depth = 0;
    accumulator->interrupts = accumulator->switches = accumulator->elapsed = 0;
    accumulator->turns = accumulator->deferrals = 0;
    accumulator->start_ns = account->end.ns;
    EACH_COUNTER(i, account) {
        struct pt_accumulator_column *column = &accumulator->columns[i];
        column->net = column->attributed = column->in_interrupts = 0;
        column->raw = account->last_begin[i] - account->end.values[i];
        column->net_at_interrupt = NO_INTERRUPT_YET;
    }
}

/* The latest hit opened the innermost call, whose raw count starts at that hit's last reading. */
static void start_call(struct pt_account *account)
{
    struct pt_accumulator *accumulator = &account->top->accumulator;
    if (account->lone)
        take_accumulator(accumulator, account->lone, account->lone_row);
    if (accumulator->depth == 1)
        start_accumulator(account, accumulator);
    EACH_COUNTER(i, account)
        accumulator->columns[i].raw_start =
            accumulator->columns[i].raw + account->end.values[i] - account->last_begin[i];
    account->lone = NULL;
    account->has_new_call = false;
}

static PT_NOINLINE void credit_lower_levels(struct pt_account *account, pt_u32 missing)
{
    pt_u32 own = PT_ALL_COUNTERS;
    for (struct pt_level *level = account->top; level != account->levels; level--) {
        struct pt_accumulator *below = &level[-1].accumulator;
        if (level->is_between_hooks)
            own &= account->rules.keep_interrupts;
        below->missing |= missing & own;
        EACH_COUNTER(i, account) {
            if (own >> i & 1) {
                below->columns[i].net += (pt_u64)account->step[i].net;
                below->columns[i].raw += (pt_u64)account->step[i].raw;
            } else {
                below->columns[i].in_interrupts += (pt_u64)account->step[i].net;
            }
        }
    }
}

static void credit_step(struct pt_account *account, pt_u32 missing)
{
    struct pt_accumulator *accumulator = &account->top->accumulator;
    accumulator->missing |= missing;
    EACH_COUNTER(i, account) {
        accumulator->columns[i].net += (pt_u64)account->step[i].net;
        accumulator->columns[i].raw += (pt_u64)account->step[i].raw;
    }
    if (account->top != account->levels)
        credit_lower_levels(account, missing);
}

static PT_NOINLINE void take_step(struct pt_account *account, const struct pt_trap *last,
                                  const struct pt_trap *trap)
{
    pt_u32 missing = account->begin.missing | account->end.missing;
    if (account->lone || account->has_new_call)
        start_call(account);
    if (pt_unlikely(!last->is_known || !trap->is_known) && !account->rules.raw)
        missing = PT_ALL_COUNTERS;
    EACH_COUNTER(i, account) {
        const pt_u64 now = account->begin.values[i], passed = now - account->end.values[i];
        if (pt_unlikely(!passed) && (account->rules.steady >> i & 1))
            missing |= account->rules.from_pmu;
        account->step[i] = (struct pt_step_column){
            .net = (pt_s64)(passed - (pt_u64)(last->columns[i].after + trap->columns[i].before)),
            .raw = (pt_s64)(now - account->last_begin[i]),
        };
        account->last_begin[i] = now;
    }
    credit_step(account, missing);
}

void pt_account_advance(struct pt_account *account, const struct pt_trap *trap)
{
    if (account->watching)
        take_step(account, account->trap, trap);
    account->trap = trap;
}

void pt_call_open_lone(struct pt_account *account, struct pt_call *call, struct pt_call_head head)
{
    call->head = head;
    account->lone_row = head.row;
    account->lone = call;
    account->watching = true;
}

void pt_call_drop_lone(struct pt_account *account)
{
    account->lone = NULL;
    account->watching = false;
}

void pt_call_open(struct pt_account *account, struct pt_call *call, pt_u32 row, pt_u32 path,
                  bool is_recursive)
{
    struct pt_accumulator *accumulator = &account->top->accumulator;
    call->head = (struct pt_call_head){row, accumulator->depth};
    account->has_new_call = true;
    if (!accumulator->depth) {
        take_accumulator(accumulator, call, row);
        account->watching = true;
        return;
    }
    call->epoch = accumulator->epoch;
    call->path = path;
    call->caller_path = accumulator->path;
    call->caller_missing = accumulator->missing;
    call->lost_rows_before = (pt_u16)accumulator->lost_row_count;
    call->is_recursive = is_recursive;
    call->interrupts = accumulator->interrupts;
    call->switches = accumulator->switches;
    call->turns = accumulator->turns;
    call->deferrals = accumulator->deferrals;
    call->elapsed = elapsed(account, accumulator);
    EACH_COUNTER(i, account) {
        struct pt_accumulator_column *column = &accumulator->columns[i];
        column->net_at_interrupt = NO_INTERRUPT_YET;
        call->columns[i] = (struct pt_call_column){column->net, column->attributed, column->in_interrupts,
                                                   column->raw_start};
    }
    if (row != PT_NO_ROW)
        accumulator->path = path;
    accumulator->depth++;
    accumulator->missing = 0;
}

PT_NOINLINE bool pt_call_open_lost(struct pt_account *account, struct pt_call *call, pt_u32 row,
                                   bool is_on_kept_path)
{
    struct pt_accumulator *accumulator = &account->top->accumulator;
    bool is_recursive = is_on_kept_path;
    for (pt_u32 i = 0; i < accumulator->lost_row_count; i++)
        is_recursive |= accumulator->lost_rows[i] == row;
    if (!is_recursive && accumulator->lost_row_count == PT_MAX_LOST_ROWS)
        return false;
    accumulator->kept_path = pt_kept_path(accumulator);
    pt_call_open(account, call, row, PT_LOST_PATH, is_recursive);
    if (!is_recursive)
        accumulator->lost_rows[accumulator->lost_row_count++] = row;
    return true;
}

static void complete_outermost(const struct pt_account *account, struct pt_call *call)
{
    *call = (struct pt_call){.head = call->head, .path = call->head.row, .caller_path = PT_NO_PATH};
    EACH_COUNTER(i, account)
        call->columns[i] = (struct pt_call_column){0};
}

/* The counters by which the call is too short to bear so many errors. */
static pt_u32 too_short(const struct pt_account *account, const struct pt_cost *cost, pt_u32 errors,
                        const pt_u64 *least_for_each)
{
    pt_u32 missing = 0;
    EACH_COUNTER(i, account)
        missing |= (pt_u32)(errors && cost->columns[i].all / errors < least_for_each[i]) << i;
    return missing;
}

static PT_NOINLINE void judge_inexact_call(struct pt_account *account, const struct pt_call *call,
                                           struct pt_cost *cost)
{
    const struct pt_accumulator *accumulator = &account->top->accumulator;
    const struct pt_rules *rules = &account->rules;
    cost->missing |= too_short(account, cost, accumulator->turns - call->turns, rules->least_for_turn);
    if (too_short(account, cost, accumulator->deferrals - call->deferrals, rules->least_for_deferral))
        account->deferral_in_short_call = true;
}

bool pt_call_close(struct pt_account *account, struct pt_call *call, struct pt_cost *cost)
{
    struct pt_accumulator *accumulator = &account->top->accumulator;
    const pt_u32 depth = call->head.depth;
    if (accumulator->depth <= depth ||
        (depth ? accumulator->epoch != call->epoch : accumulator->outermost != call))
        return false;
    if (!depth)
        complete_outermost(account, call);

    /* A call inside this one has returned unseen, by a way that nothing has calibrated. */
    if (pt_unlikely(accumulator->depth != depth + 1))
        accumulator->missing = PT_ALL_COUNTERS;
    cost->missing = accumulator->missing;
    cost->interrupts = accumulator->interrupts - call->interrupts;
    cost->switches = accumulator->switches - call->switches;
    cost->start_ns = accumulator->start_ns + call->elapsed;
    cost->end_ns = accumulator->start_ns + elapsed(account, accumulator);
    EACH_COUNTER(i, account) {
        struct pt_accumulator_column *column = &accumulator->columns[i];
        const struct pt_call_column *start = &call->columns[i];
        const pt_u64 net = column->net - start->net, raw = column->raw - column->raw_start,
                     callees = column->attributed - start->attributed;
        /* Noise must not make a call cheaper than its callees, or self costs would not add up. */
        const pt_u64 all = no_less_than(account->rules.raw ? raw : net, callees);
        cost->columns[i] = (struct pt_cost_column){
            .net = (pt_s64)net,
            .raw = no_less_than(raw, all),
            .all = all,
            .self = all - callees,
            .in_interrupts = no_less_than(column->in_interrupts - start->in_interrupts, 0),
        };
        column->attributed = start->attributed + all;
        column->raw_start = start->caller_raw_start;
    }
    if (pt_unlikely(accumulator->turns != call->turns || accumulator->deferrals != call->deferrals))
        judge_inexact_call(account, call, cost);

    accumulator->depth = depth;
    accumulator->lost_row_count = call->lost_rows_before;
    accumulator->path = call->caller_path;
    accumulator->missing |= call->caller_missing;
    cost->outermost = !call->is_recursive;
    update_watching(account);
    return true;
}

static bool push_level(struct pt_account *account, enum pt_level_kind kind, bool in_softirq)
{
    if (account->top == &account->levels[PT_MAX_LEVELS - 1])
        return false;
    struct pt_level *level = ++account->top;
    level->kind = kind;
    level->is_between_hooks = false;
    level->began_in_softirq = in_softirq;
    level->accumulator.tracer_depth = 0;
    empty(&level->accumulator);
    account->watching = true;
    return true;
}

PT_NOINLINE void pt_account_raise(struct pt_account *account, enum pt_level_kind kind, bool in_softirq)
{
    push_level(account, kind, in_softirq);
}

void pt_account_lower(struct pt_account *account)
{
    if (account->top->is_between_hooks || account->top->accumulator.depth)
        return;
    account->top--;
    update_watching(account);
}

static pt_u64 at_most(pt_u64 value, pt_s64 most)
{
    return value < (pt_u64)most ? value : (pt_u64)most;
}

/* Several handlers can share one way in and out, and then less than a residue passes between them. */
static void remove_residue(const struct pt_account *account, struct pt_accumulator *accumulator,
                           const struct pt_residue *residue, const struct pt_residue *longest_way,
                           bool follows_softirqs)
{
    const struct pt_rules *rules = &account->rules;
    if (residue && !residue->is_known)
        accumulator->missing |= ~rules->keep_interrupts;
    EACH_COUNTER(i, account) {
        struct pt_accumulator_column *column = &accumulator->columns[i];
        if (rules->keep_interrupts >> i & 1)
            continue;
        const pt_u64 passed = no_less_than(column->net - column->net_at_interrupt, 0);
        const pt_s64 whole = residue ? residue->values[i] : 0;
        const pt_u64 taken = column->net_at_interrupt == NO_INTERRUPT_YET || (follows_softirqs && passed)
                                 ? (pt_u64)whole
                             : longest_way ? at_most(passed, longest_way->values[i]) + (pt_u64)whole
                                           : at_most(passed, whole);
        column->net -= taken;
        column->raw -= taken;
        column->in_interrupts += taken;
        /* If the softirqs start again, the way to them still counts from the last one. */
        if (!follows_softirqs)
            column->net_at_interrupt = column->net;
    }
}

/* A softirq's handler is left out of the function that dispatches it, but an interrupt's is that function's.
 */
static bool continues_level(const struct pt_level *level, const struct pt_interrupt *interrupt)
{
    return interrupt->kind != PT_SOFT_INTERRUPT && level->kind == interrupt->kind &&
           !level->is_between_hooks && level->began_in_softirq == interrupt->in_softirq;
}

void pt_interrupt_enter(struct pt_account *account, const struct pt_interrupt *interrupt)
{
    if (!continues_level(account->top, interrupt) &&
        !push_level(account, interrupt->kind, interrupt->in_softirq)) {
        account->excess_levels++;
        return;
    }
    account->top->is_between_hooks = true;
    struct pt_level *level = account->top;
    do {
        level--;
        level->accumulator.interrupts++;
        if (level == account->levels && interrupt->longest_way)
            remove_residue(account, &level->accumulator,
                           interrupt->kind == PT_SOFT_INTERRUPT ? interrupt->residue : NULL,
                           interrupt->longest_way, false);
        else if (interrupt->kind != PT_SOFT_INTERRUPT)
            remove_residue(account, &level->accumulator, interrupt->residue, NULL,
                           interrupt->follows_softirqs);
    } while (!level->is_between_hooks);
}

void pt_interrupt_exit(struct pt_account *account, enum pt_level_kind kind)
{
    if (account->excess_levels) {
        account->excess_levels--;
        return;
    }
    /* The account may have begun to watch in the middle of this interrupt. */
    if (account->top->kind != kind || !account->top->is_between_hooks)
        return;
    account->top->is_between_hooks = false;
    pt_account_lower(account);
}

void pt_account_expect_deferral(struct pt_account *account)
{
    account->levels[0].accumulator.deferrals++;
}

void pt_account_cancel_deferral(struct pt_account *account)
{
    /* The call that expected it may have ended since. */
    struct pt_accumulator *accumulator = &account->levels[0].accumulator;
    accumulator->deferrals -= accumulator->deferrals != 0;
}

void pt_tracer_enter(struct pt_account *account)
{
    struct pt_accumulator *accumulator = &account->top->accumulator;
    if (accumulator->tracer_depth++)
        return;
    EACH_COUNTER(i, account) {
        accumulator->columns[i].net_at_tracer = accumulator->columns[i].net;
        accumulator->columns[i].attributed_at_tracer = accumulator->columns[i].attributed;
    }
}

void pt_tracer_exit(struct pt_account *account)
{
    struct pt_accumulator *accumulator = &account->top->accumulator;
    if (!accumulator->tracer_depth || --accumulator->tracer_depth)
        return;
    EACH_COUNTER(i, account) {
        struct pt_accumulator_column *column = &accumulator->columns[i];
        account->step[i] = (struct pt_step_column){.net = (pt_s64)(column->net_at_tracer - column->net)};
        column->attributed = column->attributed_at_tracer;
    }
    credit_step(account, 0);
}

void pt_account_discount_turn(struct pt_account *account, const pt_u64 *values)
{
    if (account->lone || account->has_new_call)
        start_call(account);
    EACH_COUNTER(i, account) {
        account->end.values[i] += values[i];
        account->last_begin[i] += values[i];
    }
    for (struct pt_level *level = account->levels; level <= account->top; level++)
        level->accumulator.turns++;
}

static void copy_accumulator(const struct pt_account *account, struct pt_accumulator *to,
                             const struct pt_accumulator *from)
{
    memcpy(to, from,
           __builtin_offsetof(struct pt_accumulator, lost_rows) + from->lost_row_count * sizeof(pt_u32));
    memcpy((char *)to + pt_accumulator_size(0), (const char *)from + pt_accumulator_size(0),
           account->rules.counters * sizeof(struct pt_accumulator_column));
}

void pt_task_suspend(struct pt_account *account, struct pt_accumulator *stored)
{
    struct pt_accumulator *accumulator = &account->levels[0].accumulator;
    if (stored) {
        accumulator->suspended_ns = account->begin.ns;
        accumulator->switches++;
        copy_accumulator(account, stored, accumulator);
    }
    empty(accumulator);
    /* No interrupt outlasts its task's turn, so a level that is left holds only calls that never return. */
    account->top = account->levels;
    account->excess_levels = 0;
    account->watching = false;
}

void pt_task_resume(struct pt_account *account, const struct pt_accumulator *stored)
{
    struct pt_accumulator *accumulator = &account->levels[0].accumulator;
    const pt_u64 slept = account->begin.ns - stored->suspended_ns;
    copy_accumulator(account, accumulator, stored);
    EACH_COUNTER(i, account) {
        account->last_begin[i] = account->begin.values[i];
        if (account->rules.keep_sleep >> i & 1) {
            accumulator->columns[i].net += slept;
            accumulator->columns[i].raw += slept;
            accumulator->columns[i].net_at_tracer += slept;
        }
    }
    account->watching = true;
}
