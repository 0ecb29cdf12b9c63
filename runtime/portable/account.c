// SPDX-License-Identifier: GPL-2.0-only
#include "portable/account.h"

#include "portable/freestanding.h"

_Static_assert(PT_NO_ROW == PT_NO_PATH, "a row is also the path that has no caller");

#define EACH_COUNTER(i, account) for (pt_u32 i = 0, count = (account)->rules.counters; i < count; i++)

void pt_account_init(struct pt_account *account, const struct pt_rules *rules, pt_u32 cpu)
{
    memset(account, 0, sizeof(*account));
    account->rules = *rules;
    account->next_epoch = (pt_u64)cpu << 48 | 1;
    account->top = account->levels;
    account->is_idle = account->top->announced = true;
    account->top->ledger.path = PT_NO_PATH;
}

static void update_watching(struct pt_account *account)
{
    account->watching = account->top->ledger.depth || account->top->watched_below;
    account->is_idle = !account->watching && account->top == account->levels;
}

static bool follows_task(const struct pt_account *account, pt_u32 counter)
{
    return !((account->rules.wall_counters | account->rules.offcpu_counters) >> counter & 1);
}

static void note_gaps(const struct pt_account *account, struct pt_ledger *ledger,
                      const struct pt_reading *reading)
{
    if (!pt_unlikely(reading->missing))
        return;
    ledger->gaps++;
    EACH_COUNTER(i, account)
        if (reading->missing >> i & 1)
            ledger->columns[i].last_gap = ledger->gaps;
}

/* While a ledger is frozen, its raw count is minus its offset. */
static void freeze(const struct pt_account *account, struct pt_ledger *ledger, const struct pt_reading *now)
{
    note_gaps(account, ledger, now);
    EACH_COUNTER(i, account)
        if (follows_task(account, i))
            ledger->columns[i].offset -= now->values[i];
}

static void thaw(const struct pt_account *account, struct pt_ledger *ledger, const struct pt_reading *now)
{
    note_gaps(account, ledger, now);
    EACH_COUNTER(i, account)
        if (follows_task(account, i))
            ledger->columns[i].offset += now->values[i];
}

static void empty(struct pt_ledger *ledger)
{
    ledger->depth = ledger->open_row_count = 0;
    ledger->path = PT_NO_PATH;
}

static bool push_level(struct pt_account *account, enum pt_level_kind kind, bool announced,
                       const struct pt_reading *now)
{
    if (account->top == &account->levels[PT_MAX_LEVELS - 1])
        return false;
    if (pt_interrupt_enter_reads(account))
        freeze(account, &account->top->ledger, now);
    struct pt_level *level = ++account->top;
    level->kind = kind;
    level->announced = announced;
    level->watched_below = account->watching && (account->rules.with_interrupts || !announced);
    empty(&level->ledger);
    if (level->watched_below)
        EACH_COUNTER(i, account)
            level->ledger.columns[i].overhead = 0;
    update_watching(account);
    return true;
}

static void pop_level(struct pt_account *account, const struct pt_reading *now)
{
    struct pt_level *level = account->top, *below = level - 1;
    if (pt_interrupt_exit_reads(account))
        thaw(account, &below->ledger, now);
    else if (account->rules.with_interrupts && level->watched_below)
        EACH_COUNTER(i, account)
            below->ledger.columns[i].overhead += level->ledger.columns[i].overhead;
    account->top = below;
    update_watching(account);
}

PT_NOINLINE void pt_account_raise(struct pt_account *account, enum pt_level_kind kind,
                                  const struct pt_reading *begin)
{
    push_level(account, kind, false, begin);
}

PT_NOINLINE void pt_account_lower(struct pt_account *account, const struct pt_reading *end)
{
    pop_level(account, end);
}

/*
 * The kernel's way into and out of an interrupt lies outside its hooks. Several handlers can share one way in
 * and out, and then less than a whole residue passes between them: so never take more than passed.
 */
static void remove_residue(const struct pt_account *account, struct pt_ledger *frozen, enum pt_source source,
                           bool is_shorter)
{
    const pt_u32 which = source != PT_SOFTIRQ;
    EACH_COUNTER(i, account) {
        struct pt_ledger_column *column = &frozen->columns[i];
        if (!follows_task(account, i))
            continue;
        pt_u64 passed = 0 - column->offset - column->last_interrupt[which];
        pt_u64 residue = (pt_u64)account->interrupt_residue[source][i];
        pt_u64 taken = passed < residue ? passed : residue;
        column->offset += is_shorter ? taken - taken / 8 : taken;
        column->last_interrupt[which] = 0 - column->offset;
    }
}

void pt_interrupt_enter(struct pt_account *account, enum pt_source source, bool in_softirq,
                        const struct pt_reading *now)
{
    const enum pt_level_kind kind = source == PT_SOFTIRQ ? PT_SOFT_INTERRUPT : PT_HARD_INTERRUPT;
    if (account->top->kind == kind && !account->top->announced) {
        account->top->announced = true;
    } else if (!push_level(account, kind, true, now)) {
        account->excess_levels++;
        return;
    }
    account->top[-1].ledger.interrupts++;
    /* Between a pass's softirqs an interrupt has a shorter way out, which is not calibrated: err on the side
     * of taking too little. */
    if (pt_interrupt_exit_reads(account))
        remove_residue(account, &account->top[-1].ledger, source,
                       in_softirq && kind == PT_HARD_INTERRUPT && account->top[-1].kind == PT_TASK);
}

void pt_interrupt_exit(struct pt_account *account, enum pt_level_kind kind, const struct pt_reading *now)
{
    if (account->excess_levels) {
        account->excess_levels--;
        return;
    }
    /* The hooks may have been attached in the middle of this interrupt. */
    if (account->top->kind != kind || !account->top->announced)
        return;
    account->top->announced = false;
    if (pt_account_must_lower(account))
        pop_level(account, now);
    else /* The return that ends the level will need a reading to thaw the one below. */
        account->top->watched_below |= pt_interrupt_exit_reads(account);
}

static bool row_is_open(const struct pt_ledger *ledger, pt_u32 row)
{
    for (pt_u32 i = 0; i < ledger->open_row_count; i++)
        if (ledger->open_rows[i] == row)
            return true;
    return false;
}

/* Far in the past, wherever the counts now stand. */
#define NO_INTERRUPT_YET (1ULL << 63)

bool pt_call_open(struct pt_account *account, struct pt_call *call, pt_u32 row, pt_u32 path)
{
    struct pt_ledger *ledger = &account->top->ledger;
    call->open_rows_before = ledger->open_row_count;
    if (row != PT_NO_ROW && !row_is_open(ledger, row)) {
        if (ledger->open_row_count == PT_MAX_OPEN_ROWS)
            return false;
        ledger->open_rows[ledger->open_row_count++] = row;
    }
    if (ledger->depth == 0) {
        ledger->epoch = account->next_epoch++;
        EACH_COUNTER(i, account) {
            struct pt_ledger_column *column = &ledger->columns[i];
            column->offset = 0;
            column->last_interrupt[0] = column->last_interrupt[1] = NO_INTERRUPT_YET;
        }
    }
    call->epoch = ledger->epoch;
    call->depth = ledger->depth++;
    call->interrupts = ledger->interrupts;
    call->switches = ledger->switches;
    call->gaps = ledger->gaps;
    call->row = row;
    call->path = path;
    call->caller_path = ledger->path;
    if (row != PT_NO_ROW)
        ledger->path = path;
    account->is_idle = false;
    account->watching = true;
    return true;
}

void pt_call_open_lone(struct pt_account *account, struct pt_call *call, pt_u32 row)
{
    struct pt_ledger *ledger = &account->levels[0].ledger;
    call->epoch = ledger->epoch = account->next_epoch++;
    call->row = ledger->path = row;
    ledger->depth = 1;
    account->lone = call;
    account->is_idle = false;
    account->watching = true;
}

PT_NOINLINE void pt_account_settle(struct pt_account *account, const struct pt_reading *end)
{
    struct pt_ledger *ledger = &account->levels[0].ledger;
    account->lone = NULL;
    ledger->open_rows[0] = ledger->path;
    ledger->open_row_count = ledger->path != PT_NO_PATH;
    ledger->interrupts = ledger->switches = ledger->gaps = 0;
    ledger->lone_start_ns = end->ns;
    EACH_COUNTER(i, account)
        ledger->columns[i] = (struct pt_ledger_column){
            .offset = end->values[i], .last_interrupt = {NO_INTERRUPT_YET, NO_INTERRUPT_YET}};
    note_gaps(account, ledger, end);
}

void pt_call_drop_lone(struct pt_account *account)
{
    account->levels[0].ledger.depth = 0;
    account->levels[0].ledger.path = PT_NO_PATH;
    account->lone = NULL;
    account->is_idle = true;
    account->watching = false;
}

/* Its ledger began with it, so every figure that it starts from is 0. */
void pt_call_complete(const struct pt_account *account, struct pt_call *call)
{
    *call = (struct pt_call){.epoch = call->epoch,
                             .start_ns = account->top->ledger.lone_start_ns,
                             .row = call->row,
                             .path = call->row,
                             .caller_path = PT_NO_PATH};
    EACH_COUNTER(i, account)
        call->columns[i] = (struct pt_call_column){0};
}

void pt_account_exclude(struct pt_account *account, const struct pt_reading *begin,
                        const struct pt_reading *end, struct pt_call *call)
{
    struct pt_ledger *ledger = &account->top->ledger;
    note_gaps(account, ledger, end);
    call->start_ns = end->ns;
    EACH_COUNTER(i, account) {
        struct pt_ledger_column *column = &ledger->columns[i];
        column->overhead += end->values[i] - begin->values[i];
        call->columns[i] =
            (struct pt_call_column){end->values[i] - column->offset, column->overhead, column->attributed};
    }
}

bool pt_call_close(struct pt_account *account, const struct pt_call *call, const struct pt_reading *begin,
                   const struct pt_trap_cost *trap, struct pt_cost *cost)
{
    struct pt_ledger *ledger = &account->top->ledger;
    if (ledger->epoch != call->epoch || ledger->depth <= call->depth)
        return false;

    note_gaps(account, ledger, begin);
    cost->missing = 0;
    cost->interrupts = ledger->interrupts - call->interrupts;
    cost->switches = ledger->switches - call->switches;
    EACH_COUNTER(i, account) {
        struct pt_ledger_column *column = &ledger->columns[i];
        const struct pt_call_column *start = &call->columns[i];
        pt_s64 raw = (pt_s64)(begin->values[i] - column->offset - start->raw);
        pt_s64 net = (pt_s64)((pt_u64)raw - (column->overhead - start->overhead) - (pt_u64)trap->inner[i]);
        pt_s64 callees = (pt_s64)(column->attributed - start->attributed);
        pt_s64 all = account->rules.raw ? raw : net;
        /* Noise must not make a call cheaper than its callees, or self costs would not add up. */
        if (all < callees)
            all = callees;
        cost->columns[i] = (struct pt_cost_column){
            .net = net,
            .raw = (pt_u64)(raw > all ? raw : all),
            .all = (pt_u64)all,
            .self = (pt_u64)all - (pt_u64)callees,
        };
        cost->missing |= (pt_u32)(column->last_gap > call->gaps) << i;
        column->attributed = start->attributed + (pt_u64)all;
    }

    /* Restoring these also forgets any inner call whose return never came. */
    ledger->depth = call->depth;
    ledger->open_row_count = call->open_rows_before;
    ledger->path = call->caller_path;
    cost->outermost = !row_is_open(ledger, call->row);
    update_watching(account);
    return true;
}

PT_NOINLINE void pt_account_charge(struct pt_account *account, const struct pt_trap_cost *trap,
                                   pt_u32 lookup_steps, bool is_tail_call)
{
    struct pt_ledger *ledger = &account->top->ledger;
    EACH_COUNTER(i, account) {
        ledger->columns[i].overhead += (pt_u64)(trap->outer[i] + lookup_steps * account->lookup_step[i]);
        account->after_tails[i] += trap->after[i];
        if (!is_tail_call) {
            ledger->columns[i].overhead += (pt_u64)account->after_tails[i];
            account->after_tails[i] = 0;
        }
    }
    /* A level that a hit raised is frozen out between the readings only, so the rest of the trap fell below.
     */
    if (pt_account_must_lower(account) && pt_interrupt_exit_reads(account))
        EACH_COUNTER(i, account)
            account->top[-1].ledger.columns[i].overhead += (pt_u64)(trap->outer[i] - trap->inner[i]);
}

static void copy_ledger(const struct pt_account *account, struct pt_ledger *to, const struct pt_ledger *from)
{
    memcpy(to, from, __builtin_offsetof(struct pt_ledger, open_rows) + from->open_row_count * sizeof(pt_u32));
    memcpy((char *)to + pt_ledger_size(0), (const char *)from + pt_ledger_size(0),
           account->rules.counters * sizeof(struct pt_ledger_column));
}

void pt_task_suspend(struct pt_account *account, const struct pt_reading *now, struct pt_ledger *stored)
{
    struct pt_ledger *ledger = &account->levels[0].ledger;
    if (stored) {
        freeze(account, ledger, now);
        ledger->suspended_ns = now->ns;
        ledger->switches++;
        copy_ledger(account, stored, ledger);
    }
    empty(ledger);
    update_watching(account);
}

void pt_task_restore(struct pt_account *account, const struct pt_ledger *stored)
{
    struct pt_ledger *ledger = &account->levels[0].ledger;
    copy_ledger(account, ledger, stored);
    EACH_COUNTER(i, account)
        ledger->columns[i].overhead += (pt_u64)account->switch_residue[i];
    update_watching(account);
}

void pt_task_resume(struct pt_account *account, const struct pt_reading *now)
{
    struct pt_ledger *ledger = &account->levels[0].ledger;
    thaw(account, ledger, now);
    EACH_COUNTER(i, account)
        if (account->rules.offcpu_counters >> i & 1)
            ledger->columns[i].offset -= now->ns - ledger->suspended_ns;
}
