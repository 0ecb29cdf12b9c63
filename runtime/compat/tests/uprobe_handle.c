// SPDX-License-Identifier: GPL-2.0-only
#include <linux/uprobes.h>

void (*const test)(struct uprobe *uprobe, struct uprobe_consumer *consumer) = uprobe_unregister_nosync;
