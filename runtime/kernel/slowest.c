// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/slowest.h"

#include "kernel/callers.h"
#include "kernel/kallsyms.h"
#include "kernel/memo.h"
#include "kernel/memory.h"
#include "kernel/output.h"
#include "kernel/pointees.h"
#include "kernel/profile.h"

#include <linux/sched/task_stack.h>
#include <linux/security.h>

#include <asm/syscall.h>

static_assert(PT_CALL_VALUES * PT_POINTEE_SIZE <= PT_TEXT_ROOM);

struct pt_cost_heap {
    const struct pt_cpu_profile *profile; /* these two name the part of the run that it is of */
    u32 round;
    u32 count;
    u64 costs[]; /* the least first */
};

static u32 slowest_round;
static bool may_follow_pointers;

int pt_slowest_create(void)
{
    u32 number;

    if (!pt_config.slowest)
        return 0;
    /* Whoever hands a signed module its sites must not get a way to read a confidential kernel. */
    may_follow_pointers = !security_locked_down(LOCKDOWN_KPROBES);
    for_each_possible_cpu(number) {
        struct pt_cpu *cpu = per_cpu(pt_cpus, number);

        cpu->slowest = pt_reserve_on(struct_size(cpu->slowest, costs, pt_config.slowest), cpu->worker.node);
        if (!cpu->slowest)
            return -ENOMEM;
    }
    return 0;
}

void pt_slowest_restart(void)
{
    WRITE_ONCE(slowest_round, slowest_round + 1);
}

void pt_slowest_report(struct pt_status *status)
{
    u32 number;

    for_each_possible_cpu(number) {
        status->slow_calls_lost += READ_ONCE(per_cpu(pt_cpus, number)->slow_calls_lost);
        status->callees_lost += READ_ONCE(per_cpu(pt_cpus, number)->callees_lost);
    }
}

static bool heap_is_full(const struct pt_cost_heap *heap)
{
    return heap->count == pt_config.slowest;
}

static void heap_add(struct pt_cost_heap *heap, u64 cost)
{
    u32 at = 0, child;

    if (!heap_is_full(heap)) {
        for (at = heap->count++; at && heap->costs[(at - 1) / 2] > cost; at = (at - 1) / 2)
            heap->costs[at] = heap->costs[(at - 1) / 2];
    } else {
        for (; (child = 2 * at + 1) < heap->count; at = child) {
            child += child + 1 < heap->count && heap->costs[child + 1] < heap->costs[child];
            if (heap->costs[child] >= cost)
                break;
            heap->costs[at] = heap->costs[child];
        }
    }
    heap->costs[at] = cost;
}

/* A lookup takes thousands of instructions, so each address is named once. */
static void name_frame(struct pt_cpu *cpu, u64 return_address)
{
    const struct pt_question question = {{return_address}, PT_IS_FRAME_NAMED};
    struct pt_memo *memo = pt_memo_find(cpu, question);
    struct pt_worker *worker = &cpu->worker;
    struct pt_found_symbol found;

    if (pt_memo_answers(memo, question))
        return;
    if (pt_caller_lookup(worker, return_address, &found)) {
        if (!pt_output_begin(worker, &(struct pt_record){PT_RECORD_FRAME,
                                                         .size = sizeof(u64) + pt_found_symbol_size(&found)}))
            return;
        pt_ring_write(&worker->ring, &return_address, sizeof(return_address));
        pt_found_symbol_write(worker, &found);
    }
    pt_memo_keep(memo, question, true);
}

static void take_values(const struct pt_context *c, const struct pt_live_site *live, u64 *values)
{
    memcpy(values, c->entry_data - PT_SAVED_ARGUMENTS_SIZE, PT_SAVED_ARGUMENTS_SIZE);
    /* Its function is passed only the task's registers, which it leaves as they are. */
    if (live->site->text.flags & PT_SITE_IS_SYSTEM_CALL)
        syscall_get_arguments(current, task_pt_regs(current), (unsigned long *)values);
    values[PT_CALL_RESULT] = regs_return_value(c->registers);
}

/* Returns the size of the texts, which it leaves in the CPU's `text`. */
static u32 take_details(struct pt_cpu *cpu, const struct pt_live_site *live, struct pt_call_details *details)
{
    u32 pointees = may_follow_pointers ? live->site->text.pointees : 0, size = 0;

    details->site = live->index;
    take_values(&cpu->worker.context, live, details->values);
    details->frame_count = pt_callers_at_return(cpu, cpu->worker.context.registers);
    for (u32 i = 0; i < details->frame_count; i++)
        name_frame(cpu, cpu->worker.stack[i]);
    for (u32 i = 0; i < PT_CALL_VALUES; i++, pointees >>= PT_POINTEE_BITS) {
        pt_describe_pointee(pointees & (BIT(PT_POINTEE_BITS) - 1), details->values[i], cpu->text + size);
        size += pt_string_length(cpu->text + size) + 1;
    }
    return size;
}

static noinline bool send_with_details(struct pt_cpu *cpu, const struct pt_live_site *live,
                                       const struct pt_call *call)
{
    struct pt_ring *ring = &cpu->worker.ring;
    struct pt_call_details details;
    const u32 text_size = take_details(cpu, live, &details), frames_size = details.frame_count * sizeof(u64);

    if (!pt_profile_write_call(cpu, call, cpu->worker.cost, PT_RECORD_SLOW_CALL,
                               sizeof(details) + frames_size + text_size))
        return false;
    pt_ring_write(ring, &details, sizeof(details));
    pt_ring_write(ring, cpu->worker.stack, frames_size);
    pt_ring_write(ring, cpu->text, text_size);
    return true;
}

void pt_slowest_consider(struct pt_cpu *cpu, const struct pt_live_site *live, const struct pt_call *call)
{
    const struct pt_cost *cost = cpu->worker.cost;
    const u64 value = cost->missing & 1 ? 0 : cost->columns[0].all;
    const bool is_callee = call->caller_path != PT_NO_PATH;
    struct pt_cost_heap *heap = cpu->slowest;
    struct pt_ring *ring = &cpu->worker.ring;

    if (heap->profile != cpu->profile || heap->round != READ_ONCE(slowest_round))
        *heap = (struct pt_cost_heap){cpu->profile, READ_ONCE(slowest_round)};
    if (!is_callee && (!heap_is_full(heap) || value > heap->costs[0])) {
        if (send_with_details(cpu, live, call))
            heap_add(heap, value);
        else
            cpu->slow_calls_lost++;
        pt_output_publish(&cpu->worker);
    } else if (is_callee || cost->columns[0].self != cost->columns[0].all) {
        /* They leave room for the slow calls. Sending a caller tells pmtap-run to forget its callees. */
        if (pt_ring_used(ring) > ring->size / 4 * 3 ||
            !pt_profile_write_call(cpu, call, cost, PT_RECORD_SLOW_CALL, 0))
            cpu->callees_lost += is_callee;
        pt_output_publish(&cpu->worker);
    }
    pt_cpu_profile_limit_lone(cpu->profile, call->head.row, heap_is_full(heap) ? heap->costs[0] : 0);
}
