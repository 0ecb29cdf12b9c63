// SPDX-License-Identifier: GPL-2.0-only
/* The addresses of functions, for the ways to attach that go through ftrace. Context: process, one at a time.
 */
#pragma once

#include "kernel/site.h"

struct module;

/*
 * Gives the first byte of the site's function. -EOPNOTSUPP if the site is elsewhere, or in code that its
 * module will free. The module of a site that is only in a graph stays loaded from then on.
 */
int pt_site_locate(struct pt_live_site *live, const struct module *coming, unsigned long *start);
/* Before those sites are attached. */
void pt_locating_done(void);
/* Once they are detached for good. */
void pt_locating_destroy(void);

/* Sets to 0 each address that is no ftrace site. */
void pt_drop_untraceable(unsigned long *calls, u32 count);
