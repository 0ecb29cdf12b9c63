// SPDX-License-Identifier: GPL-2.0-only
/* Which file the dynamic loader takes for a library. ldd cannot say for another architecture or a container,
 * and would run code of the program's choice. */
#pragma once

#include "target/elf.h"

/* A program, or a library that needs others. */
struct library_user {
    const char *path;
    struct elf_needs needs;
};

struct library_search {
    struct arena *arena;
    const struct arch *arch;
    const char *root; /* /proc/PID/root, or NULL for our own */
    struct library_user program;
};

struct mapped_file {
    const char *path; /* reaches the very file that is mapped */
    const char *name; /* that it had in its folder */
};

typedef VEC(struct mapped_file) mapped_file_vec;

/* The /proc/PID/root that a path under /proc/PID is seen from, or NULL. */
const char *shared_library_root_of(struct arena *arena, const char *path);
/* musl has no file of that name to load: its loader is its C library too. */
bool shared_library_is_musl(const char *name);
/* The path by which we reach it, or NULL. */
const char *shared_library_find(const struct library_search *search, const struct library_user *user,
                                const char *name);
/* Appends the files that a running process has code from. */
void shared_library_list_mapped(struct arena *arena, const char *root, mapped_file_vec *files);
