// SPDX-License-Identifier: GPL-2.0-only
/* Calls functions whose loops go back to their first instruction, 10 times each. */

// clang-format off
#define FUNCTION(name, code) \
    ".globl " name "\n.type " name ", %function\n.balign 16\n" name ": " code "\n.size " name ", . - " name "\n"
#ifdef __x86_64__
#define TURNS "1: dec %edi; jnz 1b; ret"
__asm__(FUNCTION("far_back", "1: dec %edi; .rept 100; mov %eax, %eax; .endr; jnz 1b; ret")
        FUNCTION("jumps_back", "1: dec %edi; jz 2f; jmp 1b; 2: ret")
        FUNCTION("jumps_in", "mov %eax, %eax; jmp many_turns")
#else
#define TURNS "1: subs w0, w0, #1; b.ne 1b; ret"
__asm__(FUNCTION("far_back", "1: sub w0, w0, #1; .rept 100; mov x1, x1; .endr; cbnz w0, 1b; ret")
        FUNCTION("jumps_back", "1: subs w0, w0, #1; b.eq 2f; b 1b; 2: ret")
        FUNCTION("jumps_in", "mov x1, x1; b many_turns")
#endif
        FUNCTION("few_turns", TURNS)
        FUNCTION("many_turns", TURNS));
// clang-format on

void far_back(int turns), jumps_back(int turns), jumps_in(int turns), few_turns(int turns),
    many_turns(int turns);

int main(void)
{
    for (int i = 0; i < 10; i++) {
        far_back(3);
        jumps_back(4);
        jumps_in(200);
        few_turns(5);
        many_turns(200);
    }
    return 0;
}
