// SPDX-License-Identifier: GPL-2.0-only
#include "target/llvm.h"

#include "base/process.h"

#include <stdlib.h>

const char *llvm_suffix(struct arena *arena, struct target *target, const char *tool)
{
    const char *version = target_config(target, "CONFIG_CLANG_VERSION");
    const char *suffix = arena_printf(arena, "-%ld", version ? strtol(version, NULL, 10) / 10000 : 0);
    return program_find(arena, arena_printf(arena, "%s%s", tool, suffix)) ? suffix : "";
}

const char *llvm_compiler(struct arena *arena, struct target *target)
{
    return arena_printf(arena, "clang%s", llvm_suffix(arena, target, "clang"));
}
