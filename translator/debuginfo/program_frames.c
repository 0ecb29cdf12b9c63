// SPDX-License-Identifier: GPL-2.0-only
/* libdw works out how to unwind from each instruction. Its answers become rules that a handler can follow. */
#include "debuginfo/program_tables.h"

#include "base/file.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum {
    BASE_CONSTANT = PT_BASE_FRAME - 1,
    X86_64_INSTRUCTION_POINTER = 16,
};

static const struct pt_unwind_value unknown = {.base = PT_BASE_UNKNOWN};

static const struct pt_unwind_rule arm64_stub_rule = {{.base = 31}, {.base = 30}, {.base = 29}, false};

struct frame_reader {
    const struct program_image *image;
    bool is_arm64;
    uint64_t address, end; /* of the code for which a rule holds */
};

/* Only what a table of calls to other files (a PLT) needs: its frame goes by the low bits of the address. */
static struct pt_unwind_value combine(struct pt_unwind_value a, uint8_t operation, struct pt_unwind_value b)
{
    if (a.is_loaded || b.is_loaded || b.base != BASE_CONSTANT ||
        (a.base != BASE_CONSTANT && operation != DW_OP_plus))
        return unknown;
    switch (operation) {
    case DW_OP_plus:
        return (struct pt_unwind_value){(pt_s32)((pt_u32)a.offset + (pt_u32)b.offset), a.base, false};
    case DW_OP_and:
        return (struct pt_unwind_value){a.offset & b.offset, a.base, false};
    case DW_OP_ge:
        return (struct pt_unwind_value){a.offset >= b.offset, a.base, false};
    case DW_OP_shl:
        return (struct pt_unwind_value){(pt_s32)((pt_u32)a.offset << (b.offset & 31)), a.base, false};
    default:
        return unknown;
    }
}

static struct pt_unwind_value based(struct frame_reader *reader, uint64_t base, uint64_t offset)
{
    if (!reader->is_arm64 && base == X86_64_INSTRUCTION_POINTER) {
        reader->end = reader->address + 1;
        return (struct pt_unwind_value){(pt_s32)(reader->address + offset), BASE_CONSTANT, false};
    }
    return base <= PT_BASE_FRAME && (int64_t)offset == (pt_s32)offset
               ? (struct pt_unwind_value){(pt_s32)offset, (pt_u16)base, false}
               : unknown;
}

static struct pt_unwind_value loaded(struct pt_unwind_value address)
{
    return address.is_loaded ? unknown : (struct pt_unwind_value){address.offset, address.base, true};
}

static struct pt_unwind_value evaluate(struct frame_reader *reader, const Dwarf_Op *operations, size_t count)
{
    struct pt_unwind_value stack[8];
    size_t depth = 0;
    for (const Dwarf_Op *each = operations; each < operations + count; each++) {
        const uint8_t atom = each->atom;
        struct pt_unwind_value value = unknown;
        if (atom == DW_OP_call_frame_cfa)
            value = based(reader, PT_BASE_FRAME, 0);
        else if (atom == DW_OP_bregx)
            value = based(reader, each->number, each->number2);
        else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
            value = based(reader, (uint64_t)atom - DW_OP_breg0, each->number);
        else if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
            value = based(reader, BASE_CONSTANT, (uint64_t)atom - DW_OP_lit0);
        else if (atom == DW_OP_plus_uconst && depth)
            value = combine(stack[--depth], DW_OP_plus, based(reader, BASE_CONSTANT, each->number));
        else if (atom == DW_OP_deref && depth)
            value = loaded(stack[--depth]);
        else if (depth >= 2) {
            depth -= 2;
            value = combine(stack[depth], atom, stack[depth + 1]);
        }
        if (value.base == PT_BASE_UNKNOWN || depth == COUNT_OF(stack))
            return unknown;
        stack[depth++] = value;
    }
    return depth && stack[depth - 1].base != BASE_CONSTANT ? stack[depth - 1] : unknown;
}

/* What the caller had in that register. */
static struct pt_unwind_value saved_register(struct frame_reader *reader, Dwarf_Frame *frame, int number)
{
    Dwarf_Op room[3], *operations;
    size_t count;
    if (dwarf_frame_register(frame, number, room, &operations, &count) != 0)
        return unknown;
    if (!count)
        return (struct pt_unwind_value){.base = operations ? PT_BASE_NONE : (pt_u16)number};
    if (count == 1 && operations->atom == DW_OP_regx)
        return based(reader, operations->number, 0);
    return operations[count - 1].atom == DW_OP_stack_value ? evaluate(reader, operations, count - 1)
                                                           : loaded(evaluate(reader, operations, count));
}

static struct pt_unwind_rule read_rule(struct frame_reader *reader, Dwarf_CFI *const sources[2])
{
    struct pt_unwind_rule rule = {unknown, unknown, unknown, false};
    Dwarf_Frame *frame = NULL;
    Dwarf_Op *operations;
    size_t count;
    bool is_signal_frame = false;
    reader->end = 0;
    if (dwarf_cfi_addrframe(sources[0], reader->address, &frame) != 0 &&
        dwarf_cfi_addrframe(sources[1], reader->address, &frame) != 0)
        return program_image_is_stub(reader->image, reader->address) ? arm64_stub_rule : rule;
    const int return_register = dwarf_frame_info(frame, NULL, &reader->end, &is_signal_frame);
    if (dwarf_frame_cfa(frame, &operations, &count) == 0)
        rule = (struct pt_unwind_rule){
            evaluate(reader, operations, count), saved_register(reader, frame, return_register),
            saved_register(reader, frame, reader->is_arm64 ? 29 : 6), is_signal_frame};
    free(frame);
    return rule;
}

static uint32_t number_rule(struct arena *arena, struct program_tables *tables,
                            const struct pt_unwind_rule *rule)
{
    VEC_EACH(known, &tables->rules)
        if (memcmp(known, rule, sizeof(*rule)) == 0)
            return (uint32_t)(known - tables->rules.items);
    VEC_PUSH_IN(arena, &tables->rules, *rule);
    return (uint32_t)tables->rules.count - 1;
}

static void add_segment(struct arena *arena, struct frame_reader *reader,
                        const struct program_segment *segment, Dwarf_CFI *const sources[2],
                        struct program_tables *tables)
{
    const uint64_t least_step = reader->is_arm64 ? 4 : 1;
    struct pt_unwind_rule last = {0};
    /* The place after its end has no rule, which closes the last row. */
    for (uint64_t done = 0; done <= segment->size && segment->offset + done <= UINT32_MAX;) {
        reader->address = segment->address + done;
        const struct pt_unwind_rule rule = read_rule(reader, sources);
        if (!done || memcmp(&rule, &last, sizeof(rule)) != 0)
            VEC_PUSH_IN(arena, &tables->frames,
                        {(pt_u32)(segment->offset + done), number_rule(arena, tables, &rule)});
        last = rule;
        done += reader->end > reader->address ? reader->end - reader->address : least_step;
    }
}

void program_tables_add_frames(struct arena *arena, const struct program_image *image,
                               struct program_tables *tables)
{
    AUTO_CLOSE int fd = open(image->source, O_RDONLY | O_CLOEXEC);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
    Dwarf *dwarf = image->has_debug_frame ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    Dwarf_CFI *const sources[2] = {dwarf_getcfi_elf(elf), dwarf_getcfi(dwarf)};
    struct frame_reader reader = {image, .is_arm64 = program_image_is_arm64(image)};
    VEC_EACH(segment, &image->segments)
        if (segment->is_code && (sources[0] || sources[1]))
            add_segment(arena, &reader, segment, sources, tables);
    dwarf_cfi_end(sources[0]);
    dwarf_end(dwarf);
    elf_end(elf);
}
