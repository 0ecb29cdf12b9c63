// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/programs/misread.h"

#include "abi/user_instructions.h"
#include "analysis/disasm/disasm.h"
#include "analysis/programs/loops.h"

enum {
    LONGEST_INSTRUCTION_WORDS = 2,
};

uint32_t misread_start_size(const struct program_image *image, const struct program_function *function)
{
    AUTO_ARENA struct arena scratch = {0};
    instruction_vec code = {0};
    uint64_t offset, words[LONGEST_INSTRUCTION_WORDS];
    if (program_image_is_arm64(image) || !program_image_offset(image, function->address, &offset) ||
        !program_image_bytes(image, offset, words, sizeof(words)) || !pt_x86_64_is_misread(words[0]))
        return 0;
    error_free(disassemble(&scratch, image->arch->name, function->address, (const uint8_t *)words,
                           sizeof(words), &code));
    if (!code.count || *code.items[0].text == '.')
        return 0;
    const uint32_t size = code.items[0].size;
    const struct program_function rest = {.address = function->address + size,
                                          .size = function->size > size ? function->size - size : 0};
    return loops_to_entry(image, function) || loops_to_entry(image, &rest) ? 0 : size;
}
