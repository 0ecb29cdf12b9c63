// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/programs/loops.h"

#include "abi/analysis.h"
#include "analysis/disasm/disasm.h"

#include <string.h>

/* Whether any bytes would lead to the start if they were a branch's distance. Few functions have such bytes,
 * and to disassemble all of a library would take a second. */
static bool has_distance_to_start(const uint8_t *bytes, size_t size, bool is_arm64)
{
    for (size_t at = 0; at < size; at += is_arm64 ? 4 : 1) {
        uint32_t word = 0;
        memcpy(&word, bytes + at, size - at < sizeof(word) ? size - at : sizeof(word));
        const uint32_t back = -(uint32_t)at;
        /* arm64 counts instructions, from bit 0 or bit 5, in 14 bits or more. */
        if (is_arm64 ? !((word ^ back >> 2) & 0x3fff) || !((word >> 5 ^ back >> 2) & 0x3fff)
                     : word == back - 4 || (at < 128 && bytes[at] == (uint8_t)(back - 1)))
            return true;
    }
    return false;
}

bool loops_to_entry(const struct program_image *image, const struct program_function *function)
{
    AUTO_ARENA struct arena scratch = {0};
    instruction_vec code = {0};
    uint64_t offset;
    if (function->size > PT_MAX_CODE_SIZE || !program_image_offset(image, function->address, &offset))
        return false;
    uint8_t *bytes = ARENA_ARRAY(&scratch, uint8_t, function->size);
    if (program_image_bytes(image, offset, bytes, function->size) &&
        has_distance_to_start(bytes, function->size, program_image_is_arm64(image)))
        error_free(disassemble(&scratch, image->arch->name, function->address, bytes, function->size, &code));
    VEC_EACH(each, &code)
        if ((each->flow == FLOW_BRANCH || each->flow == FLOW_JUMP) && each->target == function->address)
            return true;
    return false;
}
