// SPDX-License-Identifier: GPL-2.0-only
/* From machine code to instructions. This folder is the only user of Capstone. */
#pragma once

#include "base/error.h"
#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

enum flow {
    FLOW_NEXT,
    FLOW_BRANCH, /* to its target, or to the next */
    FLOW_JUMP,
    FLOW_CALL,
    FLOW_RETURN,
    FLOW_STOP, /* a trap that pads the code, or ends it */
};

struct instruction {
    uint32_t offset, size;
    enum flow flow;
    uint64_t target;          /* of a direct branch, jump or call; otherwise 0 */
    const char *via_register; /* that holds the target of an indirect one, or NULL */
    bool is_register_only;    /* it works on registers alone, so it cannot wait for anything */
    bool is_padding;
    bool halts;             /* until an interrupt or a write comes */
    uint32_t reads, writes; /* a bit for each argument register, by DWARF's numbers */
    const char *text;       /* without its target, which the caller can name */
};

typedef VEC(struct instruction) instruction_vec;

/* Covers every byte: what is no known instruction is given as data. `arch` is "x86_64" or "arm64". */
MUST_CHECK struct error *disassemble(struct arena *arena, const char *arch, uint64_t address,
                                     const uint8_t *bytes, size_t size, instruction_vec *instructions);

/* An arm64 module calls far code through a veneer of three instructions: adrp, add and br. */
#define VENEER_SIZE 12

/* Where the arm64 code at `address` leads if it is a veneer; otherwise 0. */
uint64_t veneer_target(uint64_t address, const uint8_t *bytes, size_t size);
