// SPDX-License-Identifier: GPL-2.0-only
/* Calls functions that end in every way, 20 times each. Their lengths are known by construction. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

// clang-format off
#define PLAIN(name, code) \
    ".globl " name "\n.type " name ", %function\n.balign 16\n" name ": " code "\n.size " name ", . - " name "\n"
#define FUNCTION(name, code) PLAIN(name, ".cfi_startproc; " code "; .cfi_endproc")
#define PART(code) ".pushsection .text.unlikely; .cfi_startproc; " code "; .cfi_endproc; .popsection\n"
#ifdef __x86_64__
#define CONDITIONS "o, no, b, ae, e, ne, be, a, s, ns, p, np, l, ge, le, g"
#define CALLS_ARGUMENT {0x53, 0xff, 0xd7, 0x5b, 0xc3} /* push %rbx; call *%rdi; pop %rbx; ret */
__asm__(FUNCTION("seven", "mov $7, %eax; ret")
        FUNCTION("exit_at_once", "ret")
        FUNCTION("exit_by_thunk", "jmp seven")
        FUNCTION("exit_by_jump", "mov %eax, %eax; jmp seven")
        FUNCTION("exit_by_register", "lea seven(%rip), %rax; jmp *%rax")
        FUNCTION("exit_by_other", "mov %eax, %eax; jmp exit_by_jump")
        FUNCTION("exit_by_falling", "mov %eax, %eax; nop; .cfi_endproc; .cfi_startproc; mov $7, %eax; ret")
        FUNCTION("exit_by_table", "lea 1f(%rip), %rdx; mov $1, %eax; add %rdx, %rax; jmp *%rax; "
                                  "1: ret; mov $7, %eax; ret")
        FUNCTION("exit_by_part", "push %rbx; .cfi_def_cfa_offset 16; jmp .Lpart")
        PART(".cfi_def_cfa_offset 16; .Lpart: mov $7, %eax; pop %rbx; .cfi_def_cfa_offset 8; ret")
        FUNCTION("exit_past_data", "jmp 1f; .Ldata: .byte 0xc3, 0xc3, 0xc3, 0xc3; 1: mov .Ldata(%rip), %eax; "
                                   "sub $0xc3c3c3c3 - 7, %eax; ret")
        ".irp condition, " CONDITIONS "\n"
        FUNCTION("branch_\\condition", "mov $1, %eax; cmp %rsi, %rdi; j\\condition seven; ret")
        ".endr\n");
#else
#define CONDITIONS "eq, ne, cs, cc, mi, pl, vs, vc, hi, ls, ge, lt, gt, le, z, nz, low, high"
/* stp x29, x30, [sp, #-16]!; blr x0; ldp x29, x30, [sp], #16; ret */
#define CALLS_ARGUMENT {0xfd, 0x7b, 0xbf, 0xa9, 0, 0, 0x3f, 0xd6, 0xfd, 0x7b, 0xc1, 0xa8, 0xc0, 0x03, 0x5f, 0xd6}
#define BRANCH(name, jump) FUNCTION("branch_" name, "mov x2, x0; cmp x0, x1; mov x0, #1; " jump " seven; ret")
__asm__(FUNCTION("seven", "mov x0, #7; ret")
        FUNCTION("exit_at_once", "ret")
        FUNCTION("exit_by_thunk", "b seven")
        FUNCTION("exit_by_jump", "mov x1, x1; b seven")
        FUNCTION("exit_by_register", "adr x16, seven; br x16")
        FUNCTION("exit_by_other", "mov x1, x1; b exit_by_jump")
        FUNCTION("exit_by_falling", "mov x1, x1; nop; .cfi_endproc; .cfi_startproc; mov x0, #7; ret")
        FUNCTION("exit_by_table", "adr x2, 1f; mov x1, #4; add x1, x2, x1; br x1; 1: ret; mov x0, #7; ret")
        FUNCTION("exit_by_part", "sub sp, sp, #16; .cfi_def_cfa_offset 16; b .Lpart")
        PART(".cfi_def_cfa_offset 16; .Lpart: mov x0, #7; add sp, sp, #16; .cfi_def_cfa_offset 0; ret")
        FUNCTION("exit_past_data", "b 1f; .Ldata: .word 0xd65f03c0; 1: ldr w0, .Ldata; ubfx w0, w0, #6, #3; ret")
        ".irp condition, eq, ne, cs, cc, mi, pl, vs, vc, hi, ls, ge, lt, gt, le\n"
        BRANCH("\\condition", "b.\\condition")
        ".endr\n"
        BRANCH("z", "cbz w2,") BRANCH("nz", "cbnz x2,") BRANCH("low", "tbz x2, #0,") BRANCH("high", "tbnz x2, #63,"));
#endif
__asm__(".pushsection .data.rel.ro, \"aw\"\n.balign 8\nbranches:\n.irp condition, " CONDITIONS "\n"
        ".quad branch_\\condition\n.endr\n.quad 0\n.popsection\n");
// clang-format on

typedef long function(void);
function exit_at_once, exit_by_thunk, exit_by_jump, exit_by_register, exit_by_other, exit_by_falling,
    exit_by_table, exit_by_part, exit_past_data;
extern long (*const branches[])(unsigned long, unsigned long) __attribute__((visibility("hidden")));

__attribute__((noipa)) static size_t forwards_to_library(const char *text)
{
    return strlen(text);
}

__attribute__((noipa)) static long recurses(long depth) /* NOLINT(misc-no-recursion) */
{
    const long below = depth ? recurses(depth - 1) : 0;
    __asm__ volatile("");
    return below + 1;
}

static long call_from_generated_code(function *callee)
{
    static const unsigned char code[] = CALLS_ARGUMENT;
    char *page =
        mmap(NULL, sizeof(code), PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(page, code, sizeof(code));
    __builtin___clear_cache(page, page + sizeof(code));
    return ((long (*)(function *))page)(callee);
}

/* These make each condition hold, and fail. */
static long call_branches(void)
{
    static const unsigned long values[] = {0, 1, 3, 1UL << 32, 1UL << 63};
    const size_t count = sizeof(values) / sizeof(*values);
    long sum = 0;
    for (size_t which = 0; branches[which]; which++)
        for (size_t pair = 0; pair < count * count; pair++)
            sum += branches[which](values[pair / count], values[pair % count]);
    return sum;
}

int main(int count, char **words)
{
    long sum = 0;
    if (count > 1) {
        printf("%ld\n", call_from_generated_code(exit_by_table) + call_from_generated_code(exit_by_jump));
        return words[0] == NULL;
    }
    for (int i = 0; i < 20; i++) {
        exit_at_once();
        sum += exit_by_thunk() + exit_by_jump() + exit_by_register() + exit_by_other() + exit_by_falling() +
               exit_by_table() + exit_by_part() + exit_past_data() + (long)forwards_to_library("seventh");
    }
    printf("%ld %ld %ld\n", sum, recurses(299), call_branches());
    return 0;
}
