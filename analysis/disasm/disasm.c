// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/disasm/disasm.h"

#include "analysis/disasm/registers.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Each list is of patterns for mnemonics, between spaces. */
struct isa {
    cs_arch arch;
    cs_mode mode;
    uint32_t smallest;
    const char *flows[FLOW_STOP + 1];
    const char *harmless, *padding, *halting;
    const char *memory_characters; /* characters that only a memory operand has */
};

static const struct isa x86_64 = {
    CS_ARCH_X86,
    CS_MODE_64,
    1,
    {[FLOW_BRANCH] = "j[!m]* loop*",
     [FLOW_JUMP] = "jmp*",
     [FLOW_CALL] = "call*",
     [FLOW_RETURN] = "ret*",
     [FLOW_STOP] = "int3"},
    "mov* cmov* set* add* sub* adc* sbb* inc* dec* neg* not* and* or* xor* test* cmp* sh[lr]* sar* ro[lr]* "
    "imul* "
    "cltq cli sti endbr64 j* ret*",
    "nop* int3",
    "hlt mwait* umwait tpause",
    "(:",
};

static const struct isa arm64 = {
#if CS_API_MAJOR < 6
    CS_ARCH_ARM64,
#else
    CS_ARCH_AARCH64,
#endif
    CS_MODE_LITTLE_ENDIAN,
    4,
    {[FLOW_BRANCH] = "b.* cbz cbnz tbz tbnz",
     [FLOW_JUMP] = "b br",
     [FLOW_CALL] = "bl blr",
     [FLOW_RETURN] = "ret",
     [FLOW_STOP] = "udf"},
    "mov* mvn add* sub* neg* adr* and* orr orn eor bic* tst cmp cmn ccm* cs[ein]* cinc ls[lr] asr ror "
    "[su]bf* bf* "
    "[su]xt* mul madd msub b b.* cb* tb* ret bti paciasp autiasp",
    "nop udf",
    "wfi* wfe*",
    "[",
};

static bool is_listed(const char *list, const char *mnemonic)
{
    for (size_t length; list && *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        AUTO_FREE char *pattern = xstrndup(list, length);
        if (fnmatch(pattern, mnemonic, 0) == 0)
            return true;
    }
    return false;
}

/* Capstone 4 is older than these, which are in nearly every function. */
static const char *name_of_hint(uint32_t word)
{
    switch (word) {
    case 0xd503233f:
        return "paciasp";
    case 0xd50323bf:
        return "autiasp";
    case 0xd503245f:
        return "bti c";
    case 0xd503249f:
        return "bti j";
    case 0xd50324df:
        return "bti jc";
    case 0:
        return "udf #0";
    default:
        return NULL;
    }
}

/* It is the last operand. */
static void find_arm64_target(struct arena *arena, const char *operands, struct instruction *instruction)
{
    const char *last = strrchr(operands, ' ') ? strrchr(operands, ' ') + 1 : operands;
    instruction->target = strtoull(last + (*last == '#'), NULL, 0);
    if (*last == 'x')
        instruction->via_register = arena_strdup(arena, last);
}

static void find_target(struct arena *arena, csh handle, const struct isa *isa, const cs_insn *decoded,
                        struct instruction *instruction)
{
    if (isa == &arm64) {
        find_arm64_target(arena, decoded->op_str, instruction);
    } else if (decoded->detail->x86.op_count) {
        const cs_x86_op *operand = &decoded->detail->x86.operands[0];
        instruction->target = operand->type == X86_OP_IMM ? (uint64_t)operand->imm : 0;
        if (operand->type == X86_OP_REG)
            instruction->via_register = arena_strdup(arena, cs_reg_name(handle, operand->reg));
    }
    /* The target is the last word. */
    if (instruction->target)
        instruction->text = arena_strndup(arena, instruction->text,
                                          (size_t)(strrchr(instruction->text, ' ') - instruction->text));
}

static void classify(const struct isa *isa, struct instruction *instruction)
{
    const char *text = instruction->text;
    /* x86's prefixes for branches change nothing that matters here. */
    if (strncmp(text, "bnd ", 4) == 0 || strncmp(text, "notrack ", 8) == 0 ||
        fnmatch("rep* ret*", text, 0) == 0)
        text = strchr(text, ' ') + 1;
    AUTO_FREE char *mnemonic = xstrndup(text, strcspn(text, " "));
    for (enum flow flow = FLOW_BRANCH; flow <= FLOW_STOP; flow++)
        if (is_listed(isa->flows[flow], mnemonic))
            instruction->flow = flow;
    instruction->is_padding = is_listed(isa->padding, mnemonic);
    instruction->halts = is_listed(isa->halting, mnemonic);
    /* Masking interrupts takes no time, though it is done through a system register. */
    instruction->is_register_only =
        instruction->is_padding || strstr(text, " daif") || strncmp(mnemonic, "lea", 3) == 0 ||
        (is_listed(isa->harmless, mnemonic) && !strpbrk(text, isa->memory_characters) &&
         !strstr(text, "%cr") && !strstr(text, "%dr"));
}

static struct instruction decode_one(struct arena *arena, csh handle, const struct isa *isa, cs_insn *decoded,
                                     uint64_t address, const uint8_t *bytes, size_t size)
{
    struct instruction instruction = {.size = isa->smallest};
    uint32_t word = 0;
    memcpy(&word, bytes, isa->smallest);
    instruction.text = isa == &arm64 ? name_of_hint(word) : NULL;
    bool is_decoded = !instruction.text && cs_disasm_iter(handle, &bytes, &size, &address, decoded);
    if (is_decoded) {
        instruction.size = decoded->size;
        instruction.text =
            arena_printf(arena, "%s%s%s", decoded->mnemonic, *decoded->op_str ? " " : "", decoded->op_str);
    } else if (!instruction.text) {
        instruction.text = arena_printf(arena, isa == &arm64 ? ".inst 0x%08x" : ".byte 0x%02x", word);
    }
    classify(isa, &instruction);
    if (is_decoded && isa == &arm64)
        find_arm64_registers(decoded->mnemonic, decoded->op_str, &instruction);
    else if (is_decoded)
        find_x86_64_registers(handle, decoded, &instruction);
    else if (instruction.text[0] == '.')
        instruction.writes = UINT32_MAX;
    if (is_decoded && instruction.flow >= FLOW_BRANCH && instruction.flow <= FLOW_CALL)
        find_target(arena, handle, isa, decoded, &instruction);
    return instruction;
}

struct error *disassemble(struct arena *arena, const char *arch, uint64_t address, const uint8_t *bytes,
                          size_t size, instruction_vec *instructions)
{
    const struct isa *isa = strcmp(arch, "arm64") == 0 ? &arm64 : &x86_64;
    csh handle;
    cs_err failure = cs_open(isa->arch, isa->mode, &handle);
    if (failure != CS_ERR_OK)
        return error_new("cannot disassemble %s code: %s", arch, cs_strerror(failure));
    /* For arm64 only the text is used, since each major version of Capstone has other details. */
    if (isa == &x86_64) {
        cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
        cs_option(handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
    }
    cs_insn *decoded = cs_malloc(handle);
    for (uint32_t offset = 0; offset + isa->smallest <= size;) {
        struct instruction instruction =
            decode_one(arena, handle, isa, decoded, address + offset, bytes + offset, size - offset);
        instruction.offset = offset;
        offset += instruction.size;
        VEC_PUSH_IN(arena, instructions, instruction);
    }
    cs_free(decoded, 1);
    cs_close(&handle);
    return NULL;
}
