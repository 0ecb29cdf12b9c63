// SPDX-License-Identifier: GPL-2.0-only
/* For x86-64: vector instructions that the kernel would take for jumps, at places where pmtap wants a probe.
 */
#include <stdio.h>

// clang-format off
#define FUNCTION(name, code) \
    ".globl " name "\n.type " name ", @function\n" name ": .cfi_startproc; " code "; .cfi_endproc\n" \
    ".size " name ", . - " name "\n"
__asm__(FUNCTION("bits_of", "vmovq %xmm0, %rax; add $0, %rax; ret")
        FUNCTION("twice", "vpor %xmm0, %xmm0, %xmm1; vmovq %xmm1, %rax; ret")
        FUNCTION("nothing", "ret")
        FUNCTION("forwards", "mov %eax, %eax; jmp nothing")
        FUNCTION("after_call", "push %rbx; call forwards; vmovq %xmm0, %rax; pop %rbx; ret"));
// clang-format on

unsigned long bits_of(double), twice(double), after_call(double);

int main(void)
{
    const unsigned long first = bits_of(1.0), second = twice(2.0);
    printf("%lx %lx %lx\n", first, second, after_call(4.0));
    return 0;
}
