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
#define CALL "call"
#define START_OUTER(size) "mov %esi, %esi"
#define END_OUTER(size) ""
#define SET_TURNS "mov $(\\turns), %edi"
#define LOOP "mov %esi, %esi; 1: dec %edi; jnz 1b"
#define STEPPED "mov %esi, %esi; nop"
#define OTHER_STEPPED STEPPED
#define BRANCH "jmp 1f; 1: nop"
#define SIMULATED "push %rbx; pop %rbx"
#else
#define CALL "bl"
#define START_OUTER(size) "stp x29, x30, [sp, #-" #size "]!"
#define END_OUTER(size) "ldp x29, x30, [sp], #" #size
#define SET_TURNS "mov x0, #(\\turns)"
#define LOOP "mov x1, x1; 1: subs x0, x0, #1; b.ne 1b"
#define STEPPED "mov x2, x2; nop"
#define OTHER_STEPPED "mov x3, x3; nop"
#define BRANCH "b 1f; 1: nop"
#define SIMULATED "adr x1, .; nop"
#endif

#define FUNCTION(name, code) ".balign 16\n.Lspecimen_" name ": " code "; ret\n"
#define KINDS(prefix, stepped) \
    FUNCTION(prefix "0", stepped) FUNCTION(prefix "1", stepped) FUNCTION(prefix "2", "nop; nop") \
    FUNCTION(prefix "3", BRANCH) FUNCTION(prefix "4", SIMULATED)
#define EACH_KIND(what, prefix) ".irp kind, 0, 1, 2, 3, 4\n" what " .Lspecimen_" prefix "\\kind\n.endr\n"

__asm__(".pushsection .text\n"
        ".macro call_loop turns\n" SET_TURNS "\n" CALL " .Lspecimen_loop\n.endm\n"
        FUNCTION("loop", LOOP) KINDS("return", STEPPED) KINDS("entry", OTHER_STEPPED)
        ".balign 16\n.Lspecimen_outer: " START_OUTER(16) "\n"
        "call_loop 1\ncall_loop \"" LONG_LOOP "\"\n"
        EACH_KIND(CALL, "return") EACH_KIND(CALL, "entry")
        CALL " .Lspecimen_return0\n" END_OUTER(16) "\nret\n"
        FUNCTION("outermost", START_OUTER(32) "; " CALL " .Lspecimen_outer; " END_OUTER(32))
        ".popsection\n"
        ".pushsection .data.rel.ro, \"aw\"\n"
        ".balign 8\n.globl user_specimens\n.hidden user_specimens\n"
        "user_specimens: .quad .Lspecimen_outermost, .Lspecimen_outer, .Lspecimen_loop\n"
        EACH_KIND(".quad", "return") EACH_KIND(".quad", "entry")
        ".popsection\n");
// clang-format on

extern const struct pt_user_specimens user_specimens;

_Static_assert(PT_INSTRUCTION_KINDS == 5, "there is a specimen for each kind");

static void call_specimen(pt_u64 address)
{
    ((void (*)(void))(uintptr_t)address)();
}

struct error *user_specimens_run(int device)
{
    const int is_wanted = ioctl(device, PT_REQUEST_PROBE_SPECIMENS, &user_specimens);
    for (int run = 0; is_wanted > 0 && run < PT_SPECIMEN_RUNS; run++) {
        call_specimen(user_specimens.outermost);
        call_specimen(user_specimens.with_return[PT_IS_STEPPED]);
    }
    return is_wanted < 0 ? error_errno(errno, "cannot measure what a probe in a program costs") : NULL;
}
