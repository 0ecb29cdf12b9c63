// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/sample/sampler.h"

#include "syntax/printer.h"

#include <inttypes.h>
#include <string.h>

enum {
    PAGE_SHIFT = 12
};

static bool wants_user_stacks(const struct sample_request *request)
{
    bool names_program = false;
    VEC_EACH(function, &request->within)
        names_program |= module_is_program(function->module);
    return names_program || (!request->within.count && (request->stacks || request->split == PT_BY_CALLER));
}

void sampler_write_script(const struct sample_request *request, struct strbuf *script)
{
    strbuf_puts(script, "probe perf");
    if (request->event) {
        strbuf_puts(script, ".event(");
        print_string_literal(script, request->event);
        strbuf_putc(script, ')');
    }
    strbuf_printf(
        script, ".%s(%" PRIu64 ") { if (__selected()) __send_sample(%d%s%s%s%s) }\n",
        request->hz ? "hz" : "sample", request->hz ?: request->period,
        wants_user_stacks(request) ? PT_SEND_USER_STATE : 0,
        request->stacks || request->within.count || request->split == PT_BY_CALLER ? " | __field_stack()"
                                                                                   : "",
        request->memory ? " | __field_data_addr()" : "",
        request->memory && !request->only_addresses ? " | __field_latency() | __field_data_source()" : "",
        request->branches ? " | __field_branches()" : "");
}

/* Makes a zeroed one if there is none. */
static void *value_of(struct sampler *sampler, struct table *table, const char *key, size_t size)
{
    struct arena *arena = sampler->symtab.arena;
    void *value = table_get(table, key);
    if (!value)
        table_set(arena, table, arena_strdup(arena, key), value = arena_alloc(arena, size));
    return value;
}

/* Without a copy of the stack, that is only the function of a sample in user space. */
static struct user_stack user_stack_of(struct sampler *sampler, struct arena *arena,
                                       const struct pt_sample_report *report, struct payload state,
                                       uint64_t *linked_ip)
{
    const struct moment moment = {report->pid, report->time};
    sampler->unwinder.symtab = &sampler->symtab;
    struct user_stack stack =
        state.left ? unwind_user_stack(&sampler->unwinder, arena, moment, state) : (struct user_stack){0};
    if (!(report->flags & PT_SAMPLE_IN_USER))
        return stack;
    const struct mapped_code code =
        spaces_find(&sampler->symtab, &sampler->unwinder.spaces, moment, report->ip);
    struct function *leaf =
        code.symbols ? program_function_at(&sampler->symtab, code.symbols, report->ip - code.bias) : NULL;
    *linked_ip = leaf ? report->ip - code.bias : 0;
    if (leaf && !stack.frames.count)
        VEC_PUSH_IN(arena, &stack.frames, leaf);
    else if (stack.frames.count)
        stack.frames.items[0] = leaf;
    return stack;
}

static struct hist_entry *user_entry(struct sampler *sampler, uint64_t linked_ip, const char *group)
{
    AUTO_FREE char *key = xasprintf("%s\nuser %" PRIx64, group, linked_ip);
    struct hist_entry *hist = value_of(sampler, &sampler->entries, key, sizeof(*hist));
    hist->is_in_user = true;
    hist->ip = linked_ip;
    return hist;
}

static struct hist_entry *kernel_entry(struct sampler *sampler, const struct pt_sample_report *report,
                                       const char *group, struct payload callers)
{
    struct symtab *symtab = &sampler->symtab;
    AUTO_STRBUF struct strbuf key = {0};
    uint64_t caller;
    strbuf_printf(&key, "%s\n%llx %llx", group, report->ip, report->link_register);
    for (size_t i = 0; i < PT_STACK_TOP_WORDS; i++)
        strbuf_printf(&key, ",%.0llx", report->stack_top[i]);
    for (struct payload rest = callers; payload_take(&rest, &caller, sizeof(caller));)
        strbuf_printf(&key, " %" PRIx64, caller);
    struct hist_entry *hist = value_of(sampler, &sampler->entries, key.data, sizeof(*hist));
    if (hist->samples)
        return hist;
    hist->ip = report->ip;
    hist->link_register = report->link_register;
    symtab_want(symtab, hist->ip, DETAIL_CODE);
    /* A call may be the last instruction of its function, so the byte before a return address is looked up.
     */
    if (hist->link_register)
        symtab_want(symtab, hist->link_register - 1, DETAIL_CODE);
    for (size_t i = 0; i < PT_STACK_TOP_WORDS; i++)
        if ((hist->stack_top[i] = report->stack_top[i]))
            symtab_want(symtab, hist->stack_top[i] - 1, DETAIL_CODE);
    while (payload_take(&callers, &caller, sizeof(caller)) && caller) {
        VEC_PUSH_IN(symtab->arena, &hist->callers, caller);
        symtab_want(symtab, caller - 1, DETAIL_CODE);
    }
    return hist;
}

/* `group` has what must be alike besides the stacks. */
static struct hist_entry *entry_of(struct sampler *sampler, const struct pt_sample_report *report,
                                   const char *group, struct payload callers, struct payload state)
{
    AUTO_ARENA struct arena scratch = {0};
    AUTO_STRBUF struct strbuf key = {0};
    uint64_t linked_ip = 0;
    const struct user_stack user = user_stack_of(sampler, &scratch, report, state, &linked_ip);
    const bool is_in_user = report->flags & PT_SAMPLE_IN_USER;
    const char *task = arena_strndup(&scratch, report->task, strnlen(report->task, sizeof(report->task)));
    strbuf_printf(&key, "%s\n%s %d", group, is_in_user || user.frames.count ? task : "",
                  user.frames.count && user.is_cut);
    VEC_EACH(frame, &user.frames)
        strbuf_printf(&key, " %p", (void *)*frame);
    struct hist_entry *hist = is_in_user ? user_entry(sampler, linked_ip, key.data)
                                         : kernel_entry(sampler, report, key.data, callers);
    if (hist->samples)
        return hist;
    hist->task = arena_strdup(sampler->symtab.arena, task);
    hist->user.is_cut = user.frames.count && user.is_cut;
    VEC_EACH(frame, &user.frames)
        VEC_PUSH_IN(sampler->symtab.arena, &hist->user.frames, *frame);
    return hist;
}

/* `symbol` may be NULL. Data without one is told apart by its page. */
static void add_load(struct sampler *sampler, struct hist_entry *hist, const struct pt_sample_report *report,
                     const char *symbol)
{
    AUTO_FREE char *key = xasprintf("%llx %llx %s", report->data_source,
                                    symbol ? 0 : report->data_address >> PAGE_SHIFT, symbol ?: "");
    struct raw_load *raw = value_of(sampler, &hist->loads, key, sizeof(*raw));
    if (symbol && !raw->symbol)
        raw->symbol = arena_strdup(sampler->symtab.arena, symbol);
    raw->source = report->data_source;
    load_add(&raw->load, &(struct sampled_load){.first_address = report->data_address,
                                                .last_address = report->data_address,
                                                .samples = 1,
                                                .timed = report->latency != 0,
                                                .latency_total = report->latency,
                                                .latency_max = report->latency});
}

static void want_if_in_kernel(struct sampler *sampler, uint64_t address)
{
    if ((int64_t)address < 0)
        symtab_want(&sampler->symtab, address, DETAIL_CODE);
}

static void add_branch(struct sampler *sampler, struct hist_entry *hist,
                       const struct pt_branch_report *report)
{
    AUTO_FREE char *key = xasprintf("%llx %llx", report->from, report->to);
    struct raw_branch *raw = value_of(sampler, &hist->branches, key, sizeof(*raw));
    if (!raw->branch.taken) {
        raw->from = report->from;
        raw->to = report->to;
        want_if_in_kernel(sampler, raw->from);
        want_if_in_kernel(sampler, raw->to);
    }
    branch_add(&raw->branch,
               &(struct sampled_branch){
                   .taken = 1,
                   .judged = (report->flags & (PT_BRANCH_WAS_PREDICTED | PT_BRANCH_WAS_MISPREDICTED)) != 0,
                   .mispredicted = (report->flags & PT_BRANCH_WAS_MISPREDICTED) != 0,
                   .timed = (report->flags & PT_BRANCH_IS_TIMED) != 0,
                   .cycles_total = report->cycles});
}

static bool end_interval(struct sampler *sampler, struct payload *payload)
{
    struct pt_interval_report report;
    if (!payload_take_last(payload, &report, sizeof(report)))
        return false;
    VEC_PUSH_IN(sampler->symtab.arena, &sampler->intervals,
                interval_between(sampler->intervals.count + 1, report.start_ns, report.end_ns));
    return true;
}

bool sampler_read(struct sampler *sampler, const struct pt_record *record, struct payload *payload)
{
    if (record->kind == PT_RECORD_INTERVAL)
        return end_interval(sampler, payload);
    if (record->kind == PT_RECORD_MAPPING)
        return spaces_read(&sampler->symtab, &sampler->unwinder.spaces, payload);
    AUTO_ARENA struct arena scratch = {0};
    struct pt_sample_report report;
    struct payload key, callers, branches, user;
    struct function data = {0};
    if (record->kind != PT_RECORD_SAMPLE || !payload_take(payload, &report, sizeof(report)) ||
        !payload_take_part(payload, report.key_size, &key) ||
        !payload_take_part(payload, report.caller_count * sizeof(uint64_t), &callers) ||
        !payload_take_part(payload, report.branch_count * sizeof(struct pt_branch_report), &branches) ||
        !payload_take_part(payload, report.user_size, &user) ||
        ((report.flags & PT_SAMPLE_HAS_DATA_SYMBOL) && !symbol_report_take(&scratch, payload, &data)) ||
        payload->left)
        return false;
    const char *owner = key.left ? arena_strndup(&scratch, key.next, key.left)
                                 : arena_printf(&scratch, "%u", report.key_number);
    const char *group = arena_printf(&scratch, "%llu %s", report.interval, owner);
    struct hist_entry *hist = entry_of(sampler, &report, group, callers, user);
    if (!hist->samples && sampler->request->split)
        hist->key = (struct row_key){key.left ? KEY_STRING : KEY_NUMBER, report.key_number,
                                     arena_strdup(sampler->symtab.arena, owner)};
    hist->interval = report.interval + 1;
    hist->samples++;
    hist->events += report.period;
    if (report.flags & PT_SAMPLE_HAS_DATA)
        add_load(sampler, hist, &report,
                 data.name ? function_label(&scratch, data.module, data.name, 0) : NULL);
    for (struct pt_branch_report branch; payload_take(&branches, &branch, sizeof(branch));)
        add_branch(sampler, hist, &branch);
    return true;
}
