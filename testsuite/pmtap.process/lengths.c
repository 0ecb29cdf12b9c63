// SPDX-License-Identifier: GPL-2.0-only
/* Calls functions whose lengths in instructions are known by construction, 200 times each. */
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// clang-format off
#define FUNCTION(name, code) ".globl " name "\n.type " name ", %function\n.balign 16\n" name ": " code "\n"
#ifdef __x86_64__
#define LOOP(turns) "mov $" turns ", %eax; 1: dec %eax; jnz 1b; mov %eax, %eax; mov %eax, %eax; ret"
__asm__(FUNCTION("four", "lea 1(%rdi), %rax; add %rax, %rax; inc %rax; ret")
        FUNCTION("pushes", "push %rbx; mov %rdi, %rbx; pop %rbx; ret")
        FUNCTION("jumps", "mov %eax, %eax; jmp four")
        FUNCTION("nests", "push %rbx; call four; call short_loop; pop %rbx; ret")
        FUNCTION("asks", "mov $110, %eax; syscall; ret")
#else
#define LOOP(turns) "mov x0, #" turns "; 1: subs x0, x0, #1; b.ne 1b; mov x1, x1; mov x1, x1; ret"
__asm__(FUNCTION("four", "add x0, x0, #1; add x0, x0, x0; add x0, x0, #1; ret")
        FUNCTION("pushes", "adr x1, .; mov x1, x1; mov x1, x1; ret")
        FUNCTION("jumps", "mov x1, x1; b four")
        FUNCTION("nests", "stp x29, x30, [sp, #-16]!; bl four; bl short_loop; ldp x29, x30, [sp], #16; ret")
        FUNCTION("asks", "mov x8, #173; svc #0; ret")
#endif
        FUNCTION("short_loop", LOOP("1000")) /* 2,004 */
        FUNCTION("long_loop", LOOP("4000"))); /* 8,004 */
// clang-format on

long four(long), pushes(long), jumps(long), nests(long), asks(void), short_loop(void), long_loop(void);
void leaves(jmp_buf place), catches(void);

__attribute__((noipa)) void leaves(jmp_buf place)
{
    longjmp(place, 1);
}

__attribute__((noipa)) void catches(void)
{
    jmp_buf place;
    if (!setjmp(place))
        leaves(place);
}

static void *call_all(void *unused)
{
    for (int i = 0; i < 50; i++) {
        four(i);
        pushes(i);
        jumps(i);
        nests(i);
        asks();
        long_loop();
        catches();
    }
    return unused;
}

/* In the first thread, in another, in a child, and in a program that a child starts. */
int main(int count, char **words)
{
    pthread_t thread;
    /* Enough for some interrupts to come in the traps of a tail call. */
    for (int i = 0; count > 2 && i < 10000; i++)
        jumps(i);
    call_all(NULL);
    if (count > 1)
        return 0;
    pthread_create(&thread, NULL, call_all, NULL);
    pthread_join(thread, NULL);
    if (!fork())
        exit(call_all(NULL) != NULL);
    if (!fork())
        execl(words[0], words[0], "again", NULL);
    int status = 0, failed = 0;
    while (wait(&status) > 0)
        failed |= status;
    return failed != 0;
}
