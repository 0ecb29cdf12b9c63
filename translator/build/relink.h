// SPDX-License-Identifier: GPL-2.0-only
/* Links a script with the built runtime by repeating kbuild's own commands, which takes no make. */
#pragma once

#include "base/strbuf.h"
#include "target/target.h"

/* Makes RUNTIME_OBJECT in the folder where kbuild has just built the runtime. */
MUST_CHECK struct error *relink_prepare(struct target *target, const char *runtime);

/*
 * Compiles WORK/script.c and links it. The image is left empty when the script imports something that the
 * runtime does not, since only modpost can give an import its version.
 */
MUST_CHECK struct error *relink_script(struct target *target, const char *runtime, const char *work,
                                       unsigned verbosity, struct strbuf *image);
