// SPDX-License-Identifier: GPL-2.0-only
/* From a copy of a program's registers and stack to the functions that were running, by libdw's unwinder. */
#pragma once

#include "abi/analysis.h"
#include "analysis/programs/spaces.h"

#define UNWINDER_SESSIONS 16

struct user_stack {
    VEC(struct function *) frames; /* the innermost first; NULL where no symbol covers the address */
    bool is_cut;
};

struct unwinder {
    struct symtab *symtab;
    struct address_spaces spaces;
    struct unwinding *running;
    struct Dwfl *sessions[UNWINDER_SESSIONS]; /* by pid; each keeps the files of its last process open */
    uint32_t owners[UNWINDER_SESSIONS];
};

/* `state` holds a struct pt_user_state and the stack. The frames are in `arena`. */
struct user_stack unwind_user_stack(struct unwinder *unwinder, struct arena *arena, struct moment moment,
                                    struct payload state);
void unwinder_close(struct unwinder *unwinder);
