// SPDX-License-Identifier: GPL-2.0-only
/* What each process had mapped at each moment of a run. The changes may come in any order. */
#pragma once

#include "analysis/programs/symbols.h"

struct address_spaces {
    struct table by_pid, files;
};

struct moment {
    uint32_t pid;
    uint64_t time;
};

struct mapped_code {
    struct program_symbols *symbols; /* NULL if the code is not from a file that can be read */
    uint64_t bias;                   /* what was added to the file's addresses */
};

/* For PT_RECORD_MAPPING. False if it is damaged. */
bool spaces_read(struct symtab *symtab, struct address_spaces *spaces, struct payload *payload);
struct mapped_code spaces_find(struct symtab *symtab, struct address_spaces *spaces, struct moment moment,
                               uint64_t address);
