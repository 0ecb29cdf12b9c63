// SPDX-License-Identifier: GPL-2.0-only
/* The code that abi/user_specimens.h describes. */
#include "loader/user_specimens.h"

#include "abi/user_specimens.h"
#include "abi/wire.h"

#include <errno.h>
#include <stdint.h>
#include <sys/ioctl.h>

#define TEXT_OF(number) #number
#define EXPANDED_TEXT_OF(number) TEXT_OF(number)
#define LONG_LOOP "1 + " EXPANDED_TEXT_OF(PT_SPECIMEN_TURNS)

// clang-format off
#ifdef __x86_64__
#define KEEP_RETURN "mov %esi, %esi"
#define TAKE_RETURN FILLER
#define LOOP(turns) "mov $(" turns "), %edi; 1: dec %edi; jnz 1b"
#define FILLER "lea .Lspecimen_jumped(%rip), %rax"
#define STEPPED "mov %esi, %esi"
#define LONG_NOP "nopl (%rax)"
#define SIMULATED "push %rbx; pop %rcx"
#define JUMP "jmp"
#define CONDITIONAL_JUMP "jz"
#define INDIRECT_JUMP "jmp *%rax"
#define CALL "call"
#else
#define KEEP_RETURN "mov x9, x30"
#define TAKE_RETURN "mov x30, x9"
#define LOOP(turns) "mov x0, #(" turns "); 1: subs x0, x0, #1; b.ne 1b"
#define FILLER "adr x10, .Lspecimen_jumped"
#define STEPPED "mov x2, x2"
#define LONG_NOP "nop"
#define SIMULATED FILLER "; " FILLER
#define JUMP "b"
#define CONDITIONAL_JUMP "b.eq"
#define INDIRECT_JUMP "br x10"
#define CALL "bl"
#endif

#define SPECIMEN(number, code) ".Lspecimen" #number ": " code "\n"

__asm__(".pushsection .text\n.balign 16\n"
        SPECIMEN(0, KEEP_RETURN)
        SPECIMEN(1, LOOP("1"))
        SPECIMEN(2, LOOP(LONG_LOOP))
        SPECIMEN(3, STEPPED "; " FILLER)
        SPECIMEN(4, STEPPED "; " FILLER)
        SPECIMEN(5, "nop; " FILLER)
        SPECIMEN(6, LONG_NOP "; " FILLER)
        SPECIMEN(7, SIMULATED)
        SPECIMEN(8, JUMP " 1f; 1: " FILLER)
        SPECIMEN(9, CONDITIONAL_JUMP " 1f; 1: " FILLER)
        SPECIMEN(10, INDIRECT_JUMP "; .Lspecimen_jumped: " FILLER)
        SPECIMEN(11, CALL " 2f; " TAKE_RETURN)
        SPECIMEN(13, STEPPED)
        SPECIMEN(14, "ret; 2: " FILLER)
        SPECIMEN(12, "ret")
        ".skip 8\n.popsection\n"
        ".pushsection .data.rel.ro, \"aw\"\n"
        ".balign 8\n.globl user_specimens\n.hidden user_specimens\nuser_specimens:\n"
        ".irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14\n.quad .Lspecimen\\number\n.endr\n"
        ".popsection\n");
// clang-format on

extern const struct pt_user_specimens user_specimens;

_Static_assert(PT_USER_SPECIMENS == 15, "there is a specimen for each kind");

struct error *user_specimens_run(int device)
{
    const int is_wanted = ioctl(device, PT_REQUEST_PROBE_SPECIMENS, &user_specimens);
    void (*const function)(void) = (void (*)(void))(uintptr_t)user_specimens.addresses[PT_SPECIMEN_ENTRY];
    for (int run = 0; is_wanted > 0 && run < PT_SPECIMEN_RUNS + PT_SPECIMEN_WAITS; run++)
        function();
    return is_wanted < 0 ? error_errno(errno, "cannot measure what a probe in a program costs") : NULL;
}
