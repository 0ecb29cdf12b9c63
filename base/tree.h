// SPDX-License-Identifier: GPL-2.0-only
/* The files under a folder, as a whole. */
#pragma once

#include "base/digest.h"
#include "base/file.h"

struct tree {
    const char *folder;
    string_vec files; /* relative to the folder, sorted */
};

/* Is given the name of a file or a folder, without its path. */
typedef bool tree_filter(const char *name);

/* Follows links. A NULL filter keeps everything. */
MUST_CHECK struct error *tree_list(struct arena *arena, const char *folder, tree_filter *keep,
                                   struct tree *tree);
/* Adds names and contents. */
MUST_CHECK struct error *tree_digest(const struct tree *tree, struct digest *digest);
MUST_CHECK struct error *tree_copy(const struct tree *tree, const char *destination);

MUST_CHECK struct error *file_digest(const char *path, struct digest *digest);
/* Adds the size and the time of change, for a file too large to read each time. A missing file adds zeros. */
void file_digest_identity(const char *path, struct digest *digest);
