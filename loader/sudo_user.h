// SPDX-License-Identifier: GPL-2.0-only
/* The user who called sudo. Only the plain files are read: a static program has no other source of names. */
#pragma once

#include "base/error.h"
#include "base/vec.h"

#include <stdbool.h>
#include <sys/types.h>

struct sudo_user {
    uid_t uid;
    gid_t gid;
    const char *name;
};

/* False unless this is root, and sudo has named another user. */
bool sudo_user_find(struct sudo_user *user);
/* Gives up root for good, and takes that user's groups, name and home. */
MUST_CHECK struct error *sudo_user_become(const struct sudo_user *user);
