// SPDX-License-Identifier: GPL-2.0-only
#include "target/go_stack_check.h"

#include <string.h>

enum {
    MOST_CHECK_WORDS = 12,
};

/* It compares the stack pointer, or that less the frame's size, with the limit at 16(%r14). */
static uint32_t x86_64_check_size(const uint8_t *code)
{
    const uint32_t at = memcmp(code, "\x4c\x8d\x64\x24", 4) == 0   ? 5 /* lea -SIZE(%rsp), %r12 */
                        : memcmp(code, "\x4c\x8d\xa4\x24", 4) == 0 ? 8
                        /* mov %rsp, %r12; sub $SIZE, %r12; jb */
                        : memcmp(code, "\x49\x89\xe4\x49\x81\xec", 6) == 0 ? (code[10] == 0x72 ? 12 : 16)
                                                                           : 0;
    if (memcmp(code + at, at ? "\x4d\x3b\x66\x10" : "\x49\x3b\x66\x10", 4) != 0)
        return 0;
    /* jbe */
    return code[at + 4] == 0x76 ? at + 6 : memcmp(code + at + 4, "\x0f\x86", 2) == 0 ? at + 10 : 0;
}

/* From "ldr x16, [x28, #16]" to "b.ls". */
static uint32_t arm64_check_size(const uint32_t *code)
{
    uint32_t count = 1;
    while (count < MOST_CHECK_WORDS && (code[count - 1] & 0xff00001f) != 0x54000009)
        count++;
    /* If Go stops a thread just after it has put a constant in x27, it starts that over too. */
    while (count < MOST_CHECK_WORDS && (code[count] & 0x1f00001f) == 0x1200001b)
        count++;
    return code[0] == 0xf9400b90 && count < MOST_CHECK_WORDS ? count * (uint32_t)sizeof(*code) : 0;
}

uint32_t go_stack_check_size(const struct program_image *image, const struct program_function *function)
{
    uint32_t code[MOST_CHECK_WORDS];
    uint64_t offset;
    if (!image->is_go || !program_image_offset(image, function->address, &offset))
        return 0;
    program_image_bytes(image, offset, code, sizeof(code));
    const uint32_t size =
        program_image_is_arm64(image) ? arm64_check_size(code) : x86_64_check_size((const uint8_t *)code);
    return size < function->size ? size : 0;
}
