// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <linux/proc_fs.h>

/* Linux 5.17, "fs: proc: store PDE()->data into inode->i_private". */
#ifndef HAVE_PDE_DATA
#define pde_data(inode) PDE_DATA(inode)
#endif
