// SPDX-License-Identifier: GPL-2.0-only
/* From a checked program to C that includes only abi/script.h. */
#pragma once

#include "sema/program.h"

/* `embedded` gets a second file, which sees the kernel's headers, if the script has embedded C. */
void codegen_program(const struct program *program, const struct target *target, bool keeps_name,
                     struct strbuf *out, struct strbuf *embedded);

/* The C of the module that has no script, and measures whatever functions it is handed. */
void codegen_stat_module(const struct target *target, struct strbuf *out);
/* What that module is handed, for a program whose probes are all at functions' entries and only measure. */
void codegen_handed_sites(const struct program *program, const struct target *target, struct strbuf *out);
