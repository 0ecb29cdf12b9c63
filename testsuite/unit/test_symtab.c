// SPDX-License-Identifier: GPL-2.0-only
/* A symbol table that is filled from a made-up kernel. */
#include "analysis/frame.h"
#include "analysis/symtab.h"
#include "unit/unit.h"

#include <string.h>

#define MODULE_TEXT 0xffff800001000000
#define KERNEL_TEXT 0xffff800000800000

struct piece {
    const char *name; /* NULL for code without a symbol */
    uint64_t start;
    const void *code;
    size_t size;
};

static void answer(struct symtab *symtab, const struct pt_query *query, const struct piece *piece)
{
    const uint64_t offset = query->address - piece->start;
    AUTO_STRBUF struct strbuf bytes = {0};
    if (offset >= piece->size || (query->kind == PT_QUERY_SYMBOL && !piece->name))
        return;
    if (query->kind == PT_QUERY_SYMBOL) {
        const struct pt_symbol_report report = {piece->start, piece->size, (pt_u32)strlen(piece->name), 0};
        strbuf_append(&bytes, &report, sizeof(report));
        strbuf_puts(&bytes, piece->name);
    } else {
        const size_t left = piece->size - offset;
        strbuf_append(&bytes, (const char *)piece->code + offset, query->size < left ? query->size : left);
    }
    const struct pt_record record = {query->kind == PT_QUERY_SYMBOL ? PT_RECORD_SYMBOL : PT_RECORD_CODE,
                                     .id = query->id};
    assert_true(symtab_read_answer(symtab, &record, &(struct payload){bytes.data, bytes.length}));
}

/* Returns the function of the first piece. */
static const struct function *fill(struct symtab *symtab, enum symtab_detail detail,
                                   const struct piece *pieces, size_t count)
{
    symtab_want(symtab, pieces[0].start, detail);
    while (!symtab->is_complete) {
        AUTO_VEC query_vec queries = {0};
        assert_null(symtab_next_queries(symtab, &queries));
        VEC_EACH(query, &queries)
            for (size_t i = 0; i < count; i++)
                answer(symtab, query, &pieces[i]);
    }
    return symtab_function_at(symtab, pieces[0].start);
}

static const uint32_t calls_veneer[] = {
    0x94000040, /* bl .+0x100 */
    0xd65f03c0, /* ret */
};
static const uint32_t veneer[] = {
    0x90ffc010, /* adrp x16, .-0x800000 */
    0x91010210, /* add x16, x16, #0x40 */
    0xd61f0200, /* br x16 */
};
static const uint32_t returns[] = {0xd65f03c0};

static const struct piece arm64_kernel[] = {
    {"caller", MODULE_TEXT, calls_veneer, sizeof(calls_veneer)},
    {NULL, MODULE_TEXT + 0x100, veneer, sizeof(veneer)},
    {"far", KERNEL_TEXT + 0x40, returns, sizeof(returns)},
};

/* How many instructions the table has of the function past the veneer. */
static size_t far_instructions(enum symtab_detail detail)
{
    AUTO_ARENA struct arena arena = {0};
    struct symtab symtab = {&arena, .target = &(struct target){.arch = "arm64"}};
    const struct function *caller = fill(&symtab, detail, arm64_kernel, COUNT_OF(arm64_kernel));
    const struct function *callee = symtab_callee(&symtab, &caller->instructions.items[0]);
    assert_non_null(callee);
    assert_string_equal(callee->name, "far");
    return callee->instructions.count;
}

static void a_callee_is_found_past_its_veneer_and_read_only_if_wanted(void **state)
{
    (void)state;
    assert_int_equal(far_instructions(DETAIL_CODE), 0);
    assert_int_equal(far_instructions(DETAIL_CALLEES), 1);
}

static void thunks_stand_for_an_indirect_call_and_a_return(void **state)
{
    static const uint8_t code[] = {
        0x2e, 0xe8, 0xfa, 0x00, 0x00, 0x00, /* cs call start+0x100 */
        0xe9, 0xf5, 0x01, 0x00, 0x00,       /* jmp start+0x200 */
    };
    const struct piece kernel[] = {
        {"caller", KERNEL_TEXT, code, sizeof(code)},
        {"__x86_indirect_thunk_r11", KERNEL_TEXT + 0x100, "\xcc", 1},
        {"__x86_return_thunk", KERNEL_TEXT + 0x200, "\xc3", 1},
    };
    AUTO_ARENA struct arena arena = {0};
    struct symtab symtab = {&arena, .target = &(struct target){.arch = "x86_64"}};
    (void)state;
    const instruction_vec *instructions = &fill(&symtab, DETAIL_CODE, kernel, COUNT_OF(kernel))->instructions;
    assert_int_equal(instructions->count, 2);
    assert_string_equal(instructions->items[0].via_register, "r11");
    assert_int_equal(instructions->items[1].flow, FLOW_RETURN);
}

static void the_return_address_is_found_wherever_there_is_no_frame(void **state)
{
    static const struct {
        const char *bytes;
        size_t size, pushed; /* before it runs */
    } steps[] = {
        {"\x48\x85\xff", 3, 0},                 /* test %rdi,%rdi */
        {"\x74\x0c", 2, 0},                     /* je, past the first ret */
        {"\x55", 1, 0},                         /* push %rbp */
        {"\x48\x89\xe5", 3, 1},                 /* mov %rsp,%rbp */
        {"\x53", 1, FRAME_IS_MADE},             /* push %rbx */
        {"\x48\x8b\x5d\xf8", 4, FRAME_IS_MADE}, /* mov -8(%rbp),%rbx */
        {"\xc9", 1, FRAME_IS_MADE},             /* leave */
        {"\x90", 1, 0},                         /* nop */
        {"\xc3", 1, 0},                         /* ret */
        {"\x53", 1, 0},                         /* push %rbx */
        {"\x48\x83\xec\x10", 4, 1},             /* sub $16,%rsp */
        {"\x48\x83\xc4\x10", 4, 3},             /* add $16,%rsp */
        {"\x5b", 1, 1},                         /* pop %rbx */
        {"\x48\x89\xfc", 3, 0},                 /* mov %rdi,%rsp */
        {"\xc3", 1, FRAME_IS_MADE},             /* ret */
    };
    AUTO_STRBUF struct strbuf code = {0};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        strbuf_append(&code, steps[i].bytes, steps[i].size);
    AUTO_ARENA struct arena arena = {0};
    struct symtab symtab = {&arena, .target = &(struct target){.arch = "x86_64"}};
    (void)state;
    const struct function *function =
        fill(&symtab, DETAIL_CODE, &(struct piece){"leaf", KERNEL_TEXT, code.data, code.length}, 1);
    for (size_t i = 0, offset = 0; i < COUNT_OF(steps); offset += steps[i++].size)
        assert_int_equal(frame_words_pushed(function, KERNEL_TEXT + offset), steps[i].pushed);
}

static void an_answer_to_no_query_is_refused(void **state)
{
    AUTO_ARENA struct arena arena = {0};
    struct symtab symtab = {&arena, .target = &(struct target){.arch = "x86_64"}};
    AUTO_VEC query_vec queries = {0};
    (void)state;
    symtab_want(&symtab, KERNEL_TEXT, DETAIL_NAME);
    assert_null(symtab_next_queries(&symtab, &queries));
    /* Query 0 is for a symbol, and there is no other. */
    for (pt_u32 id = 0; id < 2; id++)
        assert_false(symtab_read_answer(&symtab, &(struct pt_record){PT_RECORD_CODE, .id = id},
                                        &(struct payload){"\xc3", 1}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_callee_is_found_past_its_veneer_and_read_only_if_wanted),
        cmocka_unit_test(thunks_stand_for_an_indirect_call_and_a_return),
        cmocka_unit_test(the_return_address_is_found_wherever_there_is_no_frame),
        cmocka_unit_test(an_answer_to_no_query_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
