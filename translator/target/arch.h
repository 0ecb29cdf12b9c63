// SPDX-License-Identifier: GPL-2.0-only
/* The names that one architecture goes by. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct arch {
    const char *name;    /* pmtap's, and kbuild's ARCH */
    const char *machine; /* as uname -m */
    const char *config;  /* the option that a kernel for it sets */
    const char *sources; /* its folder in the kernel's arch/ */
    const char *cross;   /* the prefix of its cross tools */
    const char *triplet; /* the name of its folder of libraries, in Debian */
    const char *debian;
    const char *cross_packages; /* in Debian: its cross compiler and C library */
    const char *call_prefix;    /* of the function of a system call */
    unsigned elf_machine;
};

/* Each is NULL for an architecture that pmtap lacks. */
const struct arch *arch_named(const char *name);
const struct arch *arch_of_host(void);
const struct arch *arch_of_elf(unsigned machine);
/* Visits every row, starting from NULL. */
const struct arch *arch_next(const struct arch *previous);

/* What to put before "gcc" or "ld" on this machine: "" for its own architecture. */
const char *arch_tool_prefix(const struct arch *arch);
/* The Debian packages with those tools. */
const char *arch_tool_packages(const struct arch *arch);

/* What follows `call_prefix` in the name of its function. */
const char *system_call_kernel_name(const char *name);

/* DWARF's number for a register as the assembler names it, at any width; or -1. */
int register_named(const char *name, size_t length, bool is_arm64);
