// SPDX-License-Identifier: GPL-2.0-only
/* The modules that a guest loads: its own, .ko files, and those built from a source folder. */
#pragma once

#include "base/digest.h"
#include "base/strbuf.h"
#include "target/target.h"

struct guest_module {
    const char *name;
    struct strbuf image; /* decompressed, in the arena */
};

typedef VEC(struct guest_module) guest_module_vec;

/*
 * Takes one --vm-module argument: builds it if need be, makes the target know its files, appends the names
 * of its modules, and adds what identifies them to the digest.
 */
MUST_CHECK struct error *modules_choose(struct arena *arena, struct target *target, const char *argument,
                                        string_vec *names, struct digest *digest);
/* Makes the target count a .ko file as installed, and gives its name. */
MUST_CHECK struct error *modules_register(struct arena *arena, struct target *target, const char *file,
                                          const char **name);
/* Appends the module, after those that it needs, unless it is there already. */
MUST_CHECK struct error *modules_order(struct arena *arena, struct target *target, const char *name,
                                       guest_module_vec *order);
