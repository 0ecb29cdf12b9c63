/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes a table from user space the sites of pt_script. Context: process, while no run is configured. */
#pragma once

#include "abi/handed_sites.h"

#include <linux/compiler.h>

/* Trusts none of it. A failure changes nothing. */
int pt_handed_sites_take(const struct pt_handed_sites __user *table);
void pt_handed_sites_free(void);
