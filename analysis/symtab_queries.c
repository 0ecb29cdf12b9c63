// SPDX-License-Identifier: GPL-2.0-only
/* Fills a symbol table: decides what to ask the module, and takes its answers. */
#include "analysis/symtab.h"

#include <fnmatch.h>
#include <string.h>

static bool is_arm64(const struct symtab *symtab)
{
    return strcmp(symtab->target->arch, "arm64") == 0;
}

static void index_by(struct symtab *symtab, struct table *table, uint64_t address, void *value)
{
    table_set(symtab->arena, table, arena_strdup(symtab->arena, address_key(address).text), value);
}

static struct symtab_address *want_address(struct symtab *symtab, uint64_t address, enum symtab_detail detail)
{
    struct symtab_address *entry = table_get(&symtab->by_address, address_key(address).text);
    if (!entry) {
        entry = ARENA_NEW(symtab->arena, struct symtab_address);
        entry->address = address;
        index_by(symtab, &symtab->by_address, address, entry);
        VEC_PUSH_IN(symtab->arena, &symtab->addresses, entry);
    }
    if (detail > entry->detail)
        entry->detail = detail;
    if (entry->past_veneer && detail > entry->past_veneer->detail)
        entry->past_veneer->detail = detail;
    return entry;
}

void symtab_want(struct symtab *symtab, uint64_t address, enum symtab_detail detail)
{
    want_address(symtab, address, detail);
}

bool symbol_report_take(struct arena *arena, struct payload *payload, struct function *symbol)
{
    struct pt_symbol_report report;
    struct payload name, module;
    if (!payload_take(payload, &report, sizeof(report)) ||
        !payload_take_part(payload, report.name_size, &name) ||
        !payload_take_part(payload, report.module_size, &module))
        return false;
    *symbol = (struct function){arena_strndup(arena, name.next, name.left),
                                module.left ? arena_strndup(arena, module.next, module.left) : "kernel",
                                report.start, .size = report.size};
    return true;
}

static bool read_symbol(struct symtab *symtab, struct symtab_address *entry, struct payload *payload)
{
    struct function symbol;
    if (!symbol_report_take(symtab->arena, payload, &symbol) || payload->left)
        return false;
    entry->function = table_get(&symtab->by_start, address_key(symbol.start).text);
    if (!entry->function) {
        entry->function = arena_copy(symtab->arena, &symbol, sizeof(symbol));
        index_by(symtab, &symtab->by_start, symbol.start, entry->function);
        VEC_PUSH_IN(symtab->arena, &symtab->functions, entry->function);
    }
    return true;
}

bool symtab_read_answer(struct symtab *symtab, const struct pt_record *record, struct payload *payload)
{
    if (record->id >= symtab->answers.count)
        return false;
    const struct symtab_answer *answer = &symtab->answers.items[record->id];
    if (record->kind == PT_RECORD_SYMBOL)
        return answer->symbol_of && read_symbol(symtab, answer->symbol_of, payload);
    for (size_t i = 0; answer->code && i < payload->left; i++)
        VEC_PUSH_IN(symtab->arena, answer->code, (uint8_t)payload->next[i]);
    return answer->code != NULL;
}

static struct error *decode(struct symtab *symtab, struct function *function)
{
    size_t size = function->code.count;
    /* On arm64 a pointer for ftrace comes before each function, and so seems to end the one before. */
    if (is_arm64(symtab) && size > 8 && memcmp(function->code.items + size - 2, "\xff\xff", 2) == 0)
        size -= 8;
    return disassemble(symtab->arena, symtab->target->arch, function->start, function->code.items, size,
                       &function->instructions);
}

static bool leaves(const struct function *function, const struct instruction *instruction)
{
    return instruction->target && instruction->target - function->start >= function->size;
}

/* Wants the addresses that the code at this one leads to, if that code has come. */
static struct error *follow(struct symtab *symtab, struct symtab_address *entry)
{
    struct function *function = entry->function;
    if (entry->veneer_code.count) {
        const uint64_t target =
            veneer_target(entry->address, entry->veneer_code.items, entry->veneer_code.count);
        entry->veneer_code.count = 0;
        entry->past_veneer = target ? want_address(symtab, target, entry->detail) : NULL;
    }
    if (!function || !function->code.count || function->followed >= entry->detail)
        return NULL;
    if (function->followed == DETAIL_NAME)
        TRY(decode(symtab, function));
    function->followed = entry->detail;
    VEC_EACH(instruction, &function->instructions)
        if (leaves(function, instruction))
            want_address(symtab, instruction->target, function->followed - 1)->may_be_veneer =
                is_arm64(symtab);
    return NULL;
}

static void ask(struct symtab *symtab, uint64_t address, uint64_t size, struct symtab_answer answer,
                query_vec *queries)
{
    VEC_PUSH(queries, (struct pt_query){address, size, answer.code ? PT_QUERY_CODE : PT_QUERY_SYMBOL,
                                        (uint32_t)symtab->answers.count});
    VEC_PUSH_IN(symtab->arena, &symtab->answers, answer);
}

static void ask_what_is_missing(struct symtab *symtab, struct symtab_address *entry, query_vec *queries)
{
    struct function *function = entry->function;
    if (!entry->is_symbol_asked)
        ask(symtab, entry->address, 0, (struct symtab_answer){.symbol_of = entry}, queries);
    entry->is_symbol_asked = true;
    if (entry->may_be_veneer && !entry->is_veneer_asked)
        ask(symtab, entry->address, VENEER_SIZE, (struct symtab_answer){.code = &entry->veneer_code},
            queries);
    entry->is_veneer_asked = entry->may_be_veneer;
    /* The last symbol of a section runs on to its end, which may be far. */
    if (function && !function->is_code_asked && entry->detail >= DETAIL_CODE && !entry->past_veneer &&
        function->size <= PT_MAX_CODE_SIZE) {
        ask(symtab, function->start, function->size, (struct symtab_answer){.code = &function->code},
            queries);
        function->is_code_asked = true;
    }
}

static void resolve_target(const struct symtab *symtab, struct instruction *instruction)
{
    const struct symtab_address *entry =
        table_get(&symtab->by_address, address_key(instruction->target).text);
    if (entry && entry->past_veneer)
        instruction->target = entry->past_veneer->address;
    /* Against speculation, x86 makes each return and indirect call a direct one to a thunk. */
    const struct function *callee = symtab_callee(symtab, instruction);
    if (callee && instruction->flow == FLOW_JUMP && fnmatch("*_return_thunk", callee->name, 0) == 0)
        instruction->flow = FLOW_RETURN;
    else if (callee && fnmatch("__x86_indirect_*thunk_r*", callee->name, 0) == 0)
        instruction->via_register = strrchr(callee->name, '_') + 1;
}

struct error *symtab_next_queries(struct symtab *symtab, query_vec *queries)
{
    /* By index, since following an address adds others. */
    for (size_t i = 0; i < symtab->addresses.count; i++)
        TRY(follow(symtab, symtab->addresses.items[i]));
    VEC_EACH(entry, &symtab->addresses)
        ask_what_is_missing(symtab, *entry, queries);
    if (queries->count)
        return NULL;
    VEC_EACH(function, &symtab->functions)
        VEC_EACH(instruction, &(*function)->instructions)
            if (leaves(*function, instruction))
                resolve_target(symtab, instruction);
    symtab->is_complete = true;
    return NULL;
}
