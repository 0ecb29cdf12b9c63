// SPDX-License-Identifier: GPL-2.0-only
#include <linux/proc_fs.h>

void *(*const test)(const struct inode *inode) = pde_data;
