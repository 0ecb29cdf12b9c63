// SPDX-License-Identifier: GPL-2.0-only
/* Debian packages from this machine's apt sources, for any architecture, without root and without installing.
 */
#pragma once

#include "base/error.h"
#include "base/vec.h"

struct apt {
    struct arena arena;
    string_vec options;
    int lock;
};

#define AUTO_APT CLEANUP(apt_close)

/*
 * Brings private package lists up to date. A name without ":ARCH" is then one of `debian_arch`. With a
 * `codename` they are that release's, from the archives where this machine has Debian 12 or that release.
 */
MUST_CHECK struct error *apt_open(const char *debian_arch, const char *codename, struct apt *apt);
void apt_close(struct apt *apt);

/*
 * Appends the names, without ":ARCH", that start with `prefix` and that any version of `package` depends on.
 * A package that apt does not offer has none.
 */
void apt_dependencies(struct apt *apt, const char *package, const char *prefix, string_vec *names);
/* Adds to the error what a fetch needs, and what to do without one. */
ERROR_RESULT struct error *apt_explain(struct error *error);
MUST_CHECK struct error *apt_unpack(struct apt *apt, const char *package, const char *folder);
