// SPDX-License-Identifier: GPL-2.0-only
/* The programs and libraries of the machine that is traced. */
#pragma once

#include "target/target.h"

#include <string.h>

/* The library that the kernel maps into every process, by the name that it has there. */
#define VDSO_PATH "[vdso]"

struct program_file {
    const char *path;   /* on that machine, and absolute */
    const char *source; /* where this one can read it */
};

typedef VEC(struct program_file) program_file_vec;

/* A guest has only the files that it is given. */
void target_add_guest_file(struct target *target, struct program_file file);

/* A name without a slash is looked for as a shell would. False if there is none. */
bool target_find_program(struct target *target, const char *written, struct program_file *file);
/* Leaves out another path to a file that is there, a script, and a file of another architecture. */
void target_add_once(struct target *target, struct arena *arena, struct program_file file,
                     program_file_vec *found);
/* Appends those that a glob matches. A folder stands for the architecture's below it too, where Debian has
 * libraries. */
void target_match_programs(struct target *target, struct arena *arena, const char *pattern,
                           program_file_vec *found);
/* Appends the libraries that the program needs, directly or not, whose name or path matches. For
 * /proc/PID/exe they include all that the process has loaded. */
void target_find_libraries(struct target *target, struct arena *arena, const struct program_file *program,
                           const char *pattern, program_file_vec *found);
/* The one that `user` would get, or any program if that is NULL. */
bool target_find_library(struct target *target, const struct program_file *user, const char *name,
                         struct program_file *file);

/* Where the name of a module may be the path of a program. */
static inline bool module_is_program(const char *module)
{
    return module && (*module == '/' || strcmp(module, VDSO_PATH) == 0);
}
