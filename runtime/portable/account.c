// SPDX-License-Identifier: GPL-2.0-only
#include "portable/account.h"

#include "portable/freestanding.h"

_Static_assert(PT_NO_ROW == PT_NO_PATH, "a row is also the path that has no caller");

#define EACH_COUNTER(i, account) for (pt_u32 i = 0, count = (account)->rules.counters; i < count; i++)

#define NO_INTERRUPT_YET (1ULL << 63)

const struct pt_trap pt_no_trap = {.is_known = true};

static pt_u64 at_least(pt_u64 value, pt_u64 least)
{
    return (pt_s64)value < (pt_s64)least ? least : value;
}

static pt_u64 elapsed(const struct pt_account *account, struct pt_ledger *ledger)
{
    const struct pt_ledger_column *clock = &ledger->columns[account->rules.clock];
    return ledger->elapsed = at_least(account->rules.raw ? clock->raw : clock->net, ledger->elapsed);
}

static void empty(struct pt_ledger *ledger)
{
    ledger->depth = 0;
    ledger->path = PT_NO_PATH;
}

void pt_account_init(struct pt_account *account, const struct pt_rules *rules, pt_u32 cpu)
{
    memset(account, 0, sizeof(*account));
    account->rules = *rules;
    account->next_epoch = (pt_u64)cpu << 48 | 1;
    account->trap = &pt_no_trap;
    account->top = account->levels;
    account->top->is_between_hooks = true;
    empty(&account->top->ledger);
}

static void update_watching(struct pt_account *account)
{
    account->watching = account->top != account->levels || account->top->ledger.depth;
}

/* An outermost call only marks its ledger as taken, and leaves the rest for the next hit. */
static void start_ledger(const struct pt_account *account, struct pt_ledger *ledger)
{
    ledger->open_rows[0] = ledger->path;
    ledger->open_row_count = ledger->path != PT_NO_PATH;
    ledger->missing = ledger->tracer_depth = 0;
    ledger->interrupts = ledger->switches = ledger->turns = ledger->elapsed = 0;
    ledger->start_ns = account->end.ns;
    EACH_COUNTER(i, account) {
        struct pt_ledger_column *column = &ledger->columns[i];
        column->net = column->attributed = column->in_interrupts = 0;
        column->raw = account->last_begin[i] - account->end.values[i];
        column->net_at_interrupt = NO_INTERRUPT_YET;
    }
}

/* The latest hit opened the innermost call, whose raw count starts at that hit's last reading. */
static void start_call(struct pt_account *account)
{
    struct pt_ledger *ledger = &account->top->ledger;
    if (ledger->depth == 1)
        start_ledger(account, ledger);
    EACH_COUNTER(i, account)
        ledger->columns[i].raw_start =
            ledger->columns[i].raw + account->end.values[i] - account->last_begin[i];
    account->lone = NULL;
    account->has_new_call = false;
}

static PT_NOINLINE void credit_lower_levels(struct pt_account *account, pt_u32 missing)
{
    pt_u32 own = PT_ALL_COUNTERS;
    for (struct pt_level *level = account->top; level != account->levels; level--) {
        struct pt_ledger *below = &level[-1].ledger;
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
    struct pt_ledger *ledger = &account->top->ledger;
    ledger->missing |= missing;
    EACH_COUNTER(i, account) {
        ledger->columns[i].net += (pt_u64)account->step[i].net;
        ledger->columns[i].raw += (pt_u64)account->step[i].raw;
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

static bool row_is_open(const struct pt_ledger *ledger, pt_u32 row)
{
    for (pt_u32 i = 0; i < ledger->open_row_count; i++)
        if (ledger->open_rows[i] == row)
            return true;
    return false;
}

static void open_outermost(struct pt_account *account, struct pt_ledger *ledger, struct pt_call *call,
                           pt_u32 row)
{
    call->epoch = ledger->epoch = account->next_epoch++;
    call->row = ledger->path = row;
    call->depth = 0;
    ledger->depth = 1;
    account->watching = true;
}

void pt_call_open_lone(struct pt_account *account, struct pt_call *call, pt_u32 row)
{
    open_outermost(account, &account->levels[0].ledger, call, row);
    account->lone = call;
}

void pt_call_drop_lone(struct pt_account *account)
{
    empty(&account->levels[0].ledger);
    account->lone = NULL;
    account->watching = false;
}

bool pt_call_open(struct pt_account *account, struct pt_call *call, pt_u32 row, pt_u32 path)
{
    struct pt_ledger *ledger = &account->top->ledger;
    if (!ledger->depth) {
        open_outermost(account, ledger, call, row);
        return account->has_new_call = true;
    }
    *call = (struct pt_call){.epoch = ledger->epoch,
                             .row = row,
                             .depth = ledger->depth,
                             .path = path,
                             .caller_path = ledger->path,
                             .open_rows_before = ledger->open_row_count,
                             .caller_missing = ledger->missing,
                             .interrupts = ledger->interrupts,
                             .switches = ledger->switches,
                             .turns = ledger->turns,
                             .elapsed = elapsed(account, ledger)};
    if (row != PT_NO_ROW && !row_is_open(ledger, row)) {
        if (ledger->open_row_count == PT_MAX_OPEN_ROWS)
            return false;
        ledger->open_rows[ledger->open_row_count++] = row;
    }
    EACH_COUNTER(i, account) {
        struct pt_ledger_column *column = &ledger->columns[i];
        column->net_at_interrupt = NO_INTERRUPT_YET;
        call->columns[i] = (struct pt_call_column){column->net, column->attributed, column->in_interrupts,
                                                   column->raw_start};
    }
    if (row != PT_NO_ROW)
        ledger->path = path;
    ledger->depth++;
    ledger->missing = 0;
    return account->has_new_call = true;
}

static void complete_outermost(const struct pt_account *account, struct pt_call *call)
{
    *call = (struct pt_call){
        .epoch = call->epoch, .row = call->row, .path = call->row, .caller_path = PT_NO_PATH};
    EACH_COUNTER(i, account)
        call->columns[i] = (struct pt_call_column){0};
}

static PT_NOINLINE pt_u32 too_short_for_turns(const struct pt_account *account, const struct pt_cost *cost,
                                              pt_u64 turns)
{
    pt_u32 missing = 0;
    EACH_COUNTER(i, account)
        missing |= (pt_u32)(cost->columns[i].all / turns < account->rules.least_for_turn[i]) << i;
    return missing;
}

bool pt_call_close(struct pt_account *account, struct pt_call *call, struct pt_cost *cost)
{
    struct pt_ledger *ledger = &account->top->ledger;
    if (ledger->epoch != call->epoch || ledger->depth <= call->depth)
        return false;
    if (!call->depth)
        complete_outermost(account, call);

    /* A call inside this one has returned unseen, by a way that nothing has calibrated. */
    if (pt_unlikely(ledger->depth != call->depth + 1))
        ledger->missing = PT_ALL_COUNTERS;
    cost->missing = ledger->missing;
    cost->interrupts = ledger->interrupts - call->interrupts;
    cost->switches = ledger->switches - call->switches;
    cost->start_ns = ledger->start_ns + call->elapsed;
    cost->end_ns = ledger->start_ns + elapsed(account, ledger);
    EACH_COUNTER(i, account) {
        struct pt_ledger_column *column = &ledger->columns[i];
        const struct pt_call_column *start = &call->columns[i];
        const pt_u64 net = column->net - start->net, raw = column->raw - column->raw_start,
                     callees = column->attributed - start->attributed;
        /* Noise must not make a call cheaper than its callees, or self costs would not add up. */
        const pt_u64 all = at_least(account->rules.raw ? raw : net, callees);
        cost->columns[i] = (struct pt_cost_column){
            .net = (pt_s64)net,
            .raw = at_least(raw, all),
            .all = all,
            .self = all - callees,
            .in_interrupts = at_least(column->in_interrupts - start->in_interrupts, 0),
        };
        column->attributed = start->attributed + all;
        column->raw_start = start->caller_raw_start;
    }
    if (pt_unlikely(ledger->turns != call->turns))
        cost->missing |= too_short_for_turns(account, cost, ledger->turns - call->turns);

    ledger->depth = call->depth;
    ledger->open_row_count = call->open_rows_before;
    ledger->path = call->caller_path;
    ledger->missing |= call->caller_missing;
    cost->outermost = !row_is_open(ledger, call->row);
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
    level->ledger.tracer_depth = 0;
    empty(&level->ledger);
    account->watching = true;
    return true;
}

PT_NOINLINE void pt_account_raise(struct pt_account *account, enum pt_level_kind kind, bool in_softirq)
{
    push_level(account, kind, in_softirq);
}

void pt_account_lower(struct pt_account *account)
{
    if (account->top->is_between_hooks || account->top->ledger.depth)
        return;
    account->top--;
    update_watching(account);
}

static pt_u64 at_most(pt_u64 value, pt_s64 most)
{
    return value < (pt_u64)most ? value : (pt_u64)most;
}

/* Several handlers can share one way in and out, and then less than a residue passes between them. */
static void remove_residue(const struct pt_account *account, struct pt_ledger *ledger,
                           const struct pt_residue *residue, const struct pt_residue *longest_way)
{
    const struct pt_rules *rules = &account->rules;
    if (residue && !residue->is_known)
        ledger->missing |= ~rules->keep_interrupts;
    EACH_COUNTER(i, account) {
        struct pt_ledger_column *column = &ledger->columns[i];
        if (rules->keep_interrupts >> i & 1)
            continue;
        const pt_u64 passed = at_least(column->net - column->net_at_interrupt, 0);
        const pt_s64 whole = residue ? residue->values[i] : 0;
        const pt_u64 taken = column->net_at_interrupt == NO_INTERRUPT_YET ? (pt_u64)whole
                             : longest_way ? at_most(passed, longest_way->values[i]) + (pt_u64)whole
                                           : at_most(passed, whole);
        column->net -= taken;
        column->raw -= taken;
        column->in_interrupts += taken;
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
        level->ledger.interrupts++;
        if (level == account->levels && interrupt->longest_way)
            remove_residue(account, &level->ledger,
                           interrupt->kind == PT_SOFT_INTERRUPT ? interrupt->residue : NULL,
                           interrupt->longest_way);
        else if (interrupt->kind != PT_SOFT_INTERRUPT)
            remove_residue(account, &level->ledger, interrupt->residue, NULL);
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

void pt_tracer_enter(struct pt_account *account)
{
    struct pt_ledger *ledger = &account->top->ledger;
    if (ledger->tracer_depth++)
        return;
    EACH_COUNTER(i, account) {
        ledger->columns[i].net_at_tracer = ledger->columns[i].net;
        ledger->columns[i].attributed_at_tracer = ledger->columns[i].attributed;
    }
}

void pt_tracer_exit(struct pt_account *account)
{
    struct pt_ledger *ledger = &account->top->ledger;
    if (!ledger->tracer_depth || --ledger->tracer_depth)
        return;
    EACH_COUNTER(i, account) {
        struct pt_ledger_column *column = &ledger->columns[i];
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
        level->ledger.turns++;
}

static void copy_ledger(const struct pt_account *account, struct pt_ledger *to, const struct pt_ledger *from)
{
    memcpy(to, from, __builtin_offsetof(struct pt_ledger, open_rows) + from->open_row_count * sizeof(pt_u32));
    memcpy((char *)to + pt_ledger_size(0), (const char *)from + pt_ledger_size(0),
           account->rules.counters * sizeof(struct pt_ledger_column));
}

void pt_task_suspend(struct pt_account *account, struct pt_ledger *stored)
{
    struct pt_ledger *ledger = &account->levels[0].ledger;
    if (stored) {
        ledger->suspended_ns = account->begin.ns;
        ledger->switches++;
        copy_ledger(account, stored, ledger);
    }
    empty(ledger);
    /* No interrupt outlasts its task's turn, so a level that is left holds only calls that never return. */
    account->top = account->levels;
    account->excess_levels = 0;
    account->watching = false;
}

void pt_task_resume(struct pt_account *account, const struct pt_ledger *stored)
{
    struct pt_ledger *ledger = &account->levels[0].ledger;
    const pt_u64 slept = account->begin.ns - stored->suspended_ns;
    copy_ledger(account, ledger, stored);
    EACH_COUNTER(i, account) {
        account->last_begin[i] = account->begin.values[i];
        if (account->rules.keep_sleep >> i & 1) {
            ledger->columns[i].net += slept;
            ledger->columns[i].raw += slept;
            ledger->columns[i].net_at_tracer += slept;
        }
    }
    account->watching = true;
}
