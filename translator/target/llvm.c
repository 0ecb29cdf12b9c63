// SPDX-License-Identifier: GPL-2.0-only
#include "target/llvm.h"

#include "base/process.h"

const char *llvm_suffix(struct arena *arena, struct target *target, const char *tool)
{
    const char *suffix = arena_printf(arena, "-%ld", target_tool_version(target, "CONFIG_CLANG_VERSION"));
    return program_find(arena, arena_printf(arena, "%s%s", tool, suffix)) ? suffix : "";
}

const char *llvm_compiler(struct arena *arena, struct target *target)
{
    return arena_printf(arena, "clang%s", llvm_suffix(arena, target, "clang"));
}
