// SPDX-License-Identifier: GPL-2.0-only
/*
 * The types of one kernel and its modules, by name. Nothing is read until it is asked for, and BTF is asked
 * before DWARF. A `module` of NULL is vmlinux.
 */
#pragma once

#include "base/spelling.h"
#include "debuginfo/type_source.h"
#include "target/target.h"

struct debuginfo;

/* What it returns may be used until it is destroyed. */
struct debuginfo *debuginfo_create(struct arena *arena, struct target *target, bool uses_dwarf);
void debuginfo_destroy(struct debuginfo *info);
/* Hands over the first failure of the system, after which a question may have gone unanswered. */
MUST_CHECK struct error *debuginfo_take_failure(struct debuginfo *info);

/* With no type, nothing has the name, or several things that differ have. */
struct lookup {
    const struct ctype *type;
    bool is_ambiguous, is_per_cpu;
    int64_t value; /* of an enumerator */
};

/* The name of a type is as C spells it, but "struct", "union" and "enum" may be left out. */
struct lookup debuginfo_find(struct debuginfo *info, const char *module, enum name_space space,
                             const char *name);
/* Makes `name` a module that has only the types in the DWARF of this object file. */
void debuginfo_add_types(struct debuginfo *info, const char *name, const char *path);
/* From BTF alone, which is quick. NULL if that has none, or several that differ. */
const struct ctype *debuginfo_btf_function(struct debuginfo *info, const char *module, const char *name);
void debuginfo_offer_types(struct debuginfo *info, const char *module, struct speller *speller);
/* ctype_plain, with the definition in place of a struct that is only declared, if there is one. */
const struct ctype *debuginfo_complete(struct debuginfo *info, const struct ctype *type);

/* Whether BTF or DWARF describes the module at all. */
bool debuginfo_describes(struct debuginfo *info, const char *module);
/* What the user can do to get its DWARF. */
const char *debuginfo_dwarf_advice(struct debuginfo *info, const char *module);
