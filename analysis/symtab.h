// SPDX-License-Identifier: GPL-2.0-only
/*
 * The functions behind the addresses that one run met, with the code that the kernel had for them. Addresses
 * hold only for that run. The table is filled by queries to the module, when the run has finished: each batch
 * of answers shows what to ask next, such as the code of a symbol, or the symbols that some code calls.
 */
#pragma once

#include "abi/wire.h"
#include "analysis/disasm/disasm.h"
#include "base/payload.h"
#include "base/strbuf.h"
#include "base/table.h"
#include "debuginfo/debuginfo.h"

typedef VEC(uint8_t) byte_vec;
typedef VEC(struct pt_query) query_vec;

/* How much to learn about an address. Each includes those before it. */
enum symtab_detail {
    DETAIL_NAME,
    DETAIL_CODE,    /* of its function, and the names of what that calls */
    DETAIL_CALLEES, /* the code of those too */
};

struct function {
    const char *name, *module; /* "kernel" in vmlinux */
    uint64_t start, size;
    byte_vec code;                   /* empty if it was not wanted, or is too long or unreadable */
    instruction_vec instructions;    /* their targets are past any veneer */
    struct program_symbols *program; /* NULL in the kernel; otherwise `module` is its path */
    uint32_t instance;               /* in a program: see symtab_instance */

    bool is_code_asked;
    enum symtab_detail followed; /* the detail for which its callees have been wanted */
    bool is_dwarf_searched, is_in_dwarf;
    uint64_t dwarf_address;
};

struct symtab_address {
    uint64_t address;
    enum symtab_detail detail;
    struct function *function; /* NULL if no symbol covers it */
    bool is_symbol_asked;

    bool may_be_veneer, is_veneer_asked;
    byte_vec veneer_code;
    struct symtab_address *past_veneer;
};

/* Where the answer to a query goes. One of the two is set. */
struct symtab_answer {
    struct symtab_address *symbol_of;
    byte_vec *code;
};

struct symtab {
    struct arena *arena;
    struct target *target;
    struct debuginfo *debuginfo;
    struct table by_address, by_start;
    VEC(struct symtab_address *) addresses;
    VEC(struct function *) functions;
    VEC(struct symtab_answer) answers; /* by the id of the query */
    bool is_complete;

    VEC(const struct kernel_symbol *) namesakes; /* the symbols that have the name of one of the functions */
    bool has_namesakes;
};

/* Filling it. */

void symtab_want(struct symtab *symtab, uint64_t address, enum symtab_detail detail);
/* Call it once all earlier queries are answered. When it gives none, the table is complete. */
MUST_CHECK struct error *symtab_next_queries(struct symtab *symtab, query_vec *queries);
/* For PT_RECORD_SYMBOL and PT_RECORD_CODE. False if it is damaged. */
bool symtab_read_answer(struct symtab *symtab, const struct pt_record *record, struct payload *payload);
/* Takes a struct pt_symbol_report and its names. False if it is damaged. */
bool symbol_report_take(struct arena *arena, struct payload *payload, struct function *symbol);

/* Using it. */

struct address_key {
    char text[17];
};

/* As a key in a table. */
struct address_key address_key(uint64_t address);
/* For an address that was wanted; NULL if no symbol covers it. */
struct function *symtab_function_at(const struct symtab *symtab, uint64_t address);
/* The same function as in another run's table, or NULL. */
struct function *symtab_same_function(const struct symtab *symtab, const struct function *other);
/* The function whose start a direct call or jump reaches, or NULL. */
struct function *symtab_callee(const struct symtab *symtab, const struct instruction *instruction);
/* Its place, from 0, among the functions of its name in its module. */
uint32_t symtab_instance(struct symtab *symtab, const struct function *function);

/* Whether the pattern matches the symbol's name, or that of the function which it is a copy or part of. */
bool function_name_matches(const char *pattern, const char *name);
