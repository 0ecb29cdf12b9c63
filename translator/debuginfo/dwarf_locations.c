// SPDX-License-Identifier: GPL-2.0-only
/* Runs DWARF's stack machine on formulas. An operation that a handler could not repeat loses its piece. */
#include "debuginfo/dwarf_file.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_STACK = 16,
    MOST_COPIES = 6, /* each may double the code that is made */
    MOST_OPERATIONS = 256,
    WORD = 8,
};

struct machine {
    struct dwarf_file *file;
    const struct viewpoint *view;
    Dwarf_Attribute *attribute;
    bool is_for_frame;

    const struct formula *stack[MOST_STACK];
    size_t depth, copies;
    enum piece_kind kind;
    const char *lack;
    bool is_per_cpu;
};

static const char optimised_out[] = "is optimised out";
static const char too_complex[] = "is described in a way that a probe cannot evaluate";

static bool fail(struct machine *machine, const char *lack)
{
    machine->lack = lack;
    machine->kind = PIECE_MISSING;
    return false;
}

static bool push(struct machine *machine, const struct formula *formula)
{
    if (!formula || machine->depth == MOST_STACK)
        return fail(machine, too_complex);
    machine->stack[machine->depth++] = formula;
    return true;
}

static const struct formula *pop(struct machine *machine)
{
    return machine->depth ? machine->stack[--machine->depth] : NULL;
}

static const struct formula *constant(const struct machine *machine, uint64_t number)
{
    return formula_constant(machine->file->arena, (int64_t)number);
}

static bool push_operation(struct machine *machine, const struct formula *left, const char *spelling,
                           const struct formula *right)
{
    return push(machine,
                left && right ? formula_operation(machine->file->arena, left, spelling, right) : NULL);
}

static bool push_offset(struct machine *machine, const struct formula *base, uint64_t offset)
{
    return push(machine, base ? formula_offset(machine->file->arena, base, (int64_t)offset) : NULL);
}

static const struct formula *saved_register(const struct machine *machine, uint64_t number)
{
    const struct dwarf_file *file = machine->file;
    return number < file->convention->register_count ? formula_register(file->arena, (unsigned)number) : NULL;
}

static bool step(struct machine *machine, const Dwarf_Op *op);

/* The entry of a location list that holds at the viewpoint. */
static bool choose_expression(Dwarf_Attribute *attribute, const struct viewpoint *view, Dwarf_Op **ops,
                              size_t *count)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_getlocations(attribute, at, &base, &start, &end, ops, count)) > 0;)
        if ((start <= view->address && view->address < end) ||
            (view->wants_first_view && start == view->address && end == start))
            return *count && *count <= MOST_OPERATIONS;
    return false;
}

static const struct formula *evaluate(const struct machine *outer, Dwarf_Attribute *attribute,
                                      const Dwarf_Op *ops, size_t count)
{
    struct machine machine = {outer->file, outer->view, attribute, .is_for_frame = true};
    for (size_t i = 0; i < count; i++)
        if (!step(&machine, &ops[i]))
            return NULL;
    return pop(&machine);
}

static const struct formula *frame_from(const struct machine *machine, Dwarf_CFI *rules)
{
    AUTO_FREE Dwarf_Frame *frame = NULL;
    Dwarf_Op *ops;
    size_t count;
    if (dwarf_cfi_addrframe(rules, machine->view->address, &frame) != 0 ||
        dwarf_frame_cfa(frame, &ops, &count) != 0)
        return NULL;
    return evaluate(machine, NULL, ops, count);
}

static const struct formula *call_frame(const struct machine *machine)
{
    struct dwarf_file *file = machine->file;
    Dwarf_Addr bias;
    if (machine->view->is_called_here)
        return convention_call_frame(file->arena, file->convention);
    return frame_from(machine, dwfl_module_dwarf_cfi(file->image, &bias))
               ?: frame_from(machine, dwfl_module_eh_cfi(file->image, &bias));
}

static bool push_frame_offset(struct machine *machine, int64_t offset)
{
    Dwarf_Attribute base;
    Dwarf_Op *ops;
    size_t count;
    if (machine->is_for_frame || !machine->view->function ||
        !dwarf_attr(machine->view->function, DW_AT_frame_base, &base) ||
        !choose_expression(&base, machine->view, &ops, &count))
        return fail(machine, too_complex);
    /* Such a place is given for the whole function, though only its first instructions fill it. */
    if (machine->view->is_called_here && (offset < 0 || ops->atom != DW_OP_call_frame_cfa))
        return fail(machine, "is not yet in its place on the stack");
    return push_offset(machine, evaluate(machine, &base, ops, count), (uint64_t)offset);
}

static bool push_address(struct machine *machine, const Dwarf_Op *op)
{
    Dwarf_Attribute indexed;
    Dwarf_Addr address = op->number;
    if (op->atom != DW_OP_addr && (dwarf_getlocation_attr(machine->attribute, op, &indexed) != 0 ||
                                   dwarf_formaddr(&indexed, &address) != 0))
        return fail(machine, too_complex);
    const struct formula *formula = code_address_formula(machine->file, address);
    machine->is_per_cpu = address_is_per_cpu(machine->file, address);
    return formula ? push(machine, formula)
                   : fail(machine, "is at an address that no lasting symbol leads to");
}

static bool push_entry_value(struct machine *machine, const Dwarf_Op *op)
{
    Dwarf_Attribute inner;
    Dwarf_Op *ops;
    size_t count;
    if (!machine->view->is_called_here)
        return fail(machine, "is optimised out, and was last in a register at the function's entry");
    if (machine->is_for_frame || dwarf_getlocation_attr(machine->attribute, op, &inner) != 0 ||
        dwarf_getlocation(&inner, &ops, &count) != 0)
        return fail(machine, too_complex);
    return push(machine, evaluate(machine, &inner, ops, count));
}

static const struct formula *block_constant(const struct machine *machine, const Dwarf_Block *block)
{
    uint64_t number = 0;
    if (block->length > sizeof(number))
        return NULL;
    for (size_t i = block->length; i--;)
        number = number << 8 | block->data[i];
    return constant(machine, number);
}

static bool push_implicit_value(struct machine *machine, const Dwarf_Op *op)
{
    Dwarf_Block block;
    machine->kind = PIECE_VALUE;
    return push(machine, dwarf_getlocation_implicit_value(machine->attribute, op, &block) == 0
                             ? block_constant(machine, &block)
                             : NULL);
}

static bool push_copy(struct machine *machine, uint64_t below_top)
{
    bool exists = below_top < machine->depth && ++machine->copies <= MOST_COPIES;
    return push(machine, exists ? machine->stack[machine->depth - 1 - below_top] : NULL);
}

static bool push_read(struct machine *machine, uint64_t size)
{
    const struct formula *address = pop(machine);
    return push(machine, address && size && size <= WORD
                             ? formula_read(machine->file->arena, address, (unsigned)size)
                             : NULL);
}

static bool step_binary(struct machine *machine, const Dwarf_Op *op)
{
    static const char *const spellings[] = {
        [DW_OP_plus] = "+",  [DW_OP_minus] = "-", [DW_OP_mul] = "*", [DW_OP_div] = "/",
        [DW_OP_and] = "&",   [DW_OP_or] = "|",    [DW_OP_xor] = "^", [DW_OP_shl] = "<<",
        [DW_OP_shra] = ">>", [DW_OP_eq] = "==",   [DW_OP_ne] = "!=", [DW_OP_lt] = "<",
        [DW_OP_le] = "<=",   [DW_OP_gt] = ">",    [DW_OP_ge] = ">=", [DW_OP_shr] = ">>>",
    };
    const struct formula *right = pop(machine), *left = pop(machine);
    if (op->atom == DW_OP_swap)
        return push(machine, right) && push(machine, left);
    if (op->atom >= COUNT_OF(spellings) || !spellings[op->atom])
        return fail(machine, too_complex);
    return push_operation(machine, left, spellings[op->atom], right);
}

static bool step(struct machine *machine, const Dwarf_Op *op)
{
    switch (op->atom) {
    case DW_OP_lit0 ... DW_OP_lit31:
        return push(machine, constant(machine, op->atom - DW_OP_lit0));
    case DW_OP_const1u ... DW_OP_consts:
        return push(machine, constant(machine, op->number));
    case DW_OP_reg0 ... DW_OP_reg31:
    case DW_OP_regx:
        machine->kind = PIECE_VALUE;
        return push(
            machine,
            saved_register(machine, op->atom == DW_OP_regx ? op->number : (unsigned)op->atom - DW_OP_reg0));
    case DW_OP_breg0 ... DW_OP_breg31:
        return push_offset(machine, saved_register(machine, op->atom - DW_OP_breg0), op->number);
    case DW_OP_bregx:
        return push_offset(machine, saved_register(machine, op->number), op->number2);
    case DW_OP_fbreg:
        return push_frame_offset(machine, (int64_t)op->number);
    case DW_OP_call_frame_cfa:
        return push(machine, machine->attribute ? call_frame(machine) : NULL);
    case DW_OP_addr:
    case DW_OP_addrx:
        return push_address(machine, op);
    case DW_OP_entry_value:
    case DW_OP_GNU_entry_value:
        return push_entry_value(machine, op);
    case DW_OP_implicit_value:
        return push_implicit_value(machine, op);
    case DW_OP_stack_value:
        machine->kind = PIECE_VALUE;
        return true;
    case DW_OP_plus_uconst:
        return push_offset(machine, pop(machine), op->number);
    case DW_OP_neg:
        return push_operation(machine, constant(machine, 0), "-", pop(machine));
    case DW_OP_not:
        return push_operation(machine, pop(machine), "^", constant(machine, UINT64_MAX));
    case DW_OP_deref:
    case DW_OP_deref_size:
        return push_read(machine, op->atom == DW_OP_deref ? WORD : op->number);
    case DW_OP_dup:
    case DW_OP_over:
    case DW_OP_pick:
        return push_copy(machine, op->atom == DW_OP_pick ? op->number : op->atom == DW_OP_over);
    case DW_OP_drop:
        return pop(machine) || fail(machine, too_complex);
    case DW_OP_GNU_parameter_ref:
    case DW_OP_implicit_pointer:
    case DW_OP_GNU_implicit_pointer:
    case DW_OP_GNU_uninit:
        return fail(machine, optimised_out);
    default:
        return step_binary(machine, op);
    }
}

static struct piece run_piece(struct machine *machine, const Dwarf_Op *ops, size_t count, uint64_t size)
{
    machine->depth = 0;
    machine->kind = PIECE_MEMORY;
    for (size_t i = 0; i < count; i++)
        if (!step(machine, &ops[i]))
            return (struct piece){PIECE_MISSING, .size = size};
    const struct formula *formula = pop(machine);
    return (struct piece){formula ? machine->kind : PIECE_MISSING, size, formula};
}

static struct location run(struct machine *machine, const Dwarf_Op *ops, size_t count)
{
    struct location location = {0};
    bool has_any = false;
    for (size_t start = 0, end; start < count; start = end + 1) {
        for (end = start; end < count && ops[end].atom != DW_OP_piece; end++)
            if (ops[end].atom == DW_OP_bit_piece)
                return (struct location){.lack = too_complex};
        struct piece piece = run_piece(machine, ops + start, end - start, end < count ? ops[end].number : 0);
        has_any |= piece.kind != PIECE_MISSING;
        VEC_PUSH_IN(machine->file->arena, &location.pieces, piece);
    }
    location.is_per_cpu = machine->is_per_cpu && count == 1;
    return has_any ? location : (struct location){.lack = machine->lack};
}

static struct location constant_location(struct machine *machine, Dwarf_Attribute *attribute)
{
    int64_t number;
    Dwarf_Block block;
    const struct formula *value = attribute_constant(attribute, &number) ? constant(machine, (uint64_t)number)
                                  : dwarf_formblock(attribute, &block) == 0 ? block_constant(machine, &block)
                                                                            : NULL;
    return value ? location_whole(machine->file->arena, PIECE_VALUE, value)
                 : (struct location){.lack = too_complex};
}

/*
 * clang starts an argument's location list after the function's padding. Only an argument register counts:
 * the padding keeps those, and a real call that looks like padding leaves no variable in them.
 */
static bool choose_after_padding(const struct machine *machine, Dwarf_Op **ops, size_t *count)
{
    const struct convention *convention = machine->file->convention;
    if (!machine->view->is_called_here || !machine->view->wants_first_view)
        return false;
    const struct viewpoint later = {.address = address_after_padding(machine->file, machine->view->address)};
    if (!choose_expression(machine->attribute, &later, ops, count) || *count != 1)
        return false;
    for (unsigned i = 0; i < convention->argument_register_count; i++)
        if ((*ops)->atom == DW_OP_reg0 + convention->argument_registers[i])
            return true;
    return false;
}

struct location die_location(struct dwarf_file *file, Dwarf_Die *variable, const struct viewpoint *view)
{
    Dwarf_Attribute attribute;
    struct machine machine = {file, view, &attribute, .lack = optimised_out};
    Dwarf_Op *ops;
    size_t count;
    if (dwarf_attr_integrate(variable, DW_AT_location, &attribute))
        return choose_expression(&attribute, view, &ops, &count) ||
                       choose_after_padding(&machine, &ops, &count)
                   ? run(&machine, ops, count)
                   : (struct location){.lack = optimised_out};
    if (dwarf_attr_integrate(variable, DW_AT_const_value, &attribute))
        return constant_location(&machine, &attribute);
    return (struct location){.lack = optimised_out};
}
