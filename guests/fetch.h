// SPDX-License-Identifier: GPL-2.0-only
/* A guest's packages, unpacked in the cache. Each function fetches only what is missing. */
#pragma once

#include "base/arena.h"
#include "guests/guests.h"

struct guest_files {
    const char *prefix; /* holds boot/, lib/modules/ and usr/src/ */
    const char *release;
    const char *debug_root; /* NULL until the debug files are fetched */
};

MUST_CHECK struct error *fetch_guest(struct arena *arena, const struct guest *guest,
                                     struct guest_files *files);
/* Fetches nothing: `release` is NULL for a guest that is missing. */
MUST_CHECK struct error *fetch_look(struct arena *arena, const struct guest *guest,
                                    struct guest_files *files);
MUST_CHECK struct error *fetch_debuginfo(struct arena *arena, const struct guest *guest);
MUST_CHECK struct error *fetch_busybox(struct arena *arena, const char *arch, const char **program);
