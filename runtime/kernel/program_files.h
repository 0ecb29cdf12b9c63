// SPDX-License-Identifier: GPL-2.0-only
/* The files of programs and libraries, by the paths that the translator saw. Context: process. */
#pragma once

#include "abi/programs.h"

#include <linux/path.h>

/* Unless its dentry stays null, `held` must be released, even after an error. */
int pt_file_hold(const char *name, struct path *held);
void pt_file_release(struct path *held);
/* -ESTALE for another version. */
int pt_file_check(const struct path *file, const struct pt_file_version *version);
