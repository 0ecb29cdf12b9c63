// SPDX-License-Identifier: GPL-2.0-only
/* What the files of this folder share, and nothing outside it sees. */
#pragma once

#include "base/table.h"
#include "target/programs.h"

struct address_range {
    uint64_t start, end;
};

struct target_state {
    bool has_view;             /* /proc and /sys under `root` are this kernel's */
    const char *prefix;        /* put before "/boot" and "/lib/modules" */
    const char *module_folder; /* holds modules.dep or modules.order */
    VEC(char *) buffers;       /* on the heap; the names below point into them */

    const char *config_text;
    struct table config; /* the options that have been asked for */

    bool symbols_read;
    kernel_symbol_vec symbols; /* on the heap */

    bool blacklist_read;
    VEC(struct address_range) blacklist; /* sorted, and without overlaps */

    program_file_vec guest_files;
    int vdso_fd; /* 0 until it is asked for */
    const char *vdso_source;

    bool loaded_read, installed_read;
    string_vec loaded;
    struct table installed;      /* name -> path in module_folder, less any suffix of compression */
    struct table added;          /* name -> file */
    struct table module_symbols; /* name -> kernel_symbol_vec */
};

/* The text of a file, to be cut up in place. It lasts as long as the target. */
MUST_CHECK struct error *target_read_text(struct target *target, const char *path, char **text);
/* The same, with NULL for a file that cannot be read. */
char *target_try_text(struct target *target, const char *path);
/* A path to the vDSO as a file, with tables for unwinding; NULL for a kernel that has no view. */
const char *target_vdso_source(struct target *target);
/* Cuts the next line off the text. NULL at the end, or when the text is NULL. */
char *take_line(char **text);
