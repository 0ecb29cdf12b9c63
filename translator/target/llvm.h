// SPDX-License-Identifier: GPL-2.0-only
/* Which of the installed versions of LLVM goes with a kernel that clang built. */
#pragma once

#include "target/target.h"

/* The end of the tool's name: "-19" if clang 19 built the kernel and PATH has TOOL-19, or else "". */
const char *llvm_suffix(struct arena *arena, struct target *target, const char *tool);
/* "clang", with that suffix. */
const char *llvm_compiler(struct arena *arena, struct target *target);
