// SPDX-License-Identifier: GPL-2.0-only
#include <linux/uprobes.h>

const int test = UPROBE_HANDLER_IGNORE;
