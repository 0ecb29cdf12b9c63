// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the samples that were asked for, and adds them up by function, instruction, stack, load and branch.
 */
#include "analysis/annotate.h"
#include "analysis/sample/stacks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    WHOLE_LISTING = 48, /* a function of this many instructions is listed whole */
    CONTEXT = 2,        /* of a longer one, so many around each that has samples */
};

struct weight {
    uint64_t samples, events;
};

struct function_tally {
    struct sampled_function sampled;
    struct function *function; /* NULL for code without a symbol */
    struct weight *at_offset;
};

struct summary {
    struct sampler *sampler;
    struct samples *samples;
    struct arena *arena;
    struct table functions, stacks, loads, branches;
    struct table jump_targets; /* by name, to the requested function that jumps there */
    uint64_t cut, unsure;
    const char *unsure_target;
};

static struct row_key key_of(const struct summary *summary, const struct hist_entry *hist,
                             const struct stack *stack)
{
    if (summary->sampler->request->split != PT_BY_CALLER)
        return hist->key;
    const struct function *caller = stack->frames.count > 1 ? stack->frames.items[1] : NULL;
    return (struct row_key){
        KEY_STRING, .string = caller ? arena_strndup(summary->arena, caller->name, strcspn(caller->name, "."))
                                     : "[unknown]"};
}

static struct function_tally *tally_of(struct summary *summary, const struct hist_entry *hist,
                                       struct function *function, struct row_key owner)
{
    struct arena *arena = summary->arena;
    const char *program = hist->is_in_user && !function ? hist->task : NULL;
    AUTO_FREE char *key = xasprintf("%s\n%p %s", owner.string ?: "", (void *)function, program ?: "");
    struct function_tally *tally = table_get(&summary->functions, key);
    if (tally)
        return tally;
    tally = ARENA_NEW(arena, struct function_tally);
    table_set(arena, &summary->functions, arena_strdup(arena, key), tally);
    tally->function = function;
    tally->sampled.key = owner;
    tally->sampled.name = program ?: function ? function->name : "[unknown]";
    tally->sampled.module = program ? USER_MODULE : function ? function->module : "kernel";
    if (function && function->program)
        program_function_decode(&summary->sampler->symtab, function);
    if (function) {
        tally->sampled.instance = symtab_instance(&summary->sampler->symtab, function);
        tally->at_offset = ARENA_ARRAY(arena, struct weight, function->code.count);
    }
    return tally;
}

static const char *label_of(struct arena *arena, const struct function *function)
{
    return function ? function_label(arena, function->module, function->name, 0) : "[unknown]";
}

static void add_stack(struct summary *summary, const struct hist_entry *hist, const struct stack *stack,
                      size_t depth)
{
    /* A stack shows its callers already. */
    const char *owner = summary->sampler->request->split == PT_BY_CALLER ? NULL : hist->key.string;
    AUTO_STRBUF struct strbuf key = {0};
    strbuf_printf(&key, "%s\n", owner ?: "");
    for (size_t i = 0; i < depth; i++)
        strbuf_printf(&key, "%p ", (void *)stack->frames.items[i]);
    const bool starts_in_program =
        (hist->is_in_user || hist->user.frames.count) && !summary->sampler->request->within.count;
    strbuf_printf(&key, "%s %d", starts_in_program ? hist->task : "", starts_in_program && hist->user.is_cut);
    struct sampled_stack *sampled = table_get(&summary->stacks, strbuf_text(&key));
    if (!sampled) {
        sampled = ARENA_NEW(summary->arena, struct sampled_stack);
        table_set(summary->arena, &summary->stacks, arena_strdup(summary->arena, strbuf_text(&key)), sampled);
        if (owner)
            VEC_PUSH_IN(summary->arena, &sampled->frames, arena_printf(summary->arena, "[%s]", owner));
        if (starts_in_program)
            VEC_PUSH_IN(summary->arena, &sampled->frames,
                        function_label(summary->arena, USER_MODULE, hist->task, 0));
        if (starts_in_program && hist->user.is_cut)
            VEC_PUSH_IN(summary->arena, &sampled->frames, "[cut short]");
        while (depth--)
            VEC_PUSH_IN(summary->arena, &sampled->frames,
                        label_of(summary->arena, stack->frames.items[depth]));
    }
    sampled->samples += hist->samples;
    sampled->events += hist->events;
}

static struct code_place place_of(const struct symtab *symtab, uint64_t address)
{
    const struct function *function = symtab_function_at(symtab, address);
    if (function)
        return (struct code_place){function->name, function->module, address - function->start};
    return (struct code_place){arena_printf(symtab->arena, "%#" PRIx64, address),
                               (int64_t)address < 0 ? "kernel" : USER_MODULE, 0};
}

static void add_loads(struct summary *summary, const struct hist_entry *hist)
{
    const struct function *in_program = hist->is_in_user && hist->ip ? hist->user.frames.items[0] : NULL;
    const struct code_place place =
        in_program ? (struct code_place){in_program->name, in_program->module, hist->ip - in_program->start}
        : hist->is_in_user ? (struct code_place){hist->task, USER_MODULE, 0}
                           : place_of(&summary->sampler->symtab, hist->ip);
    TABLE_EACH(entry, &hist->loads) {
        const struct raw_load *raw = entry->value;
        const char *key = arena_printf(summary->arena, "%" PRIx64 " %s %s %s", hist->ip, entry->key,
                                       place.module, place.function);
        struct sampled_load *load = table_get(&summary->loads, key);
        if (!load) {
            table_set(summary->arena, &summary->loads, key,
                      load = ARENA_NEW(summary->arena, struct sampled_load));
            load->place = place;
            load->symbol = raw->symbol;
            load->source = raw->source;
        }
        load_add(load, &raw->load);
    }
}

static void add_branches(struct summary *summary, const struct hist_entry *hist)
{
    TABLE_EACH(entry, &hist->branches) {
        const struct raw_branch *raw = entry->value;
        struct sampled_branch *branch = table_get(&summary->branches, entry->key);
        if (!branch) {
            table_set(summary->arena, &summary->branches, entry->key,
                      branch = ARENA_NEW(summary->arena, struct sampled_branch));
            branch->from = place_of(&summary->sampler->symtab, raw->from);
            branch->to = place_of(&summary->sampler->symtab, raw->to);
        }
        branch_add(branch, &raw->branch);
    }
}

/* The frames from the outermost requested function in; 0 if none was running. */
static size_t requested_depth(struct summary *summary, const struct hist_entry *hist,
                              const struct stack *stack)
{
    const struct sample_request *request = summary->sampler->request;
    const size_t frames = request->with_interrupts ? stack->frames.count : stack->own_frames;
    for (size_t depth = frames; depth > 0; depth--)
        if (function_is_requested(&request->within, stack->frames.items[depth - 1]))
            return depth;
    summary->cut += stack->is_cut && frames == stack->frames.count ? hist->samples : 0;
    for (size_t i = 0; i < frames; i++) {
        const struct function *function = stack->frames.items[i];
        if (function && table_get(&summary->jump_targets, function->name)) {
            summary->unsure += hist->samples;
            summary->unsure_target = function->name;
            break;
        }
    }
    return 0;
}

static void add_entry(struct summary *summary, const struct hist_entry *hist)
{
    const struct sample_request *request = summary->sampler->request;
    const struct stack stack = stack_resolve(&summary->sampler->symtab, hist);
    const size_t depth = request->within.count ? requested_depth(summary, hist, &stack) : stack.frames.count;
    summary->samples->all_samples += hist->samples;
    if (request->within.count && !depth)
        return;
    struct function *function = depth ? stack.frames.items[0] : NULL;
    struct function_tally *tally = tally_of(summary, hist, function, key_of(summary, hist, &stack));
    summary->samples->samples += hist->samples;
    summary->samples->events += hist->events;
    tally->sampled.samples += hist->samples;
    tally->sampled.events += hist->events;
    if (function && hist->ip - function->start < function->code.count) {
        tally->at_offset[hist->ip - function->start].samples += hist->samples;
        tally->at_offset[hist->ip - function->start].events += hist->events;
    }
    if (request->stacks)
        add_stack(summary, hist, &stack, depth);
    add_loads(summary, hist);
    add_branches(summary, hist);
}

static void find_jump_targets(struct summary *summary)
{
    struct symtab *symtab = &summary->sampler->symtab;
    VEC_EACH(function, &symtab->functions) {
        if (!function_is_requested(&summary->sampler->request->within, *function))
            continue;
        VEC_EACH(instruction, &(*function)->instructions) {
            const struct function *callee = symtab_callee(symtab, instruction);
            if (callee && callee != *function &&
                (instruction->flow == FLOW_JUMP || instruction->flow == FLOW_BRANCH))
                table_set(summary->arena, &summary->jump_targets, callee->name, *function);
        }
    }
}

static struct weight weight_of(const struct function_tally *tally, size_t index)
{
    const struct instruction *instruction = &tally->function->instructions.items[index];
    struct weight sum = {0};
    for (uint32_t i = 0; i < instruction->size; i++) {
        sum.samples += tally->at_offset[instruction->offset + i].samples;
        sum.events += tally->at_offset[instruction->offset + i].events;
    }
    return sum;
}

static void list_instructions(struct summary *summary, struct function_tally *tally)
{
    struct symtab *symtab = &summary->sampler->symtab;
    const instruction_vec *all = &tally->function->instructions;
    size_t count = all->count;
    while (count && all->items[count - 1].is_padding && !weight_of(tally, count - 1).samples)
        count--;
    for (size_t i = 0; i < count; i++) {
        bool is_near = count <= WHOLE_LISTING;
        for (size_t other = i > CONTEXT ? i - CONTEXT : 0; other <= i + CONTEXT && other < count; other++)
            is_near |= weight_of(tally, other).samples != 0;
        if (!is_near)
            continue;
        struct listed_instruction listed = annotate(symtab, tally->function, &all->items[i]);
        listed.samples = weight_of(tally, i).samples;
        listed.events = weight_of(tally, i).events;
        VEC_PUSH_IN(summary->arena, &tally->sampled.instructions, listed);
    }
}

static void add_notes(struct summary *summary)
{
    struct arena *arena = summary->arena;
    string_vec *notes = &summary->samples->notes;
    const double lost = (double)summary->samples->losses.throttled;
    if (lost > 0)
        VEC_PUSH_IN(
            arena, notes,
            arena_printf(arena,
                         "throttling lost %.3g%% of the samples, and the shares leave out whatever ran then",
                         100 * lost / (lost + (double)summary->samples->all_samples)));
    if (summary->cut)
        VEC_PUSH_IN(
            arena, notes,
            arena_printf(arena,
                         "%" PRIu64
                         " samples were left out because their stacks are cut too short to tell who called",
                         summary->cut));
    if (summary->unsure) {
        const struct function *jumper = table_get(&summary->jump_targets, summary->unsure_target);
        VEC_PUSH_IN(arena, notes,
                    arena_printf(arena,
                                 "%s can end in a jump, which leaves no frame: %" PRIu64
                                 " samples in %s and its like were left out, as the stack does not show that "
                                 "they came that way; name it too to keep them",
                                 jumper->name, summary->unsure, summary->unsure_target));
    }
}

#define GATHER(arena, vec, table) \
    TABLE_EACH(entry, table)      \
    VEC_PUSH_IN(arena, vec, *(__typeof__((vec)->items))entry->value)

void sampler_summarise(struct sampler *sampler, struct samples *samples)
{
    struct summary summary = {sampler, samples, .arena = sampler->symtab.arena};
    find_jump_targets(&summary);
    const uint64_t number = samples->interval.number;
    TABLE_EACH(entry, &sampler->entries)
        if (!number || ((const struct hist_entry *)entry->value)->interval == number)
            add_entry(&summary, entry->value);
    TABLE_EACH(entry, &summary.functions) {
        struct function_tally *tally = entry->value;
        if (tally->function)
            list_instructions(&summary, tally);
        VEC_PUSH_IN(summary.arena, &samples->functions, tally->sampled);
    }
    GATHER(summary.arena, &samples->stacks, &summary.stacks);
    GATHER(summary.arena, &samples->loads, &summary.loads);
    GATHER(summary.arena, &samples->branches, &summary.branches);
    VEC_EACH(request, &sampler->request->within)
        VEC_PUSH_IN(summary.arena, &samples->within, request->word);
    if (samples->hz && samples->samples)
        samples->period = (samples->events + samples->samples / 2) / samples->samples;
    if (!number)
        add_notes(&summary);
    samples_sort(samples);
}
