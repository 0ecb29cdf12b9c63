// SPDX-License-Identifier: GPL-2.0-only
/* The key with which this machine already signs modules of its own. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

struct signing_key {
    const char *key, *certificate;
};

/* DKMS's, or that of Fedora's akmods, on the system under `root`. False if there is none that can be read. */
bool signing_key_find(struct arena *arena, const char *root, struct signing_key *found);
