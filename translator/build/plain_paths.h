// SPDX-License-Identifier: GPL-2.0-only
/*
 * make cannot take a path with a space, a colon and the like, and it sees through a link to such a folder.
 * So for the time of one build, a temporary folder stands in: it has a copy of the module's folder, and for
 * the kernel's tree real folders that are full of links.
 */
#pragma once

#include "base/arena.h"
#include "base/error.h"

struct plain_paths {
    const char *tree, *folder; /* for make */
    const char *real_tree, *real_folder;
    const char *temporary; /* NULL where the real ones will do */
};

/* Set the two real paths first. */
MUST_CHECK struct error *plain_paths_open(struct arena *arena, struct plain_paths *paths);
/* Puts what make has built in the real folder. */
MUST_CHECK struct error *plain_paths_bring_back(struct arena *arena, const struct plain_paths *paths);
void plain_paths_close(struct plain_paths *paths);
