// SPDX-License-Identifier: GPL-2.0-only
/* Follows, along every path, which constants each register may hold. Anything else makes a register unknown.
 */
#include "analysis/programs/choices.h"

#include "analysis/disasm/disasm.h"
#include "base/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    REGISTERS = 32,
    MOST_CONSTANTS = 63,
    MOST_OPERANDS = 4,
    LONGEST_CHOOSER = 16 << 10,
};

/* A bit for each constant of the search, and this one. */
#define UNKNOWN (1ULL << MOST_CONSTANTS)

struct registers {
    uint64_t values[REGISTERS]; /* all 0 where the code is not yet reached */
};

struct choice_search {
    struct arena *arena;
    bool is_arm64;
    address_vec constants;
};

static uint64_t constant(struct choice_search *search, uint64_t value)
{
    size_t i = 0;
    while (i < search->constants.count && search->constants.items[i] != value)
        i++;
    if (i == search->constants.count && i < MOST_CONSTANTS)
        VEC_PUSH_IN(search->arena, &search->constants, value);
    return 1ULL << i;
}

static uint64_t held(const struct choice_search *search, const struct registers *registers,
                     const char *operand)
{
    const int number = register_named(operand, strlen(operand), search->is_arm64);
    const bool is_whole =
        search->is_arm64 ? *operand == 'x' : *operand == 'r' && !strchr("dwb", operand[strlen(operand) - 1]);
    return number >= 0 && number < REGISTERS && is_whole ? registers->values[number] : UNKNOWN;
}

static uint64_t arm64_result(struct choice_search *search, const struct registers *registers,
                             const char *mnemonic, char *const operands[MOST_OPERANDS])
{
    const uint64_t source = held(search, registers, operands[1]);
    if (strcmp(mnemonic, "adrp") == 0 || strcmp(mnemonic, "adr") == 0)
        return constant(search, strtoull(operands[1] + (*operands[1] == '#'), NULL, 0));
    if (strcmp(mnemonic, "mov") == 0)
        return source;
    if (strcmp(mnemonic, "csel") == 0)
        return source | held(search, registers, operands[2]);
    if (strcmp(mnemonic, "add") != 0 || *operands[2] != '#' || *operands[3])
        return UNKNOWN;
    uint64_t sums = source & UNKNOWN;
    for (size_t i = 0; i < MOST_CONSTANTS; i++)
        if (source >> i & 1)
            sums |= constant(search, search->constants.items[i] + strtoull(operands[2] + 1, NULL, 0));
    return sums;
}

static uint64_t x86_64_result(struct choice_search *search, const struct registers *registers,
                              const char *mnemonic, char *const operands[MOST_OPERANDS],
                              uint64_t next_address)
{
    if (strcmp(mnemonic, "leaq") == 0 && strstr(operands[0], "(%rip)"))
        return constant(search, next_address + (uint64_t)strtoll(operands[0], NULL, 0));
    if (strcmp(mnemonic, "movq") == 0 || strcmp(mnemonic, "movl") == 0)
        return *operands[0] == '$' ? constant(search, strtoull(operands[0] + 1, NULL, 0))
                                   : held(search, registers, operands[0]);
    return strncmp(mnemonic, "cmov", 4) == 0
               ? held(search, registers, operands[0]) | held(search, registers, operands[1])
               : UNKNOWN;
}

static void forget(struct registers *registers)
{
    for (size_t i = 0; i < REGISTERS; i++)
        registers->values[i] = UNKNOWN;
}

static bool is_among(const char *mnemonic, const char *list)
{
    AUTO_FREE char *word = xasprintf(" %s ", mnemonic);
    return strstr(list, word);
}

static void execute(struct choice_search *search, const struct instruction *instruction,
                    uint64_t next_address, struct registers *registers)
{
    static const char writes_nothing[] =
        " cmp cmn tst ccmp ccmn bti paciasp autiasp cmpb cmpw cmpl cmpq testb testw "
        "testl testq btl btq endbr64 pushq ";
    static const char writes_several[] = " ldp ldnp ldpsw ldxp ldaxp xchgl xchgq xaddl xaddq lock ";
    AUTO_FREE char *mnemonic = xstrdup(instruction->text);
    char *rest = mnemonic + strcspn(mnemonic, " "), *operands[MOST_OPERANDS];
    const char *last = strrchr(instruction->text, ',');
    if (*rest)
        *rest++ = '\0';
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        operands[i] = strsep(&rest, ",") ?: strchr(mnemonic, '\0');
        operands[i] += strspn(operands[i], " %");
    }
    if (instruction->flow == FLOW_BRANCH || instruction->flow == FLOW_JUMP || instruction->is_padding ||
        is_among(mnemonic, writes_nothing))
        return;
    const char *written = search->is_arm64 || !last ? operands[0] : last + 1 + strspn(last + 1, " %");
    /* "ah" is a part of the same register as "al". */
    const bool is_second_byte = !search->is_arm64 && strlen(written) == 2 && written[1] == 'h';
    const int number =
        register_named(is_second_byte ? (char[]){*written, 'l'} : written, strlen(written), search->is_arm64);
    /* On x86-64, one with a single operand may write others that it does not name. */
    if (number < 0 || number >= REGISTERS || instruction->flow == FLOW_CALL ||
        is_among(mnemonic, writes_several) ||
        (!last && strcmp(mnemonic, "popq") != 0 && strncmp(mnemonic, "not", 3) != 0) ||
        strchr(instruction->text, '!'))
        forget(registers);
    else
        registers->values[number] = search->is_arm64
                                        ? arm64_result(search, registers, mnemonic, operands)
                                        : x86_64_result(search, registers, mnemonic, operands, next_address);
}

static bool merge(struct registers *into, const struct registers *from)
{
    const struct registers before = *into;
    for (size_t i = 0; i < REGISTERS; i++)
        into->values[i] |= from->values[i];
    return memcmp(&before, into, sizeof(before)) != 0;
}

/* What the result's register may hold at a return. It is register 0 on both architectures. */
static uint64_t follow(struct choice_search *search, const struct program_function *chooser,
                       const instruction_vec *code)
{
    struct registers *at = ARENA_ARRAY(search->arena, struct registers, chooser->size + 1);
    uint64_t results = 0;
    forget(at);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        VEC_EACH(each, code) {
            struct registers after = at[each->offset];
            const uint64_t next = each->offset + each->size, target = each->target - chooser->address;
            const bool jumps = each->flow == FLOW_BRANCH || each->flow == FLOW_JUMP;
            if (!after.values[0] || each->flow == FLOW_STOP)
                continue;
            if (jumps && (!each->target || target >= chooser->size))
                return UNKNOWN;
            results |= each->flow == FLOW_RETURN ? after.values[0] : 0;
            execute(search, each, chooser->address + next, &after);
            has_changed |= jumps && merge(&at[target], &after);
            has_changed |= each->flow != FLOW_JUMP && each->flow != FLOW_RETURN && merge(&at[next], &after);
        }
    }
    return results;
}

bool choices_find(struct arena *arena, const struct program_image *image,
                  const struct program_function *chooser, address_vec *choices)
{
    AUTO_ARENA struct arena scratch = {0};
    struct choice_search search = {&scratch, .is_arm64 = program_image_is_arm64(image)};
    AUTO_CLOSE int fd = open(image->source, O_RDONLY | O_CLOEXEC);
    uint8_t bytes[LONGEST_CHOOSER];
    instruction_vec code = {0};
    uint64_t offset;
    if (chooser->size > sizeof(bytes) || !program_image_offset(image, chooser->address, &offset) ||
        pread(fd, bytes, chooser->size, (off_t)offset) != (ssize_t)chooser->size)
        return false;
    error_free(disassemble(&scratch, image->arch->name, chooser->address, bytes, chooser->size, &code));
    const uint64_t results = follow(&search, chooser, &code);
    for (size_t i = 0; i < search.constants.count; i++)
        if (results >> i & 1)
            VEC_PUSH_IN(arena, choices, search.constants.items[i]);
    return results && !(results & UNKNOWN);
}
