// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/programs/loops.h"

#include "abi/analysis.h"
#include "analysis/disasm/disasm.h"
#include "base/file.h"

#include <fcntl.h>
#include <unistd.h>

bool loops_to_entry(const struct program_image *image, const struct program_function *function)
{
    AUTO_ARENA struct arena scratch = {0};
    AUTO_CLOSE int fd = open(image->source, O_RDONLY | O_CLOEXEC);
    instruction_vec code = {0};
    uint64_t offset;
    if (function->size > PT_MAX_CODE_SIZE || !program_image_offset(image, function->address, &offset))
        return false;
    uint8_t *bytes = ARENA_ARRAY(&scratch, uint8_t, function->size);
    if (pread(fd, bytes, function->size, (off_t)offset) == (ssize_t)function->size)
        error_free(disassemble(&scratch, image->arch->name, function->address, bytes, function->size, &code));
    VEC_EACH(each, &code)
        if ((each->flow == FLOW_BRANCH || each->flow == FLOW_JUMP) && each->target == function->address)
            return true;
    return false;
}
