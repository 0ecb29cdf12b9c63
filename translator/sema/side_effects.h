// SPDX-License-Identifier: GPL-2.0-only
/* Whether code does anything but give a value. It is asked before names and types are checked. */
#pragma once

#include "sema/passes.h"

bool place_is_global(struct sema *sema, const struct node *place);
bool node_is_call(const struct node *node);

/* For a value that nothing reads, which may lose an error. */
bool can_be_dropped(struct sema *sema, const struct node *value);
/* For these two, an error is an effect. The second leaves out the call's arguments. */
bool node_acts(struct sema *sema, const struct node *node);
bool callee_acts(struct sema *sema, const struct node *call);
