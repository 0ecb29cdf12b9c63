// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/disasm/disasm.h"

#include <string.h>

/* The kernel's veneers all go through x16. These are their words, with each immediate 0. */
#define ADRP_X16 0x90000010U
#define ADRP_IMMEDIATE 0x60ffffe0U
#define ADD_X16 0x91000210U
#define ADD_IMMEDIATE 0x003ffc00U
#define BR_X16 0xd61f0200U

uint64_t veneer_target(uint64_t address, const uint8_t *bytes, size_t size)
{
    struct {
        uint32_t adrp, add, br;
    } code;
    if (size != sizeof(code))
        return 0;
    memcpy(&code, bytes, sizeof(code));
    if ((code.adrp & ~ADRP_IMMEDIATE) != ADRP_X16 || (code.add & ~ADD_IMMEDIATE) != ADD_X16 ||
        code.br != BR_X16)
        return 0;
    /* A signed number of pages, whose two lowest bits are apart from the rest. */
    const int64_t pages = (int64_t)((int32_t)(code.adrp << 8) >> 13) * 4 + (code.adrp >> 29 & 3);
    return (address & ~0xfffULL) + (uint64_t)pages * 0x1000 + (code.add >> 10 & 0xfff);
}
