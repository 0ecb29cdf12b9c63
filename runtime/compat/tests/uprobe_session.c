// SPDX-License-Identifier: GPL-2.0-only
#include <linux/uprobes.h>

const int ignore = UPROBE_HANDLER_IGNORE;
