// SPDX-License-Identifier: GPL-2.0-only
/*
 * $XDG_CACHE_HOME/pmtap/KIND/NAME. An entry is filled under a lock, in a draft folder that is then renamed,
 * so whatever exists is whole, however runs race or are killed. Any of it may be deleted between runs.
 */
#pragma once

#include "base/arena.h"
#include "base/error.h"

struct cache_entry {
    const char *kind, *name;
    MUST_CHECK struct error *(*fill)(void *context, const char *draft);
    void *context;
    unsigned limit; /* making an entry removes the least recently used of its kind beyond this; 0 for none */
};

/* The folder of the entry, which is filled first if it is missing. */
MUST_CHECK struct error *cache_get(struct arena *arena, const struct cache_entry *entry, const char **path);

/* The same folder, or NULL if it is missing or cannot be used. */
const char *cache_find(struct arena *arena, const char *kind, const char *name);

/* The folder of one kind of entry, created if need be. */
MUST_CHECK struct error *cache_folder(struct arena *arena, const char *kind, const char **path);
/* Waits for the lock that goes with `path`. Closing the descriptor, or dying, releases it. */
MUST_CHECK struct error *cache_lock(const char *path, int *fd);
